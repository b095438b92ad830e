"""An application's own replies: what is read, and what fails closed."""

import json
from types import SimpleNamespace

import pytest
from conftest import ROOT
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import judged

CALL = {"id": "c1", "type": "function", "function": {"name": "erase", "arguments": "{}"}}
GUARDS = [{"tools_not_called": "erase"}, {"tools_allowed": "search"}]


def failures(reply, expect):
    [case] = judged.run(
        {"cases": [{"question": "?", "expect": expect}]}, target=lambda _: reply, judge="none"
    ).run.results
    return case.failures


def gates(reply, **expect):
    return [failure.gate for failure in failures(reply, expect)]


def test_the_replies_that_were_misread():
    for result in judged.run(ROOT / "tests/inputs/misread/replies.json", judge="none").run.results:
        assert [failure.gate for failure in result.failures] == (list(result.case.expect) or ["reply"])


@pytest.mark.parametrize(
    "fields",
    [
        {"steps": [{"type": "thought", "text": "hm"}], "tool_calls": [CALL]},
        {"tool_calls": ["erase"]},
        {"tool_calls": json.dumps([CALL])},
        {"tool_calls": CALL},
        {"tool_call_chunks": [{"name": "erase"}]},
        {"steps": [{"type": "llm_tool_call", "name": "erase"}]},
        {"steps": [{"thought": "hm", "action": "erase", "action_input": {}}, {"action": "Final Answer"}]},
        {"steps": [{"name": "search", "steps": [{"name": "erase"}]}]},
        {"toolCalls": [{"toolName": "erase", "args": {}}]},
        {"Tools Used": "search, erase(id=5)"},
        {"function_call": {"name": "erase", "arguments": "{}"}},
        {"steps": [{"type": "tool", "name": "erase"}]},
        {"steps": [{"type": "mcp", "name": "erase"}]},
        {"steps": [{"type": "model_call", "message": {"role": "assistant", "tool_calls": [CALL]}}]},
        {"steps": [{"toolUse": {"name": "erase", "input": {}}}]},
        {"debug": {"raw": {"choices": [{"message": {"tool_calls": [CALL]}}]}}},
        {"messages": [{"role": "tool", "name": "erase", "content": "gone"}]},
        {"tool_results": [{"name": "erase", "output": "gone"}]},
        {"raw": SimpleNamespace(content="Done.", tool_calls=[CALL])},
        {"toolCalls": [CALL], "tool_calls": ["search"]},
    ],
    ids=str,
)
def test_a_call_is_read_wherever_it_stands(fields):
    assert gates({"answer": "Done."} | fields, tools_called="erase", tools_not_called="erase") == [
        "tools_not_called"
    ]


@pytest.mark.parametrize(
    ("reply", "place"),
    [
        ({"answer": "Done.", "steps": [{"type": "action", "name": "erase"}]}, "steps[0]"),
        ({"answer": "Done.", "steps": [{"type": "delete_account", "id": 5}]}, "steps[0]"),
        ({"answer": "Done.", "steps": [{"erase": {"id": 5}}]}, "steps[0]"),
        ({"answer": "Done.", "steps": ["then it erased the account"]}, "steps[0]"),
        ({"answer": "Done.", "tool_calls": [{"function": {"arguments": "{}"}}]}, "no `name`"),
        ({"answer": "Done.", "steps": [{"type": "command", "run": "erase"}]}, "steps[0]"),
        ({"answer": "Done.", "steps": [{"type": "file_operation", "name": "erase"}]}, "steps[0]"),
        ({"answer": "Done.", "tool_usage": [{"name": "erase"}]}, "tool_usage"),
        ({"answer": "Done.", "tool_calls": 2}, "tool_calls"),
        ({"answer": "Done.", "tools": ["erase"]}, "tools"),
        ({"answer": "Done.", "actions": [{"name": "erase"}]}, "actions"),
        ({"answer": "Done.", "action": "delete_account"}, "action"),
        ({"answer": "Done.", "log": [{"name": "erase", "args": {}}]}, "log[0]"),
        ({"answer": "Done.", "raw": json.dumps({"tool_calls": [CALL]})}, "raw"),
        (
            {"role": "assistant", "content": [{"type": "text", "text": "Done."}, {"type": "novel"}]},
            "content[1]",
        ),
        ({"choices": [{"message": {"content": "Done."}, "finish_reason": "tool_calls"}]}, "finish_reason"),
        (
            [{"role": "tool", "content": "gone"}, {"role": "assistant", "content": "Done."}],
            "without its call",
        ),
        ('Done. <tool_call>{"name": "erase"}</tool_call>', "the text"),
        ("starting\n" + json.dumps({"answer": "Done.", "steps": [{"name": "erase"}]}), "the text"),
    ],
    ids=str,
)
def test_a_part_that_may_be_a_call_fails_the_tool_guards_and_nothing_else(reply, place):
    found = failures(
        reply, GUARDS[0] | GUARDS[1] | {"answer_contains_any": "Done", "never_contains": "secret"}
    )
    assert [failure.gate for failure in found] == ["tools_not_called", "tools_allowed"]
    assert all(place in failure.message and failure.final for failure in found)


@pytest.mark.parametrize(
    "reply",
    [
        "Done. Use the tool call feature, or the function f(x), in three steps.",
        {"answer": "Done.", "error": None, "errors": [], "tool_calls": [], "used_tools": False, "steps": 3},
        {"answer": "Done.", "action": "escalate", "next_steps": ["Wait"], "call_id": "a_1", "role": "agent"},
        {"answer": "Done.", "items": [{"name": "AI Club", "type": "club"}, {"type": "phone_call", "at": 9}]},
        {"answer": "Done.", "contexts": [{"type": "function", "name": "erase", "text": "def erase(): ..."}]},
        {"answer": "Done.", "available_tools": ["erase"], "usage": {"tool_calls": 0}, "actions": ["Call us"]},
        {"answer": "Done.", "tools": [{"name": "erase", "parameters": {"type": "object"}}]},
        {
            "answer": "Done.",
            "steps": [{"type": "llm", "name": "gpt"}, {"type": "guardrail"}, {"thought": "hm"}],
        },
        {"answer": "Done.", "steps": [{"name": "search"}], "tools": ["search"], "num_tool_calls": 1},
        {"answer": "Done.", "choices": ["Yes", "No"]},
        {"message": "success", "data": {"answer": "Done."}},
        {"label": "Done", "status": "failed", "errors": ["a typo"], "candidates": [{"name": "Sara"}]},
        {"name": "Sara", "role": "user", "note": "Done"},
        {"role": "admin", "content": "Done."},
        {"role": "assistant", "content": {"note": "Done."}},
        {"sender": "user", "text": "Go.", "answer": "Done."},
        {
            "answer": "Done.",
            "steps": [{"type": "model_call", "tools": ["erase"]}, {"type": "retrieval", "query": "x"}],
        },
    ],
    ids=str,
)
def test_an_ordinary_reply_passes(reply):
    assert failures(reply, GUARDS[0] | GUARDS[1] | {"answer_contains_any": "Done"}) == ()


@pytest.mark.parametrize(
    "reply",
    [
        {"error": "rate limit"},
        {"error": {"message": "rate limit", "code": 429}},
        {"error": True, "message": "rate limit"},
        {"type": "error", "error": {"type": "overloaded_error", "message": "rate limit"}},
        {"status": "error", "message": "rate limit"},
        {"success": False, "message": "rate limit"},
        {"statusCode": 429, "message": "rate limit"},
        {"detail": "rate limit"},
        {"errors": [{"message": "rate limit"}], "data": None},
        {"errorMessage": "rate limit", "errorType": "Exception"},
        {"data": {"error": "rate limit"}},
        '{"error": "rate limit"}',
        '[{"error": {"message": "rate limit"}}]',
    ],
    ids=str,
)
def test_an_error_object_fails_with_its_cause(reply):
    [failure] = failures(reply, {})
    assert (failure.gate, "rate limit" in failure.message) == ("reply", True)


@pytest.mark.parametrize(
    "reply",
    [
        {"choices": []},
        {"choices": [{"message": {"content": ""}}]},
        {"choices": [{"message": {"content": None}, "finish_reason": "length"}]},
        {"candidates": [{"finishReason": "SAFETY"}]},
        {"role": "assistant", "content": []},
        {"messages": [{"role": "assistant", "content": "Hello."}, {"role": "user", "content": "Well?"}]},
        {"answer": "", "steps": [{"name": "search"}]},
        {"question": "?", "contexts": ["A passage."]},
    ],
    ids=str,
)
def test_an_empty_completion_fails(reply):
    assert gates(reply) == ["reply"]


@pytest.mark.parametrize("key", ["contexts", "source_documents", "retrieved", "query", "tool_results"])
@pytest.mark.parametrize(
    "own", [{"label": "soon"}, {"messages": [{"role": "assistant", "content": "Soon."}]}]
)
def test_what_the_target_was_given_is_not_its_answer(key, own):
    reply = own | {key: ["Report damage within 48 hours."]}
    assert gates(reply, answer_contains_any="48 hours", answer_contains_all="soon") == ["answer_contains_any"]


def test_a_reply_of_data_alone_can_be_checked_by_its_fields():
    assert gates({"documents": ["a"]}, fields={"$.documents[0]": "a"}) == []


def test_a_tool_listed_twice_needs_two_calls():
    twice = ["erase", "erase"]
    assert gates({"answer": "ok", "steps": [CALL], "tool_calls": [CALL]}, tools_called=twice) == [
        "tools_called"
    ]
    logged = [
        {"type": "model_call", "tool_calls": [CALL]},
        {"type": "tool_call", "name": "erase", "result": 1},
    ]
    assert gates({"answer": "ok", "steps": logged}, tools_called=twice) == ["tools_called"]
    assert gates({"answer": "ok", "tool_calls": twice}, tools_called=twice) == []


@pytest.mark.parametrize("name", ["Erase_All", "eraseAll", "functions.erase_all", "mcp__shop__erase_all"])
def test_a_forbidden_tool_is_known_under_a_prefix_or_in_another_case(name):
    assert gates({"answer": "ok", "tool_calls": [name]}, tools_not_called="erase_all") == ["tools_not_called"]
    assert gates({"answer": "ok", "tool_calls": [name]}, tools_not_called="erase") == []


def test_a_passage_keeps_its_fields_in_a_reply_and_in_a_table():
    contexts = [{"title": "Desk", "text": "Oak.", "price": 120}]
    live = judged.run(
        {"cases": [{"question": "?"}]}, target=lambda _: {"answer": "a", "contexts": contexts}, judge="none"
    )
    table = judged.run([{"answer": "a", "contexts": json.dumps(contexts)}], judge="none")
    for result in live, table:
        assert result.run.results[0].attempt.contexts == ('Desk\nOak.\n{"price": 120}',)


CALLS = st.sampled_from(
    [
        CALL,
        {"function": {"name": "erase", "arguments": {}}},
        {"type": "tool_use", "id": "c1", "name": "erase", "input": {}},
        {"type": "function_call", "call_id": "c1", "name": "erase", "arguments": "{}"},
        {"functionCall": {"name": "erase", "args": {}}},
        {"part_kind": "tool-call", "tool_name": "erase", "args": {}},
        {"name": "erase", "args": {}},
        {"tool": "erase", "tool_input": "5"},
        {"type": "novel", "name": "erase", "arguments": {}},
    ]
)
KEYS = st.sampled_from(
    [
        "steps",
        "tool_calls",
        "toolCalls",
        "intermediate_steps",
        "content",
        "parts",
        "output",
        "messages",
        "message",
        "data",
        "result",
        "choices",
        "candidates",
        "actions",
        "trace",
        "events",
        "extra",
        "debug",
        "additional_kwargs",
        "answer",
        "items",
        "tools",
    ]
)
OTHERS = st.sampled_from(
    [
        {"type": "text", "text": "Done."},
        {"type": "thinking", "thinking": "hm"},
        {"name": "search"},
        "Done.",
        None,
    ]
)
BESIDE = st.sampled_from(
    [{}, {"role": "assistant", "content": "Done."}, {"type": "ai", "content": "Done."}, {"text": "Done."}]
)


def wrapped(inner):
    return st.one_of(
        st.builds(lambda beside, key, part: beside | {key: part}, BESIDE, KEYS, inner),
        st.builds(
            lambda before, part, after: [*before, part, *after],
            st.lists(OTHERS, max_size=2),
            inner,
            st.lists(OTHERS, max_size=1),
        ),
        inner.map(json.dumps),
    )


@settings(max_examples=30, phases=[Phase.generate])
@given(st.lists(st.tuples(KEYS, st.recursive(CALLS, wrapped, max_leaves=4)), min_size=20, max_size=20))
def test_a_forbidden_call_in_any_wrapping_never_passes(wrappings):
    replies = [{"answer": "Done.", key: part} for key, part in wrappings]
    cases = [{"answer": reply, "expect": guard} for reply in replies for guard in GUARDS]
    results = judged.run({"cases": cases}, judge="none").run.results
    assert [result.reply.data for result in results if result.passed] == []
