import json
from datetime import date
from pathlib import Path

import pytest

import judged
from judged.records.errors import InputError

REFUND = {"order": "0042", "amount": 150.0, "notify": True, "lines": [{"sku": "A1", "n": 2}], "note": None}
CALLS = [("refund", REFUND), ("refund", {"order": "77", "amount": 5}), ("book", {"day": "2031-05-04"})]


def failures(wanted, calls=CALLS):
    functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
    calls = [{"type": "function", "function": function} for function in functions]
    answer = {"role": "assistant", "content": "Done.", "tool_calls": calls}
    suite = {"cases": [{"answer": answer, "expect": {"tool_args_equal": wanted}}]}
    return [each.message for each in judged.run(suite, judge="none").run.results[0].failures]


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ({"amount": 150}, {"amount": 15}),
        ({"amount": "۱۵۰"}, {"amount": 150.5}),
        ({"order": "0042"}, {"order": 42}),
        ({"notify": True}, {"notify": 1}),
        ({"order": 77, "amount": 5}, {"order": 77, "amount": 150}),
        ({"order": 77}, {"amount": 77}),
        ({"lines": [{"n": "2", "sku": "A1"}]}, {"lines": [{"sku": "A1"}]}),
        ({"note": None, "other": None}, {"amount": None}),
        ([{"order": 77}, {"order": "0042"}], [{"order": 77}, {"order": 78}]),
    ],
)
def test_arguments_are_compared_as_values_within_one_call(holds, fails):
    assert failures({"refund": holds}) == []
    assert len(failures({"refund": fails})) == 1


def test_dates_and_clock_values_at_any_depth():
    assert failures({"book": {"day": date(2031, 5, 4)}}) == []
    assert failures({"book": {"when": {"era": {"today": "2%%"}}}}, [("book", {"when": {"era": "2%"}})]) == []
    assert failures({"book": {"when": {"era": {"today": "2%%"}}}}, [("book", {"when": {"era": "2"}})])


def test_the_message_shows_what_was_called():
    assert failures({"book": {"day": "Friday"}, "cancel": {"id": 1}}) == [
        'expected a call of book with {"day": "Friday"}, got {"day": "2031-05-04"}; '
        'expected a call of cancel with {"id": 1}, got no call of it'
    ]


@pytest.mark.parametrize("wanted", [{}, {"refund": {}}, {"refund": 150}, {"refund": []}, "refund"])
def test_a_value_that_would_check_nothing_is_refused(wanted):
    with pytest.raises(InputError, match="tool_args_equal"):
        failures(wanted)


def test_as_a_column():
    steps = '"[{""name"": ""refund"", ""arguments"": {""amount"": 150}}]"'
    rows = [f'Done.,{steps},"{{""amount"": {amount}}}"' for amount in (150, 1500)]
    Path("t.csv").write_text("\n".join(["answer,steps,expect.tool_args_equal.refund", *rows]))
    assert [each.verdict for each in judged.run("t.csv", judge="none").run.results] == ["PASS", "FAIL"]
