"""A suite's runs over time."""

from pathlib import Path

import pytest
from comparison_runs import Reader, run

import judged

SUITE = {
    "name": "desk",
    "cases": [{"id": name, "question": name, "expect": {"answer_contains_any": ["ok"]}} for name in "abc"],
}


def run_desk(flaky="", failing="", **options):
    stumbles = set(flaky)

    def target(message):
        stumbled = message in stumbles
        stumbles.discard(message)
        return "0 no" if stumbled or message in failing else "0.5 ok"

    return judged.run(SUITE, target=target, judge=Reader(), **options)


def test_runs_are_listed_in_order_with_the_flakiest_cases(cli):
    first = run_desk(flaky="ab", label="monday")
    run_desk(flaky="b", failing="c", out="elsewhere")
    judged.rejudge(first, judge=Reader("second"))
    run("other", [1])
    document = cli("history", "desk", "--json").json
    assert [(r["label"], r["flaky"], r["fail"]) for r in document["runs"][:2]] == [
        ("monday", 2, 0),
        (None, 1, 1),
    ]
    assert document["runs"][1]["pass_rate"] == pytest.approx(2 / 3)
    assert document["runs"][2]["rejudged_from"] == first.run.info.id
    assert [(c["id"], c["flaky"], c["runs"]) for c in document["flaky_cases"]] == [("b", 2, 2), ("a", 1, 2)]
    shown = cli("history").stdout
    assert "b: 2 of 2 runs, on answer_contains_any" in shown and "67%, 1 FAIL, 1 FLAKY" in shown
    assert "no gates" in shown
    frame = judged.history("desk", limit=2).to_pandas()
    assert list(frame["faithfulness (reader)"].isna()) == [False, True]


def test_a_suite_is_found_by_its_path_too():
    Path("answers.csv").write_text("question,answer\nWhy?,1\n")
    judged.run("answers.csv", judge=Reader())
    assert len(judged.history(Path("answers.csv").resolve()).to_dict()["runs"]) == 1
    with pytest.raises(judged.InputError, match="did you mean 'answers'"):
        judged.history("answer")


def test_a_damaged_run_does_not_hide_the_others():
    run_desk(out="damaged")
    run_desk()
    Path("damaged/verdicts.jsonl").write_text("not json\n")
    document = judged.history().to_dict()
    assert len(document["runs"]) == 1 and "damaged" in document["unreadable"][0]


def test_a_partial_run_shows_its_size():
    run_desk()
    run_desk(ids=["a"])
    assert [each["cases"] for each in judged.history().to_dict()["runs"]] == [3, 1]
    assert " cases " in repr(judged.history())


def test_tables_in_memory_are_told_apart_by_their_questions():
    run("a", [1])
    run("other", [1], question=["Another?"])
    run("b", [0])
    found = judged.history("table").suites
    assert [[each.folder.name for each in suite.runs] for suite in found] == [["other"], ["a", "b"]]
    assert judged.history(found[0].suite).suites == found[:1]


def test_no_runs_yet():
    assert "no run yet" in repr(judged.history())
