"""Tables through `judged run`."""

import json
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT

import judged

INPUTS = ROOT / "tests/inputs"
SAME_CASES = [
    "datasets_array_repr.csv",
    "deepeval_camel.json",
    "deepeval_pipes.csv",
    "excel_semicolons.csv",
    "expected.jsonl",
    "persian_title_row.xlsx",
    "ragas_list_repr.csv",
]


def verdicts(source, **options):
    cases = judged.run(source, judge="none", **options).to_dict()["cases"]
    return [
        (case["id"], case["verdict"], [failure["gate"] for failure in case["failures"]]) for case in cases
    ]


@pytest.mark.parametrize("name", SAME_CASES)
def test_other_tools_files_give_the_same_cases(name):
    expected = [json.loads(line) for line in (INPUTS / "expected.jsonl").read_text("utf-8").splitlines()]
    cases = judged.run(INPUTS / name, judge="none").to_dict()["cases"]
    assert [{field: case[field] for field in expected[0]} for case in cases] == expected


def test_gates_as_columns_see_the_columns_beside_the_answer():
    Path("a.csv").write_text(
        "id;Answer;Status;Sources;Tools Called;"
        "expect.status;expect.sources_nonempty;expect.tools_called;score\n"
        "good;At 8.;Answered;faq.md;search, clock;answered;yes;search;1\n"
        "refuses;I cannot say.;Not Found;;;not_found;no;;1\n"
        "bad;At 9.;answered;;clock;not_found;TRUE;search;0\n"
        "empty;;answered;;;;;;0\n"
        "Average;;;;;;;;0.5\n"
    )
    assert verdicts("a.csv") == [
        ("good", "PASS", []),
        ("refuses", "PASS", []),
        ("bad", "FAIL", ["status", "sources_nonempty", "tools_called"]),
        ("empty", "FAIL", ["reply"]),
    ]


def test_an_empty_answer_fails_its_case_even_with_no_other_column():
    frame = pd.DataFrame({"answer": ["Yes", None]})
    frame.to_csv("a.csv", index=False)
    frame.to_json("a.jsonl", orient="records", lines=True)
    for source in frame, "a.csv", "a.jsonl", [{"answer": "Yes"}, {"answer": ""}]:
        assert verdicts(source) == [("1", "PASS", []), ("2", "FAIL", ["reply"])]


def test_an_unknown_gate_is_reported_at_its_row():
    Path("a.csv").write_text('answer,expect.statsu\n"two\nlines",\nyes,answered\n')
    with pytest.raises(judged.InputError, match=r"a\.csv:4: .*did you mean 'status'"):
        verdicts("a.csv")


def test_map_and_a_sheet_on_the_command_line(cli):
    with pd.ExcelWriter("log.xlsx") as book:
        for sheet in "May", "June":
            pd.DataFrame({"Query": ["q"], "Bot said": [sheet]}).to_excel(book, sheet_name=sheet)
    done = cli("run", "log.xlsx#June", "--map", "answer=Bot said", "--judge", "none", "--json")
    assert [case["answer"] for case in done.json["cases"]] == ["June"]


def test_a_live_target_takes_its_questions_from_a_table():
    pd.DataFrame({"Customer": ["hello", "bye"], "expect.answer_matches": "HEL+O"}).to_excel("q.xlsx")
    Path("agent.py").write_text("def shout(question): return question.upper()")
    Path("suite.yaml").write_text("target: agent.py:shout\ncases: q.xlsx\ncolumns: {question: Customer}\n")
    assert verdicts(".") == [("1", "PASS", []), ("2", "FAIL", ["answer_matches"])]


def test_recorded_conversations():
    chat = [{"role": role, "content": role} for role in ("system", "user", "assistant", "user")]
    assert verdicts([{"input": chat, "completion": "done", "ideal": ["done"]}]) == [("1", "PASS", [])]


def test_a_row_is_scored_on_what_it_has():
    fact = "The library opens at 9:00."
    rows = [{"question": "When does the library open?", "answer": fact}, {"contexts": fact, "answer": fact}]
    scores = [case["scores"] for case in judged.run(rows).to_dict()["cases"]]
    states = [(each["faithfulness"]["state"], each["relevancy"]["state"]) for each in scores]
    assert states == [("skipped", "scored"), ("scored", "skipped")]


@pytest.mark.parametrize(("ids", "row"), [(["2", ""], 2), (["", "1"], 1)])
def test_a_missing_id_is_not_called_a_repeated_one(ids, row):
    with pytest.raises(judged.InputError, match=f"row {row}: the id is missing"):
        judged.run([{"id": each, "answer": "a"} for each in ids], judge="none")
