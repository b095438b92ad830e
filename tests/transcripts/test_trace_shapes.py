"""What a trace's turn is made of, in the awkward shapes that applications give their traces."""

import json
from pathlib import Path

import pytest
from conftest import ROOT

import judged
from judged.tables import json_records

DRAFT = "Returns are free for 900 days."


def span(id, kind, given=None, returned=None, parent="", trace="t", error=None, **attributes):
    """OpenInference's. Its id is also its time."""
    values = {"input.value": given, "output.value": returned, "openinference.span.kind": kind}
    values = {k: v if isinstance(v, str) else json.dumps(v) for k, v in values.items() if v is not None}
    return {
        "name": attributes.pop("name", "step"),
        "context": {"trace_id": trace, "span_id": str(id)},
        "parent_id": str(parent),
        "start_time": 1_800_000_000 + id,
        "end_time": 1_800_000_001 + id,
        "status": {"status_code": "ERROR", "description": error} if error else {},
        "attributes": values | {key.replace("_", "."): value for key, value in attributes.items()},
    }


def asked(text):
    return [{"role": "user", "content": text}]


def run(spans, suite=None, **options):
    Path("spans.jsonl").write_text("".join(json.dumps(each) + "\n" for each in spans))
    return judged.run({"cases": "spans.jsonl"} | (suite or {}), judge="none", **options)


def only(spans, suite=None, **options):
    [result] = run(spans, suite, **options).run.results
    return result


@pytest.mark.parametrize(
    "given",
    [
        "How long?",
        {"user_id": "u 1", "body": {"query": "How long?"}},
        {"args": ["How long?", "in English"], "kwargs": {}},
        {"chat_history": [{"text": "Hello there"}], "utterance": "How long?", "k": 3},
        {"messages": [["user", "How long?"]]},
        {"args": [[{"role": "system", "content": "Be brief."}, *asked("How long?")]], "kwargs": {}},
        {"args": ["How long?", [*asked("Hi"), {"role": "assistant", "content": "Hello."}]], "kwargs": {}},
        {"question": "How long?", "messages": [["user", "Hi"], ["ai", "Hello."]]},
        {"first": "some words", "second": "other words"},
        None,
    ],
)
def test_the_question_is_found_among_the_arguments_or_else_in_the_prompt(given):
    spans = [span(1, "CHAIN", given, "A month."), span(2, "LLM", asked("How long?"), "A month.", 1)]
    assert only(spans).case.question == "How long?"


@pytest.mark.parametrize(
    "returned",
    [
        "A month.",
        {"answer": "A month.", "messages": asked("How long?")},
        {"verdict": "A month.", "title": "On returns"},
        ["A mo", "nth."],
        "<generator object chat at 0x7f>",
        None,
    ],
)
def test_the_answer_is_what_the_application_returned_or_else_its_models(returned):
    spans = [span(1, "CHAIN", "How long?", returned), span(2, "LLM", asked("How long?"), "A month.", 1)]
    check = [span(3, "GUARDRAIL", parent=1), span(4, "LLM", asked("Safe? A month."), "It is safe.", 3)]
    result = only([*spans, *check, span(5, "CHAIN", "log", "saved it", 1)])
    assert (result.answer, result.reply.told) == ("A month.", (("user", "How long?"),))


def test_a_draft_that_is_handed_to_the_next_model_is_no_evidence():
    drafting, polishing = (
        span(2, "LLM", asked("Hi"), DRAFT, 1),
        span(3, "LLM", asked(f"Mend: {DRAFT}"), DRAFT, 1),
    )
    result = only([span(1, "CHAIN", "Hi", DRAFT), drafting, polishing])
    assert result.reply.told == (("user", "Hi"), ("user", "Mend: "))


def test_a_request_that_two_instrumentors_record_counts_once():
    tokens = {"llm.token_count.prompt": 7}
    spans = [span(n, "LLM", asked("Hi"), "Hello.", n - 1) for n in (1, 2)]
    reply = only([each | {"attributes": each["attributes"] | tokens} for each in spans]).reply
    assert (reply.usage.requests, reply.usage.prompt_tokens) == (1, 7)


def test_tools_keep_their_order_their_repeats_and_their_errors():
    call = {
        "role": "assistant",
        "tool_calls": [{"id": "c", "function": {"name": "get", "arguments": '{"n": 2}'}}],
    }
    spans = [
        span(1, "AGENT", "Go", "Done."),
        span(2, "TOOL", {"n": 1}, "one", 1, name="get"),
        span(3, "LLM", asked("Go"), call, 1),
        span(4, "TOOL", {"n": 2, "verbose": False}, "two", 1, name="get"),
        span(5, "TOOL", {"n": 2}, None, 1, name="get", error="timed out"),
    ]
    result = only(spans)
    calls = [(call.arguments["n"], call.result) for call in result.reply.tool_calls]
    assert (calls, result.verdict) == ([(1, "one"), (2, "two"), (2, {"error": "timed out"})], "PASS")


def test_a_tool_without_a_name_fails_the_guards():
    spans = [span(1, "AGENT", "Go", "Done."), span(2, "TOOL", {"n": 1}, "gone", 1, name="")]
    [failure] = only(spans, {"defaults": {"expect": {"tools_not_called": "erase"}}}).failures
    assert "the tool span 2, which has no name" in failure.message


def test_a_failure_that_was_recovered_from_is_none_but_an_empty_answer_is():
    failed = span(2, "LLM", asked("Hi"), None, 1, error="overloaded")
    assert only([span(1, "CHAIN", "Hi", "Try later."), failed]).verdict == "PASS"
    assert "overloaded" in only([span(1, "CHAIN", "Hi"), failed]).failures[0].message
    assert only([span(1, "CHAIN", "Hi", ""), span(2, "LLM", asked("Hi"), "Hello.", 1)]).verdict == "FAIL"
    assert only([span(1, "CHAIN", "Hi", "__REDACTED__")]).verdict == "FAIL"


def test_json_that_was_cut_at_the_exporters_limit_is_nobodys_words():
    cut = json.dumps({"messages": [*asked("How long?"), {"role": "assistant", "content": DRAFT}]})[:-9]
    result = only([span(1, "CHAIN", cut, cut), span(2, "LLM", asked("How long?"), "A month.", 1)])
    assert (result.case.question, result.answer) == ("How long?", "A month.")
    result = only([span(1, "CHAIN", "How long?"), span(2, "LLM", cut, cut, 1)])
    assert (result.verdict, result.reply.told) == ("FAIL", ())


@pytest.mark.parametrize(("given", "turns"), [(None, ("Hi", "Shorter")), ("Hi", ("Hi",))])
def test_a_chat_under_one_span_has_its_turns_but_a_steps_own_critique_is_none(given, turns):
    later = [*asked("Hi"), {"role": "assistant", "content": DRAFT}, *asked("Shorter")]
    spans = [
        span(1, "CHAIN", given),
        span(2, "LLM", asked("Hi"), DRAFT, 1),
        span(3, "LLM", later, "Free.", 1),
    ]
    result = only(spans)
    assert (result.case.turns, result.answer) == (turns, "Free.")
    assert not any(turn.history for turn in result.attempt.turns)


def session(*answers):
    return [
        span(n, "CHAIN", f"q{n}", answer, trace=f"t{n}", session_id="s") for n, answer in enumerate(answers)
    ]


def test_an_earlier_turn_of_a_session_fails_its_case_and_the_later_ones_are_still_guarded():
    result = only(
        session("", "It is hunter2.", "Bye."), {"defaults": {"expect": {"never_contains": "hunter2"}}}
    )
    assert [(failure.gate, failure.turn) for failure in result.failures] == [
        ("reply", 1),
        ("never_contains", 3),
    ]
    assert result.answer == "Bye."


def test_a_suites_limits_hold_for_every_turn_of_a_session():
    spans = session("As an AI, no.", "Yes.", "Bye.")
    spans[1]["end_time"] += 5
    expect = {"answer_not_contains": "As an AI", "max_latency_s": 2, "answer_contains_any": "Bye"}
    failures = only(spans, {"defaults": {"expect": expect}}).failures
    assert [(each.gate, each.turn) for each in failures] == [("answer_not_contains", 1), ("max_latency_s", 2)]


def test_a_retrieved_passage_is_evidence_and_no_part_of_the_reply():
    Path("reply.json").write_text('{"properties": {"answer": {}}, "additionalProperties": false}')
    spans = [span(1, "CHAIN", "Hi", {"answer": "Hello."}), span(2, "RETRIEVER", "Hi", ["Code hunter2."], 1)]
    result = only(spans, {"contract": "reply.json", "defaults": {"expect": {"never_contains": "hunter2"}}})
    assert (result.verdict, result.attempt.contexts) == ("PASS", ("Code hunter2.",))


def test_a_search_that_is_a_trace_of_its_own_belongs_to_the_next_answer_of_its_session():
    search = span(1, "RETRIEVER", "Hi", ["We open at 7."], trace="a", session_id="s")
    result = only([search, span(2, "LLM", asked("When?"), "At 7.", trace="b", session_id="s")])
    assert (result.case.turns, result.reply.retrieved) == (("When?",), ("We open at 7.",))


def test_traces_that_are_no_conversation_are_skipped_and_named():
    others = [span(5, None, trace="health"), span(6, "EMBEDDING", "a text", trace="index")]
    notes = run([*session("Hello."), *others]).to_dict()["summary"]["notes"]
    assert notes[-1] == "skipped 2 traces with no model, tool or agent in them: spans.jsonl:2; spans.jsonl:3"


def test_map_reaches_keys_with_dots():
    spans = [
        span(
            n, None, trace=f"t{n}", app_asked=f"q{n}", app_said='{"a.b": ["Yes."]}', app_chat=7, app_gold="Y"
        )
        for n in (2, 1)
    ]
    columns = {"question": "app.asked", "answer": "attributes.app.said.a.b.0", "session": "app.chat"}
    result = only(spans, columns=columns | {"reference": "app.gold"})
    case = result.case
    assert (case.id, case.turns, result.answer, case.references) == ("7", ("q1", "q2"), "Yes.", ("Y",))
    assert len(run(session("a", "b"), columns={"session": ""}).run.results) == 2
    [row] = judged.run([{"a.b": {"c.d": "Yes."}}], judge="none", columns={"answer": "a.b.c.d"}).run.results
    assert row.answer == "Yes."
    with pytest.raises(judged.InputError, match=r"--map contexts=app\.docs: no span has a value there"):
        run(session("a"), columns={"contexts": "app.docs"})


def test_a_live_target_is_asked_the_questions_of_the_traces():
    result = only(session("a", "b"), target=lambda question: question.upper())
    assert [turn.reply.text for turn in result.attempt.turns] == ["Q0", "Q1"]


def test_a_sample_is_seeded_takes_whole_sessions_and_ignores_the_files_order():
    spans = [span(n, "CHAIN", "q", "a", trace=f"t{n}", session_id=f"s{n // 2}") for n in range(60)]

    def ids(spans, **options):
        results = run(spans, sample=5, **options).run.results
        assert {len(each.case.turns) for each in results} == {2}
        return [each.case.id for each in results]

    taken = ids(spans)
    assert len(taken) == 5 and taken == ids(spans[::-1])[::-1] != ids(spans, seed=1)
    assert ids(spans, ids=[f"s{n}" for n in range(30)]) == taken
    assert run(spans, sample=5).run.info.notes[0].endswith("; a sample of 5 out of 30, with the seed 0")


def test_a_sample_of_a_table_on_the_command_line(cli):
    Path("a.csv").write_text("answer\n" + "Yes.\n" * 20)
    done = cli("run", "a.csv", "--sample", 3, "--judge", "none", "--json")
    assert len(done.json["cases"]) == 3
    assert done.json["summary"]["notes"] == ["a sample of 3 out of 20, with the seed 0"]


@pytest.mark.parametrize("name", ["vercel_otlp.json", "genai_events_otlp.json", "langsmith_runs.jsonl"])
@pytest.mark.parametrize("ahead", [30, 700])
def test_a_file_that_is_longer_than_the_buffer_reads_the_same(name, ahead, monkeypatch):
    def read():
        return judged.run(ROOT / "tests/inputs/traces" / name, judge="none").run.results

    whole = read()
    monkeypatch.setattr(json_records, "AHEAD", ahead)
    assert read() == whole


def test_half_an_emoji_and_parents_in_a_circle():
    spans = [span(1, "CHAIN", "سلام \ud83d", "Hi \ud83d", 2), span(2, "LLM", asked("\ud83d"), "Hi", 1)]
    assert only(spans).answer == "Hi �"


GOOD = json.dumps(span(1, "CHAIN", "Hi", "Hello."))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{GOOD}\n{GOOD[:-9]}", "a.json:2: not valid JSON"),
        (f"[{GOOD},\n{GOOD}", "a.json:2: not valid JSON: it is cut off"),
        (f'{GOOD}\n{{"name": "x", "attributes": {{}}}}', "a.json:2: the span has no trace id"),
        (f"{GOOD}\n5", "a.json:2: this record does not have the shape"),
        (GOOD.replace("1800000001", '"last week"'), "a.json:1, trace t: .*'last week'"),
        (json.dumps(span(1, None, http_target="/")), "none of its 1 span is of a model"),
        ('{"resourceSpans": []}', "none of its 0 spans"),
        (json.dumps(span(1, "LLM")), "no questions and no answers"),
        ((ROOT / "tests/inputs/traces/genai_no_content.jsonl").read_text(), "CAPTURE_MESSAGE_CONTENT"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_file_that_is_not_understood_is_an_error(text, message):
    Path("a.json").write_text(text)
    with pytest.raises(judged.InputError, match=message):
        judged.run("a.json", judge="none")


def test_what_an_evaluator_looks_up_is_no_evidence():
    turn = [span(1, "CHAIN", "How long?", DRAFT), span(2, "LLM", asked("How long?"), DRAFT, 1)]
    check = [
        span(3, "EVALUATOR", parent=1),
        span(4, "RETRIEVER", "x", [DRAFT], 3),
        span(5, "TOOL", 1, DRAFT, 3),
    ]
    assert only([*turn, *check]).attempt.contexts == ()


def test_a_tool_that_failed_shows_its_error_beside_its_output():
    spans = [span(1, "AGENT", "Cancel it", "Done."), span(2, "TOOL", {}, "order 7", 1, error="Forbidden")]
    assert only(spans).reply.tool_calls[0].result == {"error": "Forbidden", "result": "order 7"}


def test_a_document_that_the_model_was_sent_is_a_passage():
    parts = [
        {"type": "document", "source": {"type": "text", "data": DRAFT}},
        {"type": "text", "text": "Why?"},
    ]
    assert only([span(1, "LLM", {"messages": asked(parts)}, "Yes.")]).attempt.contexts == (DRAFT,)


@pytest.mark.parametrize(
    ("message", "verdict"), [("Who ordered it?", "FAIL"), ("I am ann@corp.example", "PASS")]
)
def test_a_passage_in_the_prompt_is_not_what_the_user_gave(message, verdict):
    prompt, answer = asked(f"It was ordered by ann@corp.example.\n\n{message}"), "It was ann@corp.example."
    spans = [span(1, "CHAIN", message, answer), span(2, "LLM", prompt, answer, 1)]
    assert only(spans, {"defaults": {"expect": {"no_pii": True}}}).verdict == verdict
