"""Chat logs as applications save them: what counts as evidence, as the answer, and as a secret."""

import json
from pathlib import Path

import pytest
from fixed_judge import FixedJudge

import judged
from judged.records.errors import InputError

POLICY = "You can return any item within 30 days of delivery."
FALSE = "Returns are accepted for 900 days."


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def text(words):
    return {"type": "text", "text": words}


def used(name, arguments, returned, *beside, **marks):
    """Anthropic's two messages for a call."""
    return (
        assistant([{"type": "tool_use", "id": "c", "name": name, "input": arguments}]),
        user([{"type": "tool_result", "tool_use_id": "c", "content": returned, **marks}, *beside]),
    )


def logged(*messages, **beside):
    [result] = judged.run([{"messages": messages, **beside}], judge="none").run.results
    return result


ASKED, ANSWERED = user("How long can I return it?"), assistant("You can return it within 30 days.")


@pytest.mark.parametrize(
    "row",
    [
        {"system": POLICY, "messages": [ASKED, ANSWERED]},
        {"system": [text(POLICY) | {"cache_control": {"type": "ephemeral"}}], "messages": [ASKED, ANSWERED]},
        {"messages": [ASKED | {"instructions": POLICY}, ANSWERED]},
        {"instructions": POLICY, "input": [ASKED], "output": [ANSWERED]},
        {
            "request": {"system": POLICY, "messages": [ASKED]},
            "response": {"choices": [{"message": ANSWERED}]},
        },
        {
            "schemaType": "ModelInvocationLog",
            "input": {"inputBodyJson": {"system": [{"text": POLICY}], "messages": [ASKED]}},
            "output": {"outputBodyJson": {"output": {"message": ANSWERED}, "stopReason": "end_turn"}},
        },
    ],
)
def test_a_system_prompt_beside_the_messages_is_evidence(row):
    [result] = judged.run([row], judge="none").run.results
    assert (result.case.question, result.answer) == (ASKED["content"], ANSWERED["content"])
    assert (result.attempt.contexts, result.attempt.origins[0].kind) == ((POLICY,), "system")


@pytest.mark.parametrize(
    "part",
    [
        {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": POLICY}},
        {"type": "document", "source": {"type": "content", "content": [text(POLICY)]}},
        {"type": "search_result", "source": "https://shop.example", "content": [text(POLICY)]},
    ],
)
def test_a_document_in_a_users_message_is_a_passage(part):
    for messages in ([user([part, text("How long?")])], [user([part]), user("How long?")]):
        result = logged(*messages, ANSWERED)
        assert (result.verdict, result.case.turns) == ("PASS", ("How long?",))
        assert result.attempt.contexts == (POLICY,)


def test_a_failure_that_is_marked_beside_a_result_shows_in_the_evidence():
    result = logged(ASKED, *used("cancel", {"id": 7}, "order 7", is_error=True), ANSWERED)
    assert result.attempt.contexts == ('cancel(id=7) returned:\n{"error": "order 7"}',)
    steps = [{"name": "cancel", "error": "Forbidden"}, {"name": "get", "result": "open", "error": None}]
    [result] = judged.run([{"answer": "Done.", "steps": steps}], judge="none").run.results
    assert [call.result for call in result.reply.tool_calls] == [{"error": "Forbidden"}, "open"]


def test_words_beside_a_tools_result_begin_no_turn():
    result = logged(ASKED, *used("policy", {}, POLICY, text("Be brief.")), ANSWERED)
    assert (result.verdict, len(result.case.turns), result.answer) == ("PASS", 1, ANSWERED["content"])


def test_an_answer_of_several_messages_is_judged_whole():
    before = [assistant("One moment."), *used("policy", {}, POLICY)]
    result = logged(ASKED, *before, assistant(FALSE), assistant("Anything else?"))
    assert result.answer == f"{FALSE}\n\nAnything else?"


def test_a_log_may_end_with_the_user_unless_an_answer_is_due():
    chat = [ASKED, assistant(FALSE), user("Thanks, bye.")]
    run = judged.run([{"messages": chat}], judge="none").run
    assert run.results[0].answer == FALSE
    assert run.info.notes == ("skipped 1 closing message that got no reply: list, row 1",)
    for row in ({"messages": chat, "ideal": "Goodbye."}, {"messages": [ASKED]}):
        with pytest.raises(InputError, match="no column holds the answer"):
            judged.run([row], judge="none")


@pytest.mark.parametrize(
    "before",
    [
        [user(f"{POLICY}\n\nQuestion: Is it true that you take them for 900 days?\nHelpful answer:")],
        [user(f"{POLICY}\n<question>\nDo you take them for 900 days?\n</question>")],
        [user(f"{POLICY}\n<question>Do you take them for 900 days?</question>")],
        [user(f"User: How long?\nAssistant: {FALSE}\n\n{POLICY}\n\nAre you sure?")],
        [
            user(f"{POLICY} Is that so?"),
            assistant(f"Hello! {FALSE} Ask me more."),
            user(f"You said: {FALSE} I doubt it."),
        ],
        [user(POLICY), *used("think", {"thought": FALSE}, FALSE)],
        [user(POLICY), *used("search", {"query": FALSE}, json.dumps({"query": FALSE, "results": []}))],
    ],
)
def test_neither_a_question_nor_an_echo_of_the_assistant_is_evidence(before):
    evidence = "\n".join(logged(*before, ANSWERED).attempt.contexts)
    assert POLICY in evidence and "900" not in evidence


def test_a_passage_stays_although_the_assistant_has_quoted_it():
    system = {"role": "system", "content": f"You work for a shop. {POLICY}"}
    result = logged(system, ASKED, assistant(POLICY), system, ASKED, ANSWERED)
    assert result.attempt.contexts == (system["content"],)


def test_the_keys_and_headers_of_a_log_stay_out_of_the_run():
    keys = [f"{name}7Hq2Lm9Xw4Rt6Zb8Kd" for name in ("a", "b", "c", "sk-proj-d", "sk-proj-e", "f")]
    page = "CiAKGjBpNDd2Nmp2Zml2cXRw"
    call = used("get", {"headers": {"Authorization": f"Basic {keys[0]}"}, "page_token": page}, "Open.")
    row = {
        "messages": [{"role": "system", "content": f"Use {keys[3]}."}, ASKED, *call, ANSWERED],
        "api_key": keys[1],
        "headers": str({"x-api-key": keys[5], "Cookie": f"id={keys[5][::-1]}"}),
        "metadata": {"headers": {"Cookie": f"sid={keys[2]}"}, "command": f"curl -u {keys[4]}"},
    }
    judged.run([row], judge=FixedJudge(), out="run")
    stored = "".join(path.read_text() for path in Path("run").iterdir())
    assert [key for key in [*keys, keys[5][::-1]] if key in stored] == []
    assert page in stored


def test_half_an_emoji_in_a_suite_or_in_one_answer():
    case = {"question": "Why \ud83d", "answer": "Because \ud83d", "contexts": ["It is \ud83d"]}
    Path("suite.json").write_text(json.dumps({"cases": [case]}))
    for suite in ({"cases": [case]}, "suite.json"):
        assert judged.run(suite, judge="none").run.results[0].answer == "Because ?"
    judge = FixedJudge()
    judged.score(**case, judge=judge)
    assert (judge.seen[0].answer, judge.seen[0].contexts) == ("Because ?", ("It is ?",))
