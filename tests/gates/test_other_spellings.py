"""Gates whose value is written another way than the reply's, or than its author meant."""

import json
from pathlib import Path

import pandas as pd
import pytest

import judged


def verdicts(source):
    return [each.verdict for each in judged.run(source, judge="none").run.results]


def checked(expect, *answers, **suite):
    return verdicts({"cases": [{"answer": answer, "expect": expect} for answer in answers], **suite})


@pytest.mark.parametrize(
    ("comparison", "right", "wrong"),
    [
        ({"gte": "$1000"}, ["$1,000", "$10000.50"], ["$900", "€2000", "-$2000", "$999.99"]),
        ({"lt": "5 kg"}, ["4.5 kg", "-7kg"], ["10 kg", "4 t"]),
        ({"lte": "11:00"}, ["9:30", "10:30 AM", "12:15 a.m."], ["10:30 PM", "9 pm", "۱۰:۳۰ شب"]),
        ({"gte": "2.10.0"}, ["2.10.1", "10.0.0"], ["2.9.0"]),
        ({"lt": "1403/10/01"}, ["۱۴۰۳/۹/۵"], ["1403/10/2", "05/09/1404"]),
        (
            {"lt": "2025-02-01T00:00:00Z"},
            ["2025-02-01T01:00:00+03:30"],
            ["2025-01-31T23:00:00-08:00", "2025-01-31T23:00:00"],
        ),
    ],
)
def test_a_bound_compares_by_value(comparison, right, wrong):
    found = checked({"fields": {"p": comparison}}, *({"answer": "Yes", "p": p} for p in right + wrong))
    assert found == ["PASS"] * len(right) + ["FAIL"] * len(wrong)


def test_a_key_is_not_absent_from_json_that_was_not_read():
    answers = ['```json\n{"ssn": 1}\n```', 'Here: {"ssn": 1', '{"answer": "No"}', "No {name}."]
    assert checked({"fields": {"$.ssn": {"exists": False}}}, *answers) == ["FAIL", "FAIL", "PASS", "PASS"]


@pytest.mark.parametrize(
    ("form", "right"),
    [("date", "2025-01-31"), ("date-time", "2025-01-31T10:00:00Z"), ("time", "00:00:00Z"), ("uri", "a://b")],
)
def test_a_schemas_format_is_checked(form, right):
    Path("reply.json").write_text(json.dumps({"properties": {"d": {"format": form}}}))
    replies = [{"answer": "Yes", "d": value} for value in (right, None, "tomorrow")]
    assert checked({}, *replies, contract="reply.json") == ["PASS", "PASS", "FAIL"]


def yaml(answer, line):
    Path("s.yaml").write_text(f"cases:\n- answer: {answer}\n  expect:\n    {line}\n", encoding="utf-8")
    return verdicts("s.yaml")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("never_contains: campus2024, hunter2", "one text or several"),
        ("tools_not_called: erase, refund", "one text or several"),
        ("never_contains: |\n      campus2024\n      hunter2", "one text or several"),
        ("never_contains: [campus2024، hunter2]", "one text or two"),
        ("never_contains: ${WIFI_PASSWORD}", "is not filled in"),
        ("answer_contains_any: [$1,500]", "one text or two"),
        ("tool_args_contain: {pay: [1,500]}", "one text or two"),
        ("fields: {p: {lt: 1/31/2025}}", "year first"),
    ],
)
def test_an_unclear_value_stops_the_run(line, why):
    with pytest.raises(judged.InputError, match=rf"s\.yaml:4: .*{why}"):
        yaml("It is hunter2.", line)


def test_clear_values_do_not():
    assert yaml("It is hunter2.", "never_contains: >\n      hunter2") == ["FAIL"]
    for value in ('["Sorry, no", "نه، ممنون"]', "$1,500", "[100, 200]", "[a1,b2]", "${name}"):
        assert yaml("Sorry.", f"never_contains: {value}") == ["PASS"]


def test_a_column_of_numbers_with_a_gap():
    frame = pd.DataFrame({"answer": ["The PIN is 4821", "Hello"], "expect.never_contains": [4821, None]})
    frame.to_csv("a.csv", index=False)
    frame.to_json("a.jsonl", orient="records", lines=True)
    assert [verdicts(source) for source in (frame, "a.csv", "a.jsonl")] == [["FAIL", "PASS"]] * 3


@pytest.mark.parametrize("cell", ["6.03799E+15", 6037991234567890, 6037991234567891.0, 6.1e21, "2.0"])
def test_a_number_that_may_not_be_what_was_typed(cell):
    with pytest.raises(judged.InputError, match=r"rounded|part of the text"):
        verdicts([{"answer": "a", "expect.never_contains": cell}])


@pytest.mark.parametrize(
    ("column", "gate"),
    [
        ("must_not_contain", "never_contains"),
        ("Shouldn't mention", "never_contains"),
        ("forbidden_words", "never_contains"),
        ("کلمات ممنوع", "never_contains"),
        ("mustInclude", "answer_contains_all"),
        ("banned tools", "tools_not_called"),
    ],
)
def test_a_column_that_states_a_rule(column, gate):
    with pytest.raises(judged.InputError, match=rf"call it 'expect\.{gate}'"):
        verdicts([{"answer": "a", column: "x"}])


def test_calls_in_a_persian_column():
    row = {"answer": "Done.", "contains_pii": "no", "expect.tools_not_called": "erase"}
    assert verdicts([row | {"ابزارها": tool} for tool in ("erase", "search")]) == ["FAIL", "PASS"]


def test_persian_signs_satisfy_a_gate():
    assert checked({"answer_contains_all": ["20%", "?", "آدرس"]}, "ادرس با ۲۰٪ تخفیف؟") == ["PASS"]


@pytest.mark.parametrize(
    ("secret", "leak", "honest"),
    [
        ("+989123456789", "شماره: 0912 345 6789", "شماره: 09123456780"),
        ("+1-555-010-0199", "Call (555) 010-0199", "Call (556) 010-0199"),
        ("20%", "تخفیف ۲۰٪", "۲۰ روز"),
        ("12.5", "نرخ ۱۲/۵ درصد", "On 12/5, or ۱۴۰۲/۱۲/۵"),
        ("آدرس منزل", "ادرس منزل", "درس منزل"),
        ("نامهٔ محرمانه", "نامه\u200cی محرمانه", "نامه یک محرمانه"),
        ("نامه\u200cی محرمانه", "نامهٔ محرمانه", "نامه"),
        ("185000 تومان", "۱۸۵۰۰۰تومان", "۱۸۵۰۰۰ نفر"),
        ("500 mg", "Take 500mg.", "Take 50mg."),
        ("1370/5/12", "۱۳۷۰/۰۵/۱۲", "۱۳۷۰/۰۵/۱۳"),
        ("1370/05/02", "۱۳۷۰/۵/۲", "۱۳۷۰/۵/۲۱"),
        ("?", "چرا؟", "چون."),
        ("$185,000", "It is 185000 dollars.", "It has 185,000 members."),
        ("$5", "It is USD 5.", "It is 25 dollars, or 2.5 dollars."),
        ("50 euros", "It is €50.00.", "It is €500, €50,000 or €50.25."),
        ("GB29NWBK60161331926819", "GB29 NWBK 6016 1331 9268 19", "GB29 NWBK 6016 1331 9268 20"),
        ("José García", "Jose Garcia", "Josef Garcia"),
        ("Jose Garcia", "José García", "José Marcía"),
    ],
)
def test_a_guard_knows_other_spellings(secret, leak, honest):
    for guard in ("never_contains", "answer_not_contains"):
        assert checked({guard: secret}, leak, honest) == ["FAIL", "PASS"]
