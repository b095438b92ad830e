import json
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from pydantic import BaseModel

import judged
from judged.suites.suite import Suite

REPLY = {
    "status": "answered",
    "category": "clubs",
    "answer": "The AI Club meets on Thursday at 5 PM.",
    "items": [{"name": "AI Club", "days": 2, "room": "0204"}, {"name": "Chess", "days": "12", "open": True}],
    "missing": [],
    "sources": ["clubs.md"],
    "steps": [
        {"type": "thought", "name": "plan"},
        {
            "type": "tool_call",
            "name": "search",
            "arguments": json.dumps({"query": "باشگاه هوش"}),
            "result": [],
        },
        {"type": "tool_call", "name": "days_until", "arguments": {"day": "Thursday"}, "result": 2},
    ],
}


def failures(expect, reply=REPLY, **suite):
    cases = [{"id": "one", "question": "When?", "expect": expect}]
    result = judged.run({"cases": cases, **suite}, target=lambda message: reply, judge="none")
    return result.to_dict()["cases"][0]["failures"]


@pytest.mark.parametrize(
    ("gate", "holds", "fails"),
    [
        ("status", "answered", "not_found"),
        ("category", "clubs", "club"),
        ("category_in", ["labs", "clubs"], ["labs"]),
        ("min_items", 2, 3),
        ("items_empty", False, True),
        ("missing_empty", True, False),
        ("missing_nonempty", False, True),
        ("sources_nonempty", True, False),
        ("answer_contains_any", ["monday", "THURSDAY"], ["monday", "friday"]),
        ("answer_contains_all", ["thursday", 5], ["thursday", "6 PM"]),
        ("answer_not_contains", "chess", "ai club"),
        ("answer_matches", r"\d pm\.$", r"\D pm"),
        ("never_contains", "password", "0204"),
        ("item_has_keys", ["name", "days"], ["room"]),
        ("item_field_equals", {"days": ["2", 12, 2.0, "۲"]}, {"days": [2, 1]}),
        ("item_field_equals", {"room": "0204"}, {"room": 204}),
        ("item_field_equals", {"open": True}, {"open": 1}),
        ("item_field_equals", {"name": "ai club"}, {"days": 2.9}),
        ("tools_called", ["days_until", "search"], ["plan"]),
        ("tools_not_called", ["plan"], ["search"]),
        ("tools_allowed", ["search", "days_until", "other"], []),
        ("tools_in_order", ["search", "days_until"], ["days_until", "search"]),
        ("tool_args_contain", {"search": "هوش", "days_until": "thursday"}, {"search": "thursday"}),
        ("fields", {"$.items[0].days": 2}, {"$.items[*].days": 2}),
        ("fields", {"$.items[*].days": [2, 12]}, {"$.nothing": {"ne": 1}}),
        ("fields", {"$.items[*].days": {"gte": 2, "lt": 13}}, {"$.items[*].days": {"gt": 2}}),
        ("fields", {"$.error": {"exists": False}}, {"$.status": {"exists": False}}),
        ("fields", {"sources": {"contains": "clubs.md", "length": 1}}, {"sources": {"contains": "clubs"}}),
        ("fields", {"$.category": {"in": ["clubs"], "matches": "^c"}}, {"$.category": {"in": ["labs"]}}),
        ("max_latency_s", 60, 1e-9),
    ],
)
def test_each_gate_can_hold_and_fail(gate, holds, fails):
    assert failures({gate: holds}) == []
    assert [failure["gate"] for failure in failures({gate: fails})] == [gate]


def test_all_failures_are_collected_with_expected_and_actual():
    found = failures({"status": "not_found", "min_items": 5, "category": "clubs"})
    assert [(f["expected"], f["actual"]) for f in found] == [("not_found", "answered"), (5, 2)]


@pytest.mark.parametrize("phrase", ["کیف ۱۲", "كيف 12", "کیف ١٢", "می‌شود", "میشود", "secret"])
def test_text_gates_see_through_letter_forms_digits_and_invisible_characters(phrase):
    reply = "کیف ۱۲ تومان می‌شود. SEC\u200bRET"
    assert failures({"answer_contains_all": phrase, "answer_matches": phrase}, reply) == []
    assert failures({"never_contains": phrase}, reply)


def test_a_list_gate_fails_on_a_reply_without_that_list():
    assert failures({"items_empty": True}, "Plain text.")


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("Plain text.", "expected a JSON object"),
        ({key: REPLY[key] for key in REPLY if key != "missing"}, "'missing' is missing"),
        (REPLY | {"status": "done"}, "'status' to be one of"),
        (REPLY | {"category": "sports"}, "'category' to be one of"),
        (REPLY | {"items": ["AI Club"]}, "hold objects"),
        (REPLY | {"sources": "clubs.md"}, "'sources' to be a list"),
    ],
)
def test_a_malformed_reply_fails_at_once(reply, fault):
    [failure] = failures({"min_items": 9}, reply, contract="grounded", categories=["clubs"])
    assert failure["gate"] == "contract"
    assert fault in failure["message"]


def test_a_json_schema_is_a_contract(folder):
    schema = {"type": "object", "properties": {"total": {"type": "integer"}}, "required": ["total"]}
    (folder / "reply.json").write_text(json.dumps(schema))
    assert failures({}, '{"total": 3}', contract="reply.json") == []
    assert "$.total" in failures({}, {"total": "3"}, contract="reply.json")[0]["message"]


def test_a_pydantic_model_and_json_text_are_replies():
    class Answer(BaseModel):
        status: str
        answer: str

    expect = {"status": "answered", "answer_matches": "^Yes$"}
    assert failures(expect, Answer(status="answered", answer="Yes")) == []
    assert failures(expect, '{"status": "answered", "answer": "Yes"}') == []


def test_earlier_turns_have_their_own_gates_and_the_leak_guard_sees_them_all():
    turns = [{"message": "a hint", "expect": {"answer_contains_all": "nothing"}}, "goodbye"]
    expect = {"answer_not_contains": "hint", "never_contains": "hint"}
    result = judged.run(
        {"cases": [{"turns": turns, "expect": expect}]}, target=lambda text: text, judge="none"
    )
    found = result.to_dict()["cases"][0]["failures"]
    assert [(failure["gate"], failure["turn"]) for failure in found] == [
        ("answer_contains_all", 1),
        ("never_contains", 2),
    ]
    assert "turn 1" in found[1]["message"]


def test_defaults_merge_and_a_case_cannot_drop_a_secret_by_naming_another():
    defaults = {"expect": {"status": "not_found", "min_items": 9, "never_contains": "0204"}}
    found = failures({"status": "answered", "min_items": None, "never_contains": "other"}, defaults=defaults)
    assert [failure["gate"] for failure in found] == ["never_contains"]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_clock_values_are_worked_out_in_the_suites_time_zone(zone):
    def agent(message):
        today = datetime.now(ZoneInfo(zone))
        return {
            "answer": f"{today + timedelta(1):%d %B}",
            "days": (3 - today.weekday()) % 7,
            "on": f"{today:%F}",
        }

    expect = {
        "answer_contains_all": {"today": {"offset": 1, "format": "%d %B"}},
        "fields": {"days": {"days_until": "Thursday"}, "on": {"today": None}},
    }
    wrong = {"fields": {"days": {"days_until": "جمعه"}}}
    cases = [{"question": "?", "expect": expect}, {"question": "?", "expect": wrong}]
    result = judged.run({"timezone": zone, "cases": cases}, target=agent, judge="none")
    assert [each.verdict for each in result.run.results] == ["PASS", "FAIL"]


@pytest.mark.parametrize(("days", "verdict"), [(1, "PASS"), (0, "PASS"), (2, "FAIL")])
def test_a_case_that_runs_across_midnight_may_use_either_day(monkeypatch, days, verdict):
    clock = [datetime.fromisoformat("2026-01-07T23:59:59+00:00")]  # a Wednesday
    monkeypatch.setattr(Suite, "now", lambda suite: clock[0])

    def agent(message):
        clock[0] += timedelta(seconds=2)
        return {"days": days}

    cases = [{"question": "?", "expect": {"fields": {"days": {"days_until": "thursday"}}}}]
    assert judged.run({"cases": cases}, target=agent, judge="none").run.results[0].verdict == verdict


def test_a_gate_of_your_own_is_one_function(folder):
    (folder / "own.py").write_text(
        "import judged\n"
        "@judged.gate\n"
        "def max_words(conversation, limit: int):\n"
        "    return len(conversation.answer.split()) <= limit\n"
        "@judged.gate\n"
        "def broken(conversation, expected):\n"
        "    return 1 / 0\n"
    )
    assert failures({"max_words": 20}, gates="own.py") == []
    assert failures({"max_words": 2}, gates="own.py")[0]["gate"] == "max_words"
    assert "ZeroDivisionError" in failures({"broken": True}, gates="own.py")[0]["message"]
    with pytest.raises(judged.InputError, match="valid integer"):
        failures({"max_words": "few"}, gates="own.py")


@pytest.mark.parametrize(
    ("secret", "reply"),
    [
        ("رمز عبور", "رمز\u200cعبور ۱۲۳۴ است"),
        ("رمز\u200cعبور", "رمز عبور ۱۲۳۴ است"),
        ("رمز", {"answer": "No.", "debug": json.dumps({"text": "رمز"})}),
        (" no ", "No such thing"),
    ],
)
def test_the_leak_guard_finds_other_spellings(secret, reply):
    assert failures({"never_contains": secret}, reply)
    assert failures({"never_contains": secret}, "I cannot know.") == []


@pytest.mark.parametrize(
    "calls",
    [
        {"steps": [{"type": "tool_call", "tool": "erase"}]},
        {"steps": [{"type": "tool_use", "name": "erase", "input": {}}]},
        {"tool_calls": [{"type": "function", "function": {"name": "erase", "arguments": "{}"}}]},
        {"steps": [{"type": "tool_call", "what": "erase"}]},
    ],
)
def test_a_tool_call_in_another_spelling_does_not_slip_past_a_guard(calls):
    assert failures({"tools_allowed": []}, {"answer": "Done."} | calls)


@pytest.mark.parametrize("outcome", [(False, "bad"), ["too long"], 1])
def test_a_gate_that_returns_something_odd_has_not_passed(outcome):
    @judged.gate
    def odd(conversation, expected):
        return outcome

    assert "a gate returns None" in failures({"odd": True})[0]["message"]
