"""No row is dropped in silence."""

from pathlib import Path

import pytest

import judged
from judged.records.errors import InputError


def test_titles_repeated_headers_and_totals_are_noted_in_the_stored_run():
    rows = ["Week 3", "question,answer,score", "a?,A,1", "question,answer,score", "b?,B,1", "Total,,2"]
    Path("t.csv").write_text("\n".join(rows))
    judged.run("t.csv", judge="none", out="run")
    notes = [
        "skipped 1 row above the header: t.csv:1",
        "skipped 1 row repeating the header: t.csv:4",
        "skipped 1 row of totals: t.csv:6",
    ]
    assert judged.load("run").to_dict()["summary"]["notes"] == notes
    assert "skipped 1 row of totals" in Path("run/report.md").read_text(encoding="utf-8")


def answered(table, **case):
    Path("t.csv").write_text(table)
    suite = {"target": {"recorded": "t.csv"}, "cases": [{"question": "a?", **case}]}
    return judged.run(suite, judge="none")


def test_answers_to_no_case_are_noted():
    notes = answered("question,answer\nb?,B\na?,A\nc?,C").to_dict()["summary"]["notes"]
    assert notes == ["skipped 2 rows matching no case: t.csv:2; t.csv:4"]


def test_a_gate_among_the_answers_is_not_ignored():
    table = "question,answer,expect.never_contains\na?,hunter2,hunter2"
    with pytest.raises(InputError, match=r"t\.csv:2: .* 'never_contains' would not be checked"):
        answered(table)
    assert answered(table, expect={"never_contains": "hunter2"}).exit_code == 1
