"""Comparing runs: the advice, the outcomes and the pairing."""

import json
import shutil
from pathlib import Path

import pytest
from comparison_runs import Reader, compare, run, table

import judged
from judged.comparison.making import load_comparison


def outcomes(document):
    return {name: metric["outcome"] for name, metric in document["metrics"].items()}


def test_equal_scores_on_200_cases_ship():
    answers = [1, 1, 1, 0.5] * 50
    document = compare(answers, [f"{each} again" for each in answers], require_no_worse=True)
    assert (document["advice"], document["exit_code"]) == ("ship", 0)
    assert document["gates"]["outcome"] == "none_defined"
    assert outcomes(document) == {"faithfulness": "no_worse", "fully_supported": "no_worse"}
    metric = document["metrics"]["faithfulness"]
    assert metric["reading"] == "No worse, as measured by reader."
    assert (metric["accuracy"], metric["noise"], metric["n"]) == ("It is exact.", "deterministic", 200)


def test_five_equal_scores_prove_nothing_and_the_cases_asked_for_do():
    document = compare([1] * 5, ["1 again"] * 5)
    assert (document["advice"], document["exit_code"]) == ("not_shown", 0)
    assert judged.compare("a", "b", require_no_worse=True).exit_code == 3
    enough = document["metrics"]["faithfulness"]["cases_needed"]
    assert judged.compare(run("c", [1] * enough), run("d", ["1 again"] * enough)).advice == "ship"


def test_a_clear_gain_on_a_small_suite_is_better_and_its_reverse_is_worse():
    document = compare([0.25] * 12, [1] * 12)
    assert outcomes(document) == {"faithfulness": "better", "fully_supported": "better"}
    assert document["metrics"]["faithfulness"]["delta"] == 0.75
    reverse = judged.compare("b", "a")
    assert (reverse.advice, reverse.exit_code) == ("do_not_ship", 0)
    assert "faithfulness and fully_supported are worse" in repr(reverse)


def test_the_margin_decides_between_no_worse_and_worse():
    assert outcomes(compare([0.9] * 400, [0.88] * 400))["faithfulness"] == "no_worse"
    assert outcomes(judged.compare("a", "b", margin=0.01).to_dict())["faithfulness"] == "worse"


def test_padding_hides_false_claims_from_the_mean_but_not_from_the_share():
    document = compare([1, 1, 1, 0.5] * 50, [1, 0.9, 0.9, 0.9] * 50)
    assert outcomes(document) == {"faithfulness": "better", "fully_supported": "worse"}
    assert document["advice"] == "do_not_ship"
    chosen = judged.compare("a", "b", metrics="faithfulness").to_dict()
    assert (chosen["advice"], list(chosen["metrics"])) == ("ship", ["faithfulness"])


@pytest.mark.parametrize(
    ("escape", "reason", "advice"),
    [
        ("decline", "declined to answer", "do_not_ship"),
        ("err", "judge error", "not_shown"),
        ("", "failed its gates", "do_not_ship"),
    ],
)
def test_a_candidate_wins_nothing_by_leaving_the_hard_cases_unscored(escape, reason, advice):
    document = compare([0.9] * 160 + [0.6] * 40, [0.95] * 160 + [escape] * 40)
    metric = document["metrics"]["faithfulness"]
    assert (metric["outcome"], metric["n"], metric["cases_needed"]) == ("inconclusive", 160, None)
    assert metric["low"] < -0.08 and metric["delta"] == pytest.approx(0.05)
    assert metric["dropouts"] == [
        {"missing_in": "candidate", "reason": reason, "count": 40, "counted_as_zero": True}
    ]
    assert document["advice"] == advice


def test_a_refusal_that_the_case_expects_is_not_held_against_the_candidate():
    answerable = [True] * 160 + [False] * 40
    a = run("a", [1] * 200, answerable=answerable)
    b = run("b", [1] * 160 + ["decline"] * 40, answerable=answerable)
    document = judged.compare(a, b, metrics="faithfulness").to_dict()
    assert (document["advice"], document["answer_rate"]["n"]) == ("ship", 160)


def test_a_few_expected_refusals_stand_in_the_way_only_when_one_is_lost():
    answerable = [True] * 195 + [False] * 5
    a = run("a", [1] * 195 + ["I don't know."] * 5, answerable=answerable)
    b = run("b", [1] * 196 + ["I don't know."] * 4, answerable=answerable)
    assert judged.compare(a, a).advice == "ship"
    document = judged.compare(a, b).to_dict()
    assert (document["advice"], document["metrics"]["right_refusals"]["delta"]) == ("not_shown", -0.2)


def test_a_candidate_that_always_refuses_has_no_difference_and_a_worse_answer_rate():
    document = compare([1] * 20, ["decline"] * 20)
    metric = document["metrics"]["faithfulness"]
    assert (metric["outcome"], metric["delta"], metric["n"]) == ("inconclusive", None, 0)
    assert (document["answer_rate"]["outcome"], document["advice"]) == ("worse", "do_not_ship")


def test_repeats_are_averaged_and_show_as_the_judges_noise():
    noisy = Reader(deterministic=False)
    a, b = run("a", ["0.4|0.6"] * 10, noisy, repeats=2), run("b", ["0.8|1"] * 10, noisy, repeats=2)
    metrics = judged.compare(a, b).to_dict()["metrics"]
    assert (metrics["faithfulness"]["n"], metrics["faithfulness"]["noise"]) == (10, "sd 0.14")
    assert metrics["faithfulness"]["delta"] == pytest.approx(0.4)
    assert metrics["fully_supported"]["delta"] == pytest.approx(0.5)
    once = run("once", [1] * 10, noisy, repeats=1)
    assert judged.compare(once, once).to_dict()["metrics"]["faithfulness"]["noise"] == "not measured"


@pytest.mark.parametrize(
    "columns", [{"group": lambda row: f"g{row % 5}"}, {"id": None, "question": lambda row: f"Why {row % 5}?"}]
)
def test_200_cases_in_five_clusters_prove_as_little_as_five(columns):
    document = judged.compare(run("a", [1] * 200, **columns), run("b", [1] * 200, **columns)).to_dict()
    metric = document["metrics"]["faithfulness"]
    assert (metric["outcome"], metric["n"], metric["clusters"]) == ("inconclusive", 200, 5)
    assert "5 clusters" in document["notes"][0]


def test_more_candidates_widen_the_intervals_and_the_worst_speaks_for_all():
    a, same, bad = run("a", [1] * 200), run("same", [1] * 200), run("bad", [1, 0] * 100)
    alone, together = judged.compare(a, same).to_dict(), judged.compare(a, same, bad).to_dict()
    assert [each["advice"] for each in together["candidates"]] == ["ship", "do_not_ship"]
    assert (together["advice"], together["candidate"]["name"]) == ("do_not_ship", "bad")
    assert (
        together["candidates"][0]["metrics"]["faithfulness"]["low"] < alone["metrics"]["faithfulness"]["low"]
    )


@pytest.mark.parametrize("other", [Reader("another"), Reader(version="2"), "none"])
def test_runs_that_were_judged_differently_are_compared_only_on_what_is_computed(other):
    a, b = (
        run(out, [answer] * 200, judge, reference=["1"] * 200)
        for out, answer, judge in [("a", "1", Reader()), ("b", "1 !", other)]
    )
    document = judged.compare(a, b, require_no_worse=True).to_dict()
    assert outcomes(document) == {"token_f1": "no_worse", "contains_reference": "no_worse"}
    assert (document["advice"], document["exit_code"]) == ("not_shown", 3)
    assert "judged rejudge b --judge reader" in document["notes"][0]
    assert judged.compare(a, b, metrics=["token_f1"]).advice == "ship"


def test_a_panel_is_compared_judge_by_judge():
    a, b = (run(out, [1] * 9, [Reader(), Reader("second")]) for out in "ab")
    assert list(judged.compare(a, b, metrics="faithfulness").to_dict()["metrics"]) == [
        "faithfulness",
        "faithfulness@second",
    ]
    (only,) = judged.compare(a, b, metrics="faithfulness@second").to_dict()["metrics"].values()
    assert only["judge"] == "second"


def test_with_no_gate_and_no_score_nothing_is_shown():
    a, b = run("a", ["Yes."] * 200, "none"), run("b", ["No."] * 200, "none")
    result = judged.compare(a, b, require_no_worse=True)
    assert (result.advice, result.exit_code) == ("not_shown", 3)
    assert judged.compare(a, b, require_no_worse=True, metrics="answer_rate").exit_code == 0


def test_a_metric_that_was_asked_for_and_has_no_scores_is_inconclusive():
    document = compare([1] * 200, [1] * 200, metrics="token_f1")
    assert (outcomes(document), document["advice"]) == ({"token_f1": "inconclusive"}, "not_shown")


def test_added_removed_and_edited_cases_are_listed_and_not_paired():
    a = run(
        "a", [1] * 4, id=["kept", "gone", "asked", "keyed"], question=list("abcd"), reference=list("1111")
    )
    b = run("b", [0] * 4, id=["kept", "new", "asked", "keyed"], question=list("abxd"), reference=list("1112"))
    document = judged.compare(a, b).to_dict()
    assert (document["added"], document["removed"]) == (["new"], ["gone"])
    assert (document["edited"], document["paired"]) == (["asked", "keyed"], 1)


def test_other_contexts_do_not_make_another_case():
    a, b = run("a", [1], contexts=[["old"]]), run("b", [0], contexts=[["new"]])
    assert judged.compare(a, b).to_dict()["paired"] == 1


@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"question": lambda row: "كي؟", "contexts": lambda row: [f"Text {row}"]},
        {"question": None, "contexts": lambda row: [f"Text {row}"]},
    ],
    ids=["questions", "one question", "no question"],
)
def test_tables_without_ids_pair_in_any_order_of_rows(columns):
    a = table([row / 20 for row in range(10)], id=None, **columns)
    b = table([row / 20 + 0.5 for row in range(10)], id=None, **columns)[::-1]
    frame = judged.compare(judged.run(a, judge=Reader()), judged.run(b, judge=Reader())).to_pandas()
    assert list(frame["faithfulness_delta"]) == pytest.approx([0.5] * 10)


@pytest.mark.parametrize("columns", [{}, {"id": None}])
def test_a_candidate_with_a_case_left_without_a_verdict_never_ships(columns):
    a, _ = run("a", [1] * 400, **columns), run("b", [1] * 400, **columns)
    log = Path("b/verdicts.jsonl")
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:-1]))
    document = judged.compare(a, "b").to_dict()
    assert (document["advice"], document["exit_code"], document["removed"]) == ("not_shown", 4, [])
    assert document["metrics"]["faithfulness"]["dropouts"][0]["reason"] == "left without a verdict"


def test_the_largest_drops_come_first_and_a_missing_score_is_not_a_number():
    result = judged.compare(run("a", [1, 1, 0.5, 0.9]), run("b", [1, 0.5, 0.9, "decline"]))
    frame = result.to_pandas()
    assert set(frame["id"][:2]) == {"c1", "c3"}
    assert frame.set_index("id")["faithfulness_b"].isna().to_dict() == {f"c{n}": n == 3 for n in range(4)}
    assert list(result.to_pandas("metrics")["metric"]) == ["faithfulness", "fully_supported", "answer_rate"]


@pytest.mark.parametrize(
    ("runs", "options", "message"),
    [
        (["a"], {}, "two runs or more"),
        (["a", "other"], {}, "no case to pair"),
        (["a", "missing"], {}, "neither a run folder"),
        (["a", "a"], {"margin": 5}, "such as 0.05"),
        (["a", "a"], {"margin": float("nan")}, "such as 0.05"),
        (["a", "a"], {"metrics": ["faithfulnes"]}, "did you mean 'faithfulness'"),
        (["a", "a"], {"out": "other"}, "holds a run"),
        (["a", "a"], {"out": "a/run.json"}, "cannot write here"),
        (["a", "a"], {"pairwise": True}, "--judge openai:MODEL"),
        (["a", "a"], {"judge": "openai:gpt-4o-mini"}, "add --pairwise"),
    ],
)
def test_bad_input_says_what_to_do(runs, options, message):
    run("a", [1])
    run("other", [1], id=["elsewhere"])
    with pytest.raises(judged.InputError, match=message):
        judged.compare(*runs, **options)


def test_a_comparison_is_stored_and_can_be_moved_with_its_runs():
    result = judged.compare(run("old/a", [1, 1]), run("old/b", [1, 0]), margin=0.1, out="old/review")
    assert json.loads(Path("old/review/comparison.json").read_text()) == result.to_dict()
    assert {"report.html", "report.md", "junit.xml"} < {path.name for path in result.folder.iterdir()}
    shutil.move("old", "new")
    assert load_comparison(Path("new/review")).deciding.metrics == result.comparison.deciding.metrics


def test_the_command_line_takes_labels_and_prints_text_as_text(cli):
    judged.run(table(["1 fine"]), judge=Reader(), label="before")
    judged.run(table(["0 [bold]\x1b[2J"]), judge=Reader())
    shown = cli("compare", "before", "latest", "--require-no-worse")
    assert shown.returncode == 3
    assert "[bold]\\x1b[2J" in shown.stdout
    document = cli("compare", "before", "latest", "--metric", "faithfulness", "--json").json
    assert (document["advice"], document["metrics"]["faithfulness"]["delta"]) == ("not_shown", -1)
