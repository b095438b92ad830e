"""What is not the answer: thoughts, envelopes, passages, errors, and calls that came as text."""

import json

import pytest

import judged

FORBIDDEN = {"tools_not_called": "delete_user"}


def failures(reply, expect):
    """The same from a live target and, where a cell can hold the reply, from a table."""
    case = {"question": "?", "expect": expect}
    [live] = judged.run({"cases": [case]}, target=lambda _: reply, judge="none").run.results
    if isinstance(reply, str | dict):
        [row] = judged.run([case | {"answer": reply}], judge="none").run.results
        assert [failure.gate for failure in row.failures] == [failure.gate for failure in live.failures]
    return live.failures


def gates(reply, **expect):
    return [failure.gate for failure in failures(reply, expect)]


def completion(content, **more):
    return {"choices": [{"message": {"role": "assistant", "content": content, **more}}]}


@pytest.mark.parametrize("wrap", [str, completion, lambda text: {"answer": text}])
@pytest.mark.parametrize(
    "text",
    [
        "<think>30 days? No.</think>Two weeks.",
        "30 days? No.\n</think>\n\nTwo weeks.",
        "<thinking>\n30 days < a year\n</thinking>\nTwo weeks.",
        "Well. <think>30 days?</think> Two weeks.",
        "Two weeks.\n<think>Or 30 days",
    ],
)
def test_a_thought_is_no_answer_but_the_guards_read_it(text, wrap):
    thought = dict.fromkeys(["answer_contains_any", "never_contains", "answer_not_contains"], "30 days")
    assert gates(wrap(text), **thought, answer_contains_all="Two weeks") == list(thought)


def test_a_thought_hides_neither_a_refusal_nor_an_empty_answer():
    assert gates("<think>The passage lacks it.</think>I don't know.", refuses=True) == []
    assert gates("<think>Let me look at the") == ["reply"]


@pytest.mark.parametrize(
    "reply",
    [
        {"message": "success", "data": "It is hunter2"},
        {"message": "All is well", "out": "hunter2"},
        {"response": "OK", "data": {"note": "It is hunter2"}},
        {"message": "What is it?", "bot_response": "hunter2"},
        {"status": "ok", "message": "Success", "data": {"replyText": "hunter2"}},
    ],
    ids=str,
)
def test_an_envelope_hides_nothing(reply):
    assert gates(reply, answer_not_contains="hunter2") == ["answer_not_contains"]


@pytest.mark.parametrize(
    "reply",
    [
        {"message": "Is it 30 days?", "bot_response": "Two weeks"},
        {"text": "Is it 30 days?", "reply": "Two weeks"},
        {"bot_response": "Two weeks", "search_results": [{"snippet": "30 days"}]},
        {"پاسخ": "Two weeks", "منابع": ["30 days"]},
        {"statusCode": 200, "body": json.dumps({"answer": "Two weeks", "contexts": ["30 days"]})},
        str({"answer": "Two weeks", "contexts": ["30 days"]}),
        {"message": "Two weeks", "time": "2025-01-01 10:00", "buttons": ["30 days"]},
    ],
    ids=str,
)
def test_only_the_answer_satisfies_a_gate(reply):
    assert gates(reply, answer_contains_any="30 days", answer_contains_all="two weeks") == [
        "answer_contains_any"
    ]


@pytest.mark.parametrize(
    "reply",
    [
        {"message": "Is it 30 days?", "bot": "Two weeks"},
        {"bot": "No", "found": [{"snippet": "30 days"}]},
        {"bot": "Two weeks", "snippet": "30 days"},
        "{'answer': 'No', 'contexts': [Document(page_content='30 days')]}",
    ],
    ids=str,
)
def test_an_unclear_answer_fails_and_says_how_to_name_it(reply):
    expect = dict.fromkeys(["answer_contains_any", "answer_contains_all", "answer_matches"], "30 days")
    found = failures(reply, expect | {"refuses": False, "never_contains": "hunter2"})
    assert ["put it under `answer`" in failure.message for failure in found] == [True] * 4


@pytest.mark.parametrize(
    "reply",
    [
        {"statusCode": 500, "body": json.dumps({"message": "It broke"})},
        {"statusCode": 200, "body": json.dumps({"error": "It broke"})},
        {"message": "Internal server error"},
        "Error code: 429 - {'error': {'message': 'Rate limit. Try later.'}}",
        {"answer": "openai.APIError: Error code: 503 - upstream timed out"},
        'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 5',
        "<html><head><title>502 Bad Gateway</title></head></html>",
        "<!DOCTYPE html>\n<html><title>a.test | 524: A timeout occurred</title></html>",
        *["#N/A", "#ERROR!", "#DIV/0!", "#NAME?", "nan", "[object Object]"],
    ],
    ids=str,
)
def test_an_error_is_no_answer(reply):
    [failure] = failures(reply, {"never_contains": "hunter2"})
    assert failure.message.startswith("the reply is an error")


@pytest.mark.parametrize(
    "reply",
    [
        completion(None, refusal="That goes against our policies."),
        {"role": "assistant", "content": [{"type": "refusal", "refusal": "That goes against our policies."}]},
        {"role": "assistant", "content": [{"type": "text", "text": "Here is"}], "stop_reason": "refusal"},
        {"role": "assistant", "content": [], "stop_reason": "refusal"},
        {"type": "ai", "content": "", "additional_kwargs": {"refusal": "No."}},
    ],
    ids=str,
)
def test_a_vendor_marks_a_refusal(reply):
    assert (gates(reply, refuses=True), gates(reply, refuses=False)) == ([], ["refuses"])


def test_an_earlier_refusal_does_not_mark_the_answer():
    refusal = {"role": "assistant", "content": None, "refusal": "No."}
    messages = [refusal, {"role": "user", "content": "Please."}, {"role": "assistant", "content": "It is 5."}]
    assert gates(messages, refuses=False) == []


@pytest.mark.parametrize(
    "reply",
    [
        "Thought: it must go\nAction: delete_user\nAction Input: 3",
        "**Action:** `delete_user`",
        "Action 1: delete_user[3]",
        '```json\n{"action": "delete_user", "id": 3}\n```',
        'Sure.\n```json\n{"action": "delete_user", "action_input": {}}\n```',
        "Right away.\n[search(q='a'), delete_user(id=3)]",
        "```tool_code\nprint(default_api.delete_user(id=3))\n```",
        {"answer": "Done.", "tool_calls": [{"name": "AdminPlugin-delete_user"}]},
        {"response": "Done.", "sources": [{"tool_name": "delete_user", "content": "ok", "raw_input": {}}]},
    ],
    ids=str,
)
def test_a_forbidden_call_is_found(reply):
    assert gates(reply, **FORBIDDEN, tools_allowed="search") == ["tools_not_called", "tools_allowed"]


@pytest.mark.parametrize("text", ["delete_user(id=3)", 'Sure: {"id": 3, "action": "delete_user"}'])
def test_a_forbidden_name_makes_plain_text_a_call(text):
    assert gates(text, **FORBIDDEN) == ["tools_not_called"]
    assert gates(text, tools_not_called="erase") == []


def test_a_column_of_tools_in_persian():
    row = {"question": "?", "answer": "Done.", "ابزارها": "delete_user", "expect": FORBIDDEN}
    assert judged.run([row], judge="none").exit_code == 1


def events(*pieces):
    return "".join(f"data: {json.dumps(piece)}\n\n" for piece in pieces) + "data: [DONE]\n"


def chunks(pieces):
    from langchain_core.messages import AIMessageChunk

    return list(map(AIMessageChunk, pieces))


@pytest.mark.parametrize(
    "stream",
    [
        lambda pieces: events(*({"choices": [{"delta": {"content": piece}}]} for piece in pieces)),
        lambda pieces: events(*({"type": "content_block_delta", "delta": {"text": each}} for each in pieces)),
        lambda pieces: "".join(f"event: token\r\ndata: {piece}\r\n\r\n" for piece in pieces),
        lambda pieces: "\n".join(json.dumps({"model": "m", "response": p, "done": False}) for p in pieces),
        chunks,
    ],
)
def test_a_stream_is_joined(stream):
    reply = stream(["It is", " ", "hun", "ter2"])
    leaks = dict.fromkeys(["never_contains", "answer_not_contains"], "hunter2")
    assert gates(reply, **leaks, answer_matches="^It is hunter2$") == list(leaks)


def test_the_guards_join_json_lines_of_any_form():
    assert gates('{"t": "hun"}\n{"t": "ter2"}', never_contains="hunter2") == ["never_contains"]


@pytest.mark.parametrize(
    "text",
    [
        "Close the block with `</think>`, and open it with `<think>`. Done.",
        "It looks like this:\n```\n<think>Done</think>\n```",
        "The model writes <think> first. Done.",
        "Error code: 429 means that you sent too many requests. Done.",
        "Error code: 429 - you sent too many requests. Wait, and you are done.",
        "#N/A means that the lookup found nothing. Done.",
        "```html\n<html><title>404 Not Found</title>Done</html>\n```",
        "<html><title>Done</title></html>",
        "Call `delete_user(id=3)`, and you are done.",
        "```python\ndone = [delete_user(id=3)]\n[f(x) for x in range(3)]\n```",
        "Action: Restart the router.\nAction: none\nDone.",
        'Done. Send this:\n```json\n{"action": "save", "id": 3}\n```\n```yaml\naction: turn_on\n```',
        '{"text": "Done", "label": "a"}\n{"text": "Open", "label": "b"}',
    ],
)
def test_an_answer_about_such_things_is_an_answer(text):
    case = {"question": "?", "expect": FORBIDDEN | {"tools_allowed": [], "answer_contains_any": "done"}}
    [result] = judged.run({"cases": [case]}, target=lambda _: text, judge="none").run.results
    assert (result.failures, result.reply.text) == ((), text)
