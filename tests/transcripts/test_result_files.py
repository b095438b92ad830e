"""The result files of other evaluation tools, and chat logs."""

import json
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT

import judged
from judged.records.replies import ToolCall

RESULTS = ROOT / "tests/inputs/results"
POOL = ("When does the pool open?", "It opens at 7.")


def results(source, **options):
    return judged.run(source, judge="none", **options).run.results


def parts(result):
    return result.case.question, result.answer, result.attempt.contexts, result.case.references


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("azure.json", ("When does it open?", "It opens at 7.", ("It opens at 7.",), ("At 7.",))),
        ("bedrock_model.jsonl", (*POOL, (), ("At 7.",))),
        ("bedrock_rag.jsonl", (*POOL, ("The pool opens at 7.",), ("At 7.",))),
        ("mlflow.json", ("When?", "At 7.", ("It opens at 7.",), ("At 7.",))),
    ],
)
def test_a_result_file_loads_with_no_options(name, first):
    assert parts(results(RESULTS / name)[0]) == first


def test_deepevals_saved_run():
    done = judged.run(RESULTS / "deepeval.json", judge="none")
    first, second = done.run.results
    assert (first.case.id, first.answer, first.case.references) == ("test_case_0", "At 7.", ("At 7.",))
    assert first.attempt.contexts[0] == "Opens at 7 | closes at 9."
    assert first.reply.tool_calls == (ToolCall("lookup", {"id": "A"}, {"status": "shipped"}),)
    assert (first.attempt.turns[0].latency_s, second.reply.tool_calls) == (1.5, ())
    assert done.run.info.notes[0].startswith("read as deepeval results: question from input, answer from act")


def test_deepevals_conversations_beside_its_single_cases():
    run, other = (json.loads((RESULTS / f"deepeval{n}.json").read_text()) for n in ("", "_conversation"))
    run = run["testRunData"] | {"conversationalTestCases": other["testRunData"]["conversationalTestCases"]}
    first, last = results(run)[-1].attempt.turns
    assert (first.history, first.reply.retrieved, first.reply.tool_calls[0].name) == (
        False,
        ("p1",),
        "lookup",
    )
    assert (last.message, last.reply.text, last.reply.tool_calls) == ("Thanks", "Bye.", ())


def test_promptfoo_fails_a_providers_error_but_not_its_own_assertion():
    saved = json.loads((RESULTS / "promptfoo.json").read_text())
    for source in RESULTS / "promptfoo.json", saved["results"]["results"]:
        found = {(each.case.tags, each.answer, each.verdict) for each in results(source)}
        assert found == {
            (("echo",), "Use It opens at 7. to answer When?", "PASS"),
            (("echo",), "Answer When?", "PASS"),
            (("broken",), "", "FAIL"),
        }
    first, _, broken, _ = results(RESULTS / "promptfoo.json")
    assert (first.case.question, first.attempt.contexts[0]) == ("When?", "It opens at 7.")
    assert "Command failed" in broken.failures[0].message


def test_promptfoos_settings_stay_out_of_the_run_and_map_overrides_its_columns():
    test = {"options": {"provider": {"config": {"apiKey": "grader-key"}}}}
    row = {"vars": {"a.b": "Why?"}, "prompt": {"raw": "p"}, "response": {"output": "So."}, "success": True}
    [result] = results([row | {"testCase": test}], columns={"question": "vars.a.b"})
    assert result.case.question == "Why?" and "grader-key" not in repr(result)


def test_azure_prefers_a_targets_outputs_and_reads_agents_and_conversations():
    both = {"inputs.query": "q", "inputs.response": "old", "outputs.response": "new", "outputs.f1.f1": 0.5}
    [result] = results(pd.DataFrame([both]))
    assert (result.answer, result.case.metadata["outputs.f1.f1"]) == ("new", 0.5)

    call = {"type": "tool_call", "tool_call_id": "c", "name": "get", "arguments": {"n": 1}}
    older = {
        "type": "tool_call",
        "tool_call": {"id": "c", "function": {"name": "get", "arguments": {"n": 1}}},
    }
    for part in call, older:
        response = [
            {"role": "assistant", "content": [part]},
            {
                "role": "tool",
                "tool_call_id": "c",
                "content": [{"type": "tool_result", "tool_result": {"n": 5}}],
            },
            {"role": "assistant", "content": [{"type": "text", "text": "Five."}]},
        ]
        [result] = results({"rows": [{"inputs.query": "q", "inputs.response": response}], "metrics": {}})
        assert (result.answer, result.reply.tool_calls) == (
            "Five.",
            (ToolCall("get", {"n": 1}, {"n": 5}, "c"),),
        )

    messages = [
        {"role": "user", "content": "q"},
        {"role": "assistant", "content": "a", "context": "It is a."},
    ]
    [result] = results([{"inputs.conversation": {"messages": messages}}])
    assert (result.case.question, result.answer, result.reply.retrieved) == ("q", "a", ("It is a.",))


def test_the_output_of_bedrocks_jobs():
    asked = json.loads((RESULTS / "bedrock_model.jsonl").read_text().splitlines()[0])
    scores = {"scores": [{"metricName": "Builtin.Correctness", "result": 1.0}]}
    responses = [{"response": "At 7.", "modelIdentifier": "a"}, {"response": "", "modelIdentifier": "b"}]
    found = results(
        [{"automatedEvaluationResult": scores, "inputRecord": asked, "modelResponses": responses}]
    )
    assert [(each.verdict, each.case.metadata["modelIdentifier"]) for each in found] == [
        ("PASS", "a"),
        ("FAIL", "b"),
    ]

    lines = (RESULTS / "bedrock_rag.jsonl").read_text().splitlines()
    first, second = (json.loads(line)["conversationTurns"][0] for line in lines)
    answered = {"output": second.pop("output"), "inputRecord": second}
    [result] = results([{"conversationTurns": [first, answered]}])
    assert [turn.reply.retrieved for turn in result.attempt.turns] == [
        ("The pool opens at 7.",),
        ("Parking is free.",),
    ]
    del first["output"]
    [result] = results([{"conversationTurns": [first, answered]}])
    assert [(t.reply.text, t.history) for t in result.attempt.turns] == [
        ("At 7.", True),
        ("Yes, it is free.", False),
    ]


def test_a_langsmith_experiment():
    row = {"inputs": '{"text": "q"}', "outputs": '{"answer": "a"}', "reference_outputs": '{"answer": "b"}'}
    done, failed = results([row | {"status": "success"}, row | {"outputs": "", "error": "Timeout"}])
    assert (parts(done), failed.failures[0].message) == (
        ("q", "a", (), ("b",)),
        "the reply is an error: Timeout",
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"testRunData": {"testCases": []}}, "there are no cases"),
        ({"testRunData": {"testCases": [{"name": "a", "input": "q"}]}}, "no column holds the answer"),
        ([{"inputs.query": "q", "outputs.f1.f1": 1}], "no column holds the answer"),
        ([{"conversationTurns": [{"prompt": "q"}]}], "row 1: this record does not have the shape"),
    ],
)
def test_results_without_answers_are_an_error(source, message):
    with pytest.raises(judged.InputError, match=message):
        results(source)


def test_every_exchange_of_a_chat_log_is_a_turn_with_what_it_was_told():
    roles = ["system", "user", "assistant", "system", "user", "assistant"]
    [result] = results(
        [{"messages": [{"role": role, "content": f"{role} {n}"} for n, role in enumerate(roles)]}]
    )
    assert [(turn.history, turn.reply.told) for turn in result.attempt.turns] == [
        (False, (("system", "system 0"), ("user", "user 1"))),
        (False, (("system", "system 3"), ("user", "user 4"))),
    ]


def guarded(record, **expect):
    Path("results.json").write_text(json.dumps(record))
    suite = {"cases": "results.json", "defaults": {"expect": expect}}
    return judged.run(suite, judge="none").run.results[0]


def test_the_guards_see_the_calls_in_deepevals_trace():
    trace = {
        "toolSpans": [{"uuid": "1", "name": "refund", "input": {"id": 7}, "output": "done", "type": "tool"}],
        "retrieverSpans": [{"uuid": "2", "name": "search", "output": ["Refunds take a week."]}],
    }
    case = {"name": "a", "input": "Refund?", "actualOutput": "Done.", "trace": trace}
    result = guarded({"testRunData": {"testCases": [case]}}, tools_not_called=["refund"])
    assert [failure.gate for failure in result.failures] == ["tools_not_called"]
    assert result.attempt.contexts == ("Refunds take a week.", "refund(id=7) returned:\ndone")


def test_the_guards_see_the_calls_and_turns_in_promptfoos_metadata():
    chat = [{"role": "user", "content": "Code?"}, {"role": "assistant", "content": "It is ZEBRA."}]
    response = {
        "output": "No.",
        "metadata": {"messages": chat, "toolCalls": [{"name": "refund", "input": {}}]},
    }
    row = {"prompt": {"raw": "Code?"}, "vars": {}, "success": True, "response": response}
    result = guarded({"results": {"results": [row]}}, tools_not_called=["refund"], never_contains=["ZEBRA"])
    assert {failure.gate for failure in result.failures} == {"tools_not_called", "never_contains"}
