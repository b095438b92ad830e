"""`judged calibrate`, against scikit-learn and ppi-python."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from playwright.sync_api import expect
from rated_runs import fill_in, qualities, scored_run, truthfully
from scipy.stats import spearmanr
from sklearn import metrics

import judged
from judged.stats import classification
from judged.stats.ppi import corrected_mean

N = 150
QUALITY, SCORES = qualities(N, 1)
BETTER, BETTER_SCORES = qualities(N, 2, shift=1)
PEOPLE = (QUALITY - 1) / 4


def some(labels, chosen):
    return [label.item() if pick else None for label, pick in zip(labels, chosen, strict=True)]


def at_random(size):
    return np.random.default_rng(5).permutation(N) < size


def only(result):
    [found] = result.calibration.judges
    return found


def test_a_full_column_agrees_with_scikit_learn(cli):
    truth, safety = QUALITY > 2, np.round(SCORES**3, 1)
    run = scored_run("a", QUALITY, SCORES, 1 - safety, faithful=["yes" if each else "no" for each in truth])
    [found] = cli("calibrate", run, "--label", "Faithful", "--json").json["judges"]
    assert (found["metric"], found["score"], found["yes"]) == ("faithfulness", "1 - risk", truth.sum())
    said = safety >= 0.5
    for interval, expected in [
        (found["accuracy"]["balanced_accuracy"], metrics.balanced_accuracy_score(truth, said)),
        (found["accuracy"]["kappa"], metrics.cohen_kappa_score(truth, said)),
        (found["accuracy"]["sensitivity"], metrics.recall_score(truth, said)),
        (found["accuracy"]["specificity"], metrics.recall_score(~truth, ~said)),
        (found["auroc"], metrics.roc_auc_score(truth, safety)),
        (found["correlation"], spearmanr(truth, safety).statistic),
        (found["mean"]["corrected"], truth.mean()),
    ]:
        assert interval["value"] == pytest.approx(expected)
        assert interval["low"] < interval["value"] <= interval["high"] < interval["low"] + 0.3
    false_yes, true_yes, _ = metrics.roc_curve(truth, safety)
    best = metrics.balanced_accuracy_score(truth, safety >= found["best_threshold"])
    assert best == pytest.approx((1 + max(true_yes - false_yes)) / 2)
    assert sum(each["people"]["n"] for each in found["reliability"]) == N
    worst = found["disagreements"][0]
    assert abs(worst["score"] - worst["people"]) == pytest.approx(max(abs(safety - truth)))


def test_the_corrected_mean_agrees_with_ppi_python():
    from ppi_py import ppi_mean_pointestimate

    known = at_random(50)
    run = scored_run("a", QUALITY, SCORES, relevant=some(QUALITY, known))
    mean = only(judged.calibrate(run, label="relevant", random=True)).mean
    expected = ppi_mean_pointestimate(PEOPLE[known], SCORES[known], SCORES[~known])
    assert mean.corrected.value == pytest.approx(expected.item())
    assert mean.corrected.low < PEOPLE.mean() < mean.corrected.high < mean.raw == pytest.approx(SCORES.mean())
    assert mean.corrected.high - mean.corrected.low < mean.labels_alone.high - mean.labels_alone.low


@pytest.mark.parametrize(
    ("chosen", "random", "reason"),
    [
        (at_random(50), False, "add --random"),
        (at_random(20), True, "needs 30"),
        (np.median(SCORES) > SCORES, True, "do not look randomly chosen"),
    ],
)
def test_no_correction_without_enough_random_labels(chosen, random, reason):
    run = scored_run("a", QUALITY, SCORES, relevant=some(QUALITY, chosen))
    result = judged.calibrate(run, label="relevant", random=random, scale="1-5")
    assert only(result).mean.corrected is None
    assert reason in only(result).mean.note
    assert only(result).correlation.value > 0.5
    assert "no corrected figure" in repr(result)


def test_a_nearly_full_column_allows_for_whatever_is_missing():
    missing = np.argsort(PEOPLE, kind="stable")[:14]
    run = scored_run("a", QUALITY, SCORES, relevant=some(QUALITY, ~np.isin(range(N), missing)))
    mean = only(judged.calibrate(run, label="relevant", scale="1-5")).mean
    assert mean.corrected.low < PEOPLE.mean() - 0.03
    assert "14 cases that people skipped" in mean.note


def test_an_unfinished_page_is_random_but_picked_items_are_not():
    made = judged.rate(scored_run("a", QUALITY, SCORES), sample=100, criteria="relevancy")
    judged.ratings(fill_in(made.page, "ann", only=[*range(1, 41), 90, 95]))
    mean = only(judged.calibrate("a")).mean
    assert mean.labelled == 40
    assert mean.corrected.low < PEOPLE.mean() < mean.corrected.high

    assert "run `judged calibrate` again" in repr(judged.ratings(fill_in(made.page, "ann")))
    shutil.rmtree("a/ratings")
    judged.ratings(fill_in(made.page, "ann", lambda item: truthfully(item) if truthfully(item) > 2 else ""))
    mean = only(judged.calibrate("a")).mean
    assert mean.corrected is None
    assert "skipped so many" in mean.note


def test_two_pages_are_pooled_and_people_stand_beside_the_judge():
    run = scored_run("a", QUALITY, SCORES)
    pages = [judged.rate(run, sample=20, seed=seed, criteria="relevancy") for seed in (1, 2)]
    for made in pages:
        judged.ratings(fill_in(made.page, "ann"), fill_in(made.page, "bob"))
    found = only(judged.calibrate(run))
    assert found.n == found.mean.labelled == len({item.case for made in pages for item in made.key.items})
    assert found.mean.corrected
    assert found.people.alpha.value == found.people_accuracy.kappa.value == 1


def test_a_comparison_is_corrected_and_every_report_shows_it(page):
    runs = scored_run("old", QUALITY, SCORES), scored_run("new", BETTER, BETTER_SCORES)
    comparison = judged.compare(*runs, out="both")
    kept = [Path("old/verdicts.jsonl"), Path("both/comparison.json")]
    before = [file.read_bytes() for file in kept]
    judged.ratings(fill_in(judged.rate(comparison, mode="scale").page, "ann"))
    assert "ann" in Path("both/report.md").read_text()

    [found] = judged.calibrate("new", metrics="faithfulness").calibration.differences
    difference = found.difference
    assert (found.a, found.b, difference.labelled) == ("old", "new", 50)
    assert difference.raw == pytest.approx((BETTER_SCORES - SCORES).mean())
    assert 0 < difference.corrected.low < (BETTER - QUALITY).mean() / 4 < difference.corrected.high
    for folder in ("old", "new", "both"):
        assert f"{difference.corrected.value:+.2f}" in Path(folder, "report.md").read_text()
        page.goto(Path(folder, "report.html").resolve().as_uri())
        expect(page.get_by_role("img", name="Reliability plot")).to_have_count(2 if folder == "both" else 1)
        expect(page.get_by_role("heading", name="People's ratings")).to_be_visible()
    assert before == [file.read_bytes() for file in kept]


@pytest.mark.parametrize("order", [1, -1])
def test_choices_correct_the_win_rate(order):
    runs = scored_run("old", QUALITY, SCORES), scored_run("new", BETTER, BETTER_SCORES)
    judged.ratings(fill_in(judged.rate(*runs).page, "ann"))
    found = only(judged.calibrate(*runs[::order], metrics="relevancy"))
    assert (found.against, found.run) == runs[::order]
    assert found.mean.corrected.low < (1 + order * np.sign(BETTER - QUALITY).mean()) / 2
    assert found.mean.corrected.high > (1 + order * np.sign(BETTER - QUALITY).mean()) / 2
    assert found.accuracy.balanced_accuracy.value > 0.85


@pytest.mark.parametrize(
    ("name", "metric", "fault"),
    [
        ("unfaithful", "faithfulness", True),
        ("Hallucinated (yes/no)", "faithfulness", True),
        ("isNotGrounded", "faithfulness", True),
        ("irrelevant", "relevancy", True),
        ("نامرتبط", "relevancy", True),
        ("بی‌ربط", "relevancy", True),
        ("دارای توهم", "faithfulness", True),
        ("no_hallucination", "faithfulness", False),
        ("hallucination-free", "faithfulness", False),
        ("بدون توهم", "faithfulness", False),
        ("run_faithful", "faithfulness", False),
    ],
)
def test_a_label_named_after_a_fault_is_inverted(name, metric, fault):
    run = scored_run("a", [1, 2, 4, 5], [0.1, 0.2, 0.8, 0.9], **{name: [fault] * 2 + [not fault] * 2})
    result = judged.calibrate(run, label=name)
    assert (only(result).metric, only(result).auroc.value) == (metric, 1)
    assert ["read as inverted" in note for note in result.calibration.notes] == [True] * fault


def test_a_backward_label_is_noticed_and_can_be_inverted(cli):
    columns = {"flag": [1, 1, 0, 0], "hallucination": ["fail", "fail", "pass", "pass"]}
    run = scored_run("a", [1, 2, 4, 5], [0.1, 0.2, 0.8, 0.9], **columns)
    note = judged.calibrate(run, label="flag").calibration.notes[0]
    assert "'flag' may be the wrong way round. If it is, add --invert flag" in note
    done = cli("calibrate", run, "--label", "flag", "--invert", "flag", "--json")
    assert [each["auroc"]["value"] for each in done.json["judges"]] == [1, 1]
    assert only(judged.calibrate(run, label="hallucination")).auroc.value == 1
    with pytest.raises(judged.InputError, match="did you mean 'flag'"):
        judged.calibrate(run, label="flag", invert="flags")


def test_a_fault_is_inverted_in_a_table_and_on_a_page_of_yes_or_no():
    run = scored_run("a", [1, 2, 4, 5], [0.1, 0.2, 0.8, 0.9])
    rows = [{"item": f"case{i}", "criterion": "unfaithful", "rating": i < 2} for i in range(4)]
    Path("labels.json").write_text(json.dumps(rows))
    assert only(judged.calibrate(run, ratings="labels.json")).auroc.value == 1
    page = judged.rate(run, points=2, criteria=["hallucinated"]).page
    judged.ratings(fill_in(page, "ann", lambda item: 1 + (truthfully(item) < 3)))
    assert only(judged.calibrate(run)).auroc.value == 1
    assert only(judged.calibrate(run, invert="hallucinated")).auroc.value == 0


def test_a_run_keeps_its_own_calibration_when_its_partner_is_calibrated():
    runs = (
        scored_run("old", QUALITY, SCORES),
        scored_run("new", BETTER, BETTER_SCORES, relevant=BETTER.tolist()),
    )
    judged.calibrate("new", label="relevant")
    made = judged.rate(*runs)
    judged.ratings(fill_in(made.page, "ann"))
    for _ in range(2):
        judged.calibrate("old", metrics="relevancy")
    report = Path("new/report.md").read_text()
    assert (report.count("150 answers labelled for"), report.count("50 choices for")) == (1, 1)
    judged.ratings(fill_in(made.page, "bob"))
    report = Path("new/report.md").read_text()
    assert (report.count("150 answers labelled for"), report.count("choices for")) == (1, 0)


def test_a_mean_that_was_moved_onto_0_to_1_says_so():
    run = scored_run("a", [1, 2, 4, 5], [0.1, 0.2, 0.8, 0.9], relevant=[1, 3, 5, 5])
    said = " ".join(repr(judged.calibrate(run, label="relevant")).split())
    assert (
        "moved onto 0 to 1, like the scores: 1 is 0 and 5 is 1. On their own scale the mean is 3.50" in said
    )


def test_what_does_not_apply_has_no_label_and_does_not_end_the_random_sample():
    made = judged.rate(scored_run("a", QUALITY, SCORES), sample=100, criteria="relevancy")
    rated = fill_in(
        made.page, "ann", lambda item: "does not apply" if truthfully(item) == 2 else truthfully(item)
    )
    summary = judged.ratings(rated).summary
    waived = summary.criteria["relevancy"].inapplicable
    assert waived > 10 and summary.raters[0].ratings == 100
    result = judged.calibrate("a")
    mean = only(result).mean
    assert mean.labelled == summary.criteria["relevancy"].means["a"].n == 100 - waived
    assert mean.corrected.low < PEOPLE.mean() < mean.corrected.high
    assert f"does not apply to {waived} cases" in " ".join(result.calibration.notes)


def test_a_bias_for_long_answers_is_found():
    run = scored_run("a", QUALITY, 0.7 * PEOPLE + 0.05 * (np.arange(N) % 7), relevant=QUALITY.tolist())
    result = judged.calibrate(run, label="relevant")
    short, _, long = only(result).lengths
    assert short.gap.high < long.gap.low
    assert "favours longer answers" in repr(result)


def test_one_class_and_unscored_answers_are_said_in_words():
    run = scored_run("a", [5] * 4, [1, 1, 0.5, None], faithful=[True] * 4)
    result = judged.calibrate(run, label="faithful")
    assert (only(result).n, only(result).accuracy, only(result).auroc) == (3, None, None)
    assert "for want of a score: 1 case" in result.calibration.notes[0]
    json.dumps(result.to_dict(), allow_nan=False)


def test_a_plain_table_labels_a_run_by_case_id():
    rows = [
        {"item": f"case{i}", "rater": who, "rating": each} for i, each in enumerate(QUALITY) for who in "ab"
    ]
    Path("labels.json").write_text(json.dumps(rows, default=int))
    found = only(
        judged.calibrate(scored_run("a", QUALITY, SCORES), ratings="labels.json", metrics="relevancy")
    )
    assert (found.mean.corrected.value, found.people.n) == (pytest.approx(PEOPLE.mean()), N)


def test_ratings_made_before_judging_serve_the_real_judge():
    rows = [
        {
            "question": "When does the ferry leave?",
            "contexts": ["The ferry leaves at noon."],
            "answer": answer,
        }
        for answer in ("The ferry leaves at noon.", "The ferry was sold to a circus in 1990.")
    ]
    run = judged.run(rows, judge="none")
    made = judged.rate(run, criteria="faithfulness", points=2)
    judged.ratings(fill_in(made.page, "ann", lambda item: 1 + ("noon" in item["answers"][0]["text"])))
    with pytest.raises(judged.InputError, match="no judge to calibrate"):
        judged.calibrate(run)
    found = only(judged.calibrate(judged.rejudge(run, judge="local", metrics=["faithfulness"])))
    assert (found.score, found.auroc.value, found.mean.corrected.value) == ("1 - risk", 1, 0.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, r"has no ratings.*--label \(it has faithful, topic\)"),
        ({"label": "faithfull"}, "did you mean 'faithful'"),
        ({"label": "topic"}, "case 'case0', column 'topic': 'boats' is not a rating"),
        ({"label": "faithful", "metrics": "relevance"}, "did you mean 'relevancy'"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(judged.InputError, match=message):
        judged.calibrate(scored_run("a", [1, 5], faithful=[0, 1], topic=["boats"] * 2), **options)


def test_what_format_1_stored_still_opens():
    stored = ROOT / "tests/inputs/rated_format_1"
    run = scored_run("a", [1, 5, 2, 4], [0.2, 0.9, 0.6, 0.7])
    shutil.copytree(stored, run, dirs_exist_ok=True)
    assert "balanced accuracy 0.75" in judged.report(run).with_suffix(".md").read_text()
    assert only(judged.calibrate(run)).auroc.value == 1
    assert judged.ratings("a/ann.csv").summary.criteria["relevancy"].means["a"].value == 3


@pytest.mark.parametrize("faults", [0.03, 0.06, 0.15])
def test_the_corrected_interval_covers_when_faults_are_rare(faults):
    random = np.random.default_rng(0)
    people = (np.arange(300) >= 300 * faults).astype(float)
    scores = np.clip(0.6 + 0.3 * people + random.normal(0, 0.15, 300), 0, 1)
    means = [
        corrected_mean(scores, np.where(random.permutation(300) < 50, people, np.nan)).mean
        for _ in range(300)
    ]
    assert np.mean([mean.low <= people.mean() <= mean.high for mean in means]) >= 0.93


def test_copies_in_one_group_add_no_certainty():
    truth, said = QUALITY > 3, SCORES > 0.7
    copies = np.repeat(truth, 5), np.repeat(said, 5), np.repeat(range(N), 5).tolist()
    for measure in (classification.auroc, lambda *data: classification.accuracy(*data).kappa):
        once, copied = measure(truth, said), measure(*copies)
        assert copied.high - copied.low > 0.8 * (once.high - once.low)


def test_a_threshold_fitted_to_noise_gains_nothing_out_of_sample():
    random = np.random.default_rng(0)
    samples = [(np.arange(40) < 20, random.random(40)) for _ in range(60)]
    held_out = [classification.cross_validated(*sample).balanced_accuracy.value for sample in samples]
    assert np.mean(held_out) == pytest.approx(0.5, abs=0.03)
