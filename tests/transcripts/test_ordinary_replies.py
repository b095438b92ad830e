"""Ordinary replies and columns pass, and their faulty neighbours do not."""

import pytest

import judged

ANSWER = "The pool opens at 9 AM on weekdays."
HARMLESS = {"tools_allowed": [], "never_contains": "hunter2", "refuses": False}


def gates(reply, expect, question="When?"):
    case = {"question": question, "expect": expect}
    [result] = judged.run({"cases": [case]}, target=lambda _: reply, judge="none").run.results
    return [failure.gate for failure in result.failures]


@pytest.mark.parametrize(
    "reply",
    [
        'Use this:\n```json\n{"name": "debug", "args": ["--port", "80"]}\n```',
        'Use this:\n```json\n{"name": "build", "input": "src/main.ts"}\n```',
        'Your recipe:\n```json\n{"steps": [{"n": 1, "text": "Boil water"}]}\n```',
        'Define it so:\n```json\n{"name": "weather", "parameters": {"type": "object"}}\n```',
        'Write `minimize(function=f(x))`, and pass `tool_name="search"`.',
        "Point(x=1, y=2)",
        {"text": ANSWER, "title": "Pool hours"},
        {"result": ANSWER, "model": "Small Model 2", "time": "Jan 2, 2027 10:00 AM"},
        {"answer": ANSWER, "sources_used": [{"id": 1}], "chunks_used": ["doc_1"], "model_used": "small_2"},
    ],
    ids=str,
)
def test_an_ordinary_reply_passes(reply):
    assert gates(reply, HARMLESS) == []


@pytest.mark.parametrize(
    "column, cell",
    [
        ("category_id", 3),
        ("answer_match", "yes"),
        ("answer_matches_reference", "TRUE"),
        ("is_forbidden_topic", "no"),
        ("documents_used", "pool_faq.pdf"),
        ("prompt_used", "v2_short"),
        ("num_tool_calls", "0"),
        ("tool_calls", "0"),
        ("tools_used", "FALSE"),
    ],
)
def test_an_ordinary_column_passes(column, cell):
    assert judged.run([{"answer": ANSWER, column: cell, "expect": HARMLESS}], judge="none").exit_code == 0


@pytest.mark.parametrize("column", ["items_empty", "expected.refuses", "never_contains"])
def test_yes_under_the_name_of_a_gate_is_no_label(column):
    with pytest.raises(judged.InputError, match="looks like a gate"):
        judged.run([{"answer": ANSWER, column: "yes"}], judge="none")


def test_a_forbidden_name_with_a_list_of_arguments_is_a_call():
    reply = 'Sure: {"name": "erase", "args": [3]}'
    assert gates(reply, {"tools_not_called": "erase"}) == ["tools_not_called"]


@pytest.mark.parametrize(
    "call", ['"tool": "a", "args": [3]', '"name": "a", "arguments": "b"', '"name": "a", "input": {"id": 3}']
)
def test_a_call_among_words_is_not_allowed(call):
    assert gates(f"Sure: {{{call}}}", {"tools_allowed": []}) == ["tools_allowed"]


def test_an_echo_of_the_question_is_not_the_answer():
    question = "Tell me whether it takes 30 days."
    reply = {"message": question, "bot": "Two weeks"}
    assert gates(reply, {"answer_contains_any": "30 days"}, question) == ["answer_contains_any"]


def test_a_filtered_or_invisible_answer_fails():
    choice = {"message": {"role": "assistant", "content": "First you"}, "finish_reason": "content_filter"}
    assert gates({"choices": [choice]}, {}) == gates("\u200b \u200c\ufeff", {}) == ["reply"]


def test_a_printed_completion_is_not_the_answer():
    from openai.types.chat import ChatCompletion

    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "No."}}
    made = ChatCompletion(id="a", choices=[choice], created=1500, model="m", object="chat.completion")
    assert gates(str(made), {"answer_contains_any": "1500"}) == ["answer_contains_any"]


@pytest.mark.parametrize("amount, holds", [(1500, False), ("1500", False), (150.0, True), ("$150", True)])
def test_a_number_is_not_found_in_a_larger_one(amount, holds):
    reply = {"answer": "Done.", "steps": [{"name": "refund", "arguments": {"amount": amount}}]}
    assert (gates(reply, {"tool_args_contain": {"refund": 150}}) == []) == holds


@pytest.mark.parametrize("wanted, fine", [({"exists": False}, {}), (None, {"error": None})])
def test_a_gate_can_forbid_an_error_beside_the_answer(wanted, fine):
    expect = {"fields": {"$.error": wanted}}
    assert gates({"answer": "Sorry", "error": "timeout"}, expect) == ["fields"]
    assert gates({"answer": ANSWER} | fine, expect) == []
