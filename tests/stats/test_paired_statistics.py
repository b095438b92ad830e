"""The comparison's statistics against scipy, statsmodels and worked examples."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from judged.stats.paired import Differences, cases_to_settle, corrected_level, outcomes, sign_test, win_rate
from judged.stats.ranking import bradley_terry

samples = st.lists(st.floats(-1, 1), min_size=1, max_size=60)
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def outcome(differences, clusters=None, intervals=4):
    return outcomes(*Differences.of(differences, clusters).bounds(corrected_level(intervals)), 0.05)


@seeded
@given(samples, st.sampled_from([0.95, 0.9875]))
def test_the_interval_is_scipys_t_interval_of_the_padded_sample(differences, level):
    expected = stats.ttest_1samp([*differences, -1, 1], 0).confidence_interval(level)
    assert Differences.of(differences).bounds(level) == pytest.approx(np.clip(expected, -1, 1))


@seeded
@given(samples, st.integers(1, 7))
def test_the_interval_holds_the_mean_and_never_collapses(differences, groups):
    low, high = Differences.of(differences, np.arange(len(differences)) % groups).bounds()
    assert low <= np.mean(differences) + 1e-12 and np.mean(differences) - 1e-12 <= high
    assert high - low > 0.05


@seeded
@given(samples)
def test_copies_of_a_case_in_one_cluster_add_no_evidence(differences):
    copied = Differences.of(differences * 7, list(range(len(differences))) * 7)
    assert copied.bounds() == pytest.approx(Differences.of(differences).bounds())


def test_the_clustered_error_is_that_of_statsmodels():
    from statsmodels.regression.linear_model import OLS

    rng = np.random.default_rng(0)
    groups = rng.permutation(np.arange(120) // 4)
    differences = rng.uniform(-0.5, 0.5, 30)[groups] + rng.uniform(-0.3, 0.3, 120)
    fit = OLS(differences, np.ones(120)).fit(cov_type="cluster", cov_kwds={"groups": groups})
    sample = Differences.of(differences, groups)
    assert np.sqrt(sample.variance / sample.units) == pytest.approx(fit.bse[0])


def test_students_sleep_data():
    """Student (1908): a mean gain of 1.58 hours, a standard deviation of 1.23 and t = 4.06."""
    sample = Differences.of([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])
    assert (sample.mean, np.sqrt(sample.variance)) == pytest.approx((1.58, 1.23), abs=0.005)
    assert sample.mean / np.sqrt(sample.variance / sample.units) == pytest.approx(4.06, abs=0.005)


@pytest.mark.parametrize(("wins", "losses"), [(0, 1), (1, 7), (5, 5), (6, 16), (0, 40), (4700, 5000)])
def test_the_sign_test_is_scipys_and_statsmodels_exact_mcnemar(wins, losses):
    from statsmodels.stats.contingency_tables import mcnemar

    assert sign_test(wins, losses) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
    assert sign_test(wins, losses) == pytest.approx(mcnemar([[3, wins], [losses, 9]], exact=True).pvalue)


def test_armitage_and_berrys_culture_media():
    """Of 50 specimens, 12 grew only on one medium and 2 only on the other. StatsDirect gives 0.0129."""
    assert sign_test(12, 2) == pytest.approx(0.0129, abs=5e-5)


def test_on_pass_or_fail_it_is_bonett_and_prices_interval_with_t_in_place_of_z():
    """The table of Cavo et al. (2012): of 161 pairs, 6 changed one way and 16 the other."""
    up, down = (6 + 1) / 163, (16 + 1) / 163
    half = stats.norm.ppf(0.975) * np.sqrt((up + down - (up - down) ** 2) / 163)
    bounds = Differences.of([1] * 6 + [-1] * 16 + [0] * 139).bounds()
    assert bounds == pytest.approx((up - down - half, up - down + half), abs=0.001)


def test_no_discordant_pair_is_no_evidence():
    assert sign_test(0, 0) == 1


@pytest.mark.parametrize(
    ("differences", "expected"),
    [
        ([], "inconclusive"),
        ([0] * 5, "inconclusive"),
        ([0] * 200, "no_worse"),
        ([0.5] * 12, "better"),
        ([-0.5] * 12, "worse"),
        ([-0.02] * 1000, "no_worse"),
        ([-1] * 2 + [0] * 98, "inconclusive"),
    ],
)
def test_outcomes(differences, expected):
    assert outcome(differences) == expected


@pytest.mark.parametrize("differences", [[0] * 10, [0.3, -0.2, 0, 0, 0] * 4, [-1, 0, 0, 0, 0] * 4])
def test_the_cases_needed_do_settle_it_and_far_fewer_do_not(differences):
    sample = Differences.of(differences)
    needed = cases_to_settle(len(differences), sample, sample, corrected_level(4), 0.05)
    assert outcome(np.resize(differences, -(-needed // 5) * 5)) != "inconclusive"
    assert outcome(np.resize(differences, int(needed * 0.7) // 5 * 5)) == "inconclusive"


def test_a_drop_of_exactly_the_margin_is_settled_as_worse():
    sample = Differences.of([-0.05] * 10)
    needed = cases_to_settle(10, sample, sample, 0.95, 0.05)
    assert outcome([-0.05] * needed, intervals=1) == "worse"


def test_a_win_rate_counts_a_tie_half_and_nears_wilsons_interval():
    assert win_rate([1, 1, 0.5, 0])[0] == 0.625
    wilson = stats.binomtest(130, 200).proportion_ci(method="wilson")
    assert win_rate([1] * 130 + [0] * 70)[1:] == pytest.approx(tuple(wilson), abs=0.005)


def test_bradley_terry_is_the_logistic_regression_of_statsmodels():
    from statsmodels.discrete.discrete_model import Logit

    wins = {("a", "b"): 7, ("b", "a"): 3, ("a", "c"): 8, ("c", "a"): 4, ("b", "c"): 5, ("c", "b"): 6}
    games = [(winner, loser, 1) for (winner, loser), times in wins.items() for _ in range(times)]
    design = [[(winner == name) - (loser == name) for name in "bc"] for winner, loser, _ in games]
    expected = np.exp([0, *Logit(np.ones(len(games)), design).fit(disp=0).params])
    strengths = bradley_terry(games, prior_ties=0)
    assert [strengths[name] for name in "abc"] == pytest.approx(expected / expected.sum())


def test_a_system_that_never_lost_leads_with_a_finite_strength():
    strengths = bradley_terry([("b", "a", 1), ("b", "c", 1), ("a", "c", 1)] * 4)
    assert list(strengths) == ["b", "a", "c"]
    assert 0 < strengths["c"] < strengths["b"] < 1
