import random

import evalica
import numpy as np
import pandas as pd
import pytest
from fixed_judge import FixedJudge
from scipy import stats
from scripted_server import ScriptedServer, grade

import judged
from judged.stats.intervals import mean_interval, rate_interval, wilson
from judged.stats.variance import interval_alpha, repeat_deviation


def rows(count):
    return [{"question": f"q{n}", "answer": f"a{n}", "contexts": ["c"]} for n in range(count)]


def test_the_variance_parts_match_the_planted_ones():
    noise = random.Random(0)
    cases = [{"question": f"{noise.gauss(0.5, 0.1)}"} for _ in range(300)]
    judge = FixedJudge(lambda sample, repeat: min(1, max(0, noise.gauss(float(sample.answer), 0.04))))
    result = judged.run(
        {"cases": cases},
        target=lambda text: str(noise.gauss(float(text), 0.06)),
        judge=judge,
        trials=3,
        repeats=3,
    )
    measured = result.summary.metrics[1].noise
    assert measured.split.case == pytest.approx(0.1**2, rel=0.2)
    assert measured.split.target == pytest.approx(0.06**2, rel=0.15)
    assert measured.split.judge == pytest.approx(0.04**2, rel=0.1)
    assert measured.deviation.low < 0.04 < measured.deviation.high


def test_a_served_judge_that_flips_claims_is_measured_as_such():
    flips = random.Random(0)
    table = [
        {"question": f"q{n}", "answer": f"It costs {n}. It is red.", "contexts": ["Text."]}
        for n in range(150)
    ]

    def noisy(request):
        return grade(request, lambda claim: "unsupported" if flips.random() < 0.2 else "supported")

    with ScriptedServer(noisy) as server:
        result = judged.run(table, judge="openai:m", base_url=server.url, repeats=3)
    faithfulness, relevancy = (metric.noise for metric in result.summary.metrics)
    assert len(server.requests) == 450
    assert faithfulness.split.judge == pytest.approx(0.2 * 0.8 / 2, rel=0.25)
    assert faithfulness.claim_flips.value == pytest.approx(1 - 0.8**3 - 0.2**3, abs=0.1)
    assert abs(faithfulness.alpha) < 0.2
    assert faithfulness.split.target is None
    assert relevancy.deviation.value == 0 < relevancy.deviation.high


@pytest.mark.parametrize(("count", "repeated"), [(4, 4), (50, 10), (200, 20)])
def test_by_default_a_seeded_sample_is_judged_twice(count, repeated):
    def twice(**options):
        cases = judged.run(rows(count), judge=FixedJudge(), **options).to_dict()["cases"]
        return [case["id"] for case in cases if len(case["scores"]["relevancy"]["repeats"]) == 2]

    assert len(twice()) == repeated
    assert twice() == twice()
    assert (twice() == twice(seed=1)) == (count == repeated)


def test_what_was_not_measured_is_not_zero():
    result = judged.run(rows(3), judge=FixedJudge(), repeats=1)
    assert result.summary.metrics[0].noise.deviation is None
    assert "Noise between repeats  faithfulness: not measured" in repr(result)
    assert "Where the variance comes from" not in repr(result)


def test_the_least_stable_cases_come_first():
    judge = FixedJudge(lambda sample, repeat: repeat * {"a1": 0.2, "a2": 0.9}.get(sample.answer, 0))
    unstable = judged.run(rows(4), judge=judge).summary.metrics[0].noise.unstable
    assert [(each.case, each.values) for each in unstable] == [("3", (0, 0.9)), ("2", (0, 0.2))]


def test_a_panel_keeps_its_scores_apart_and_shows_their_agreement():
    document = judged.run(rows(3), judge=[FixedJudge(1, "kind"), FixedJudge(0.25, "harsh")]).to_dict()
    case = document["cases"][0]
    assert case["scores"]["relevancy"]["value"] == 1
    assert case["judges"]["harsh"]["relevancy"]["value"] == 0.25
    assert [pair["mean_gap"] for pair in document["summary"]["agreement"]] == [0.75, 0.75]


def test_rejudge_makes_a_new_run_with_the_same_verdicts(cli):
    old = judged.run([*rows(2), {"question": "?", "answer": ""}], judge=FixedJudge(0))
    with ScriptedServer() as server:
        done = cli("rejudge", "latest", "--judge", "openai:m", "--base-url", server.url, "--json")
    assert done.returncode == 1
    assert [case["scores"]["faithfulness"]["value"] for case in done.json["cases"]] == [1, 1, None]
    assert judged.load("latest").run.results == judged.load(old.folder).run.results
    assert judged.load(old.run.info.id).summary.metrics[0].mean.value == 0


def test_alpha_agrees_with_evalica():
    scores = np.random.default_rng(0).integers(0, 3, (3, 40)) / 4 + np.arange(40) % 2 / 2
    scores[2, :15] = np.nan
    expected = evalica.alpha(pd.DataFrame(scores), distance="interval").alpha
    assert interval_alpha([unit[~np.isnan(unit)].tolist() for unit in scores.T]) == pytest.approx(expected)


@pytest.mark.parametrize(("successes", "n"), [(0, 5), (4, 5), (10, 10), (81, 263)])
def test_wilson_agrees_with_scipy(successes, n):
    interval = wilson(successes, n)
    assert (interval.low, interval.high) == pytest.approx(
        stats.binomtest(successes, n).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize("n", [5, 30, 100])
@pytest.mark.parametrize("faulty", [0.03, 0.1, 0.5])
def test_the_interval_of_a_mean_holds_on_skewed_scores(n, faulty):
    draws = np.random.default_rng(0).random((600, n)) > faulty
    intervals = [mean_interval(draw.astype(float).tolist()) for draw in draws]
    assert np.mean([each.low <= 1 - faulty <= each.high for each in intervals]) >= 0.93


def test_a_group_counts_as_one_observation():
    values = [0.2, 0.9, 0.5, 1.0]
    once, copied = mean_interval(values), mean_interval(values * 50, [0, 1, 2, 3] * 50)
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high))


@pytest.mark.parametrize("n", [10, 100])
def test_the_interval_of_a_judges_deviation_holds_when_few_answers_flip(n):
    draws = np.random.default_rng(0).random((600, n, 2)) < 0.08
    intervals = [repeat_deviation(draw.astype(float).tolist()) for draw in draws]
    assert np.mean([each.low <= (0.08 * 0.92) ** 0.5 <= each.high for each in intervals]) >= 0.92


@pytest.mark.parametrize(("groups", "size"), [(3, 1), (10, 1), (50, 1), (8, 5)])
@pytest.mark.parametrize(("a", "b"), [(8, 2), (1, 1), (0.9, 0.1)])
def test_the_interval_of_a_rate_over_trials_covers_it(groups, size, a, b):
    random = np.random.default_rng(0)
    draws = random.binomial(5, random.beta(a, b, (500, groups)).repeat(size, axis=1)) / 5
    intervals = [rate_interval(draw.tolist(), np.arange(groups).repeat(size).tolist()) for draw in draws]
    assert np.mean([each.low <= a / (a + b) <= each.high for each in intervals]) >= 0.93
