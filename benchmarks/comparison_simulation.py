"""How often a comparison's intervals and outcomes are wrong, on simulated systems whose truth is known.

python benchmarks/comparison_simulation.py [--draws 10000]
"""

import argparse

import numpy as np
from scipy import stats

from judged.stats.paired import (
    Differences,
    corrected_level,
    guarded_bounds,
    outcomes,
    sign_flip_test,
    sign_test,
)

SIZES = (10, 30, 100, 500)
MARGIN = 0.05
rng = np.random.default_rng(0)


def claim_shares(fault, difficulty):
    """Like faithfulness: the supported share of 1 to 8 claims, mostly 1, with hard and easy cases."""
    claims = rng.integers(1, 9, difficulty.shape)
    return rng.binomial(claims, 1 - difficulty * fault / 0.2) / claims


def faithfulness(shape, drop):
    difficulty = rng.beta(0.4, 1.6, shape)
    return claim_shares(0.1 + drop, difficulty) - claim_shares(0.1, difficulty)


def mostly_unchanged(shape, drop):
    """A small edit to a prompt: seven answers in ten stay as they were."""
    return (
        np.where(rng.random(shape) < 0.3, relevancy(shape, drop / 0.3), 0)
        if drop >= 0
        else -mostly_unchanged(shape, -drop)
    )


def relevancy(shape, drop):
    """Continuous, and piled up near 1."""
    return rng.beta(3 * (0.85 - drop), 3 * (0.15 + drop), shape) - rng.beta(3 * 0.85, 3 * 0.15, shape)


def pass_or_fail(shape, drop):
    return 1.0 * (rng.random(shape) < 0.85 - drop) - (rng.random(shape) < 0.85)


def rare_collapse(shape, drop):
    """That share of the cases falls from 1 to 0, and nothing else changes."""
    return -1.0 * (rng.random(shape) < drop)


def masked_collapse(shape, drop):
    """Small gains nearly everywhere, paid for by a few cases that fall far."""
    return np.where(rng.random(shape) < 0.05 + drop, -0.95, 0.05)


def groups_of_five(cases):
    return np.arange(cases) // 5


def uneven_groups(cases):
    """A few large groups and many small ones."""
    return (np.linspace(0, 1, cases) ** 3 * cases / 2).astype(int)


SCENARIOS = {
    "faithfulness": (faithfulness, None),
    "relevancy": (relevancy, None),
    "mostly unchanged": (mostly_unchanged, None),
    "pass or fail": (pass_or_fail, None),
    "cases fall from 1 to 0": (rare_collapse, None),
    "gains mask a fall": (masked_collapse, None),
    "groups of five": (faithfulness, groups_of_five),
    "uneven groups": (faithfulness, uneven_groups),
}


def draw(scenario, draws, cases, drop):
    """Differences with a true mean of -drop, and their clusters. Four in five follow their group."""
    differences, grouping = SCENARIOS[scenario]
    own = differences((draws, cases), drop)
    if grouping is None:
        return own, None
    groups = grouping(cases)
    shared = differences((draws, groups.max() + 1), drop)[:, groups]
    return np.where(rng.random(own.shape) < 0.8, shared, own), groups


def t_bounds(differences):
    half = stats.t.ppf(0.975, differences.shape[1] - 1) * stats.sem(differences, axis=1)
    return differences.mean(axis=1) - half, differences.mean(axis=1) + half


def covered(bounds, truth):
    return np.mean((bounds[0] <= truth) & (truth <= bounds[1]))


def share(bounds, *wanted):
    return np.isin(outcomes(*bounds, MARGIN), wanted).mean()


def error_rates(draws):
    print(
        "| scenario | cases | coverage | false better or worse | false no_worse | false no_worse, plain t |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for scenario in SCENARIOS:
        for cases in SIZES:
            equal = Differences.of(*draw(scenario, draws, cases, 0)).bounds()
            differences, groups = draw(scenario, draws, cases, MARGIN)
            dropped = Differences.of(differences, groups).bounds()
            print(
                f"| {scenario} | {cases} | {min(covered(equal, 0), covered(dropped, -MARGIN)):.1%} "
                f"| {share(equal, 'better', 'worse'):.1%} | {share(dropped, 'no_worse', 'better'):.1%} "
                f"| {share(t_bounds(differences), 'no_worse', 'better'):.1%} |"
            )


def hardest_size(draws):
    """Counts are discrete, so the error rate is jagged, and its peak lies between the usual sizes."""
    samples = {cases: Differences.of(rare_collapse((draws, cases), MARGIN)) for cases in range(10, 201)}
    print("\n| cases fall from 1 to 0, every size from 10 to 200 | highest false no_worse | at cases |")
    print("|---|--:|--:|")
    for label, level in [
        ("one interval alone", 0.95),
        ("one metric and the answer rate", corrected_level(2)),
    ]:
        rate, cases = max(
            (share(sample.bounds(level), "no_worse"), cases) for cases, sample in samples.items()
        )
        print(f"| {label} | {rate:.1%} | {cases} |")


def power(draws):
    print("\n| power at 500 cases | true change | outcome | judged | plain t | ratio |")
    print("|---|--:|---|--:|--:|--:|")
    for scenario in ("faithfulness", "relevancy", "mostly unchanged", "pass or fail", "gains mask a fall"):
        for drop, *wanted in [
            (0.05, "worse"),
            (0, "no_worse", "better"),
            (-0.03, "better"),
            (-0.05, "better"),
        ]:
            differences, _ = draw(scenario, draws, 500, drop)
            ours, plain = (
                share(Differences.of(differences).bounds(), *wanted),
                share(t_bounds(differences), *wanted),
            )
            print(
                f"| {scenario} | {-drop:+.2f} | {wanted[0]} | {ours:.1%} | {plain:.1%} | {ours / plain:.2f} |"
            )


def many_intervals(draws):
    print("\n| cases | any false better or worse among 4 metrics × 3 candidates | without the correction |")
    print("|--:|--:|--:|")
    for cases in SIZES:
        samples = [Differences.of(faithfulness((draws, cases), 0)) for _ in range(12)]
        rates = [
            np.isin([outcomes(*sample.bounds(level), MARGIN) for sample in samples], ["better", "worse"])
            .any(axis=0)
            .mean()
            for level in (corrected_level(12), 0.95)
        ]
        print(f"| {cases} | {rates[0]:.1%} | {rates[1]:.1%} |")


def refusing_candidate(draws):
    """B is worse by the margin, and hides it by refusing the tenth of the cases on which it falls most."""
    print("\n| cases | false no_worse when B refuses its worst tenth | without the drop-out rule |")
    print("|--:|--:|--:|")
    for cases in SIZES:
        difficulty = rng.beta(0.4, 1.6, (draws, cases))
        a, b = claim_shares(0.1, difficulty), claim_shares(0.1 + MARGIN, difficulty)
        order = np.argsort(b - a, axis=1)
        a, b = np.take_along_axis(a, order, axis=1), np.take_along_axis(b, order, axis=1)
        refused = np.arange(cases) < cases // 10
        paired = Differences.of((b - a)[:, ~refused])
        guarded = guarded_bounds(paired, Differences.of(np.where(refused, 0, b) - a), 0.95)
        rates = [share(bounds, "no_worse", "better") for bounds in (guarded, paired.bounds())]
        print(f"| {cases} | {rates[0]:.1%} | {rates[1]:.1%} |")


def changed_claims(draws):
    """A wrong answer holds several unsupported claims at once, so claims are not independent."""
    print(
        "\n| cases | wrong answers in A → B | found worse | by fully_supported | by a sign test on claims |"
    )
    print("|--:|---|--:|--:|--:|")
    for cases in (14, 18, 30, 100):
        for rates in [(0.3, 0.3), (0.1, 0.5), (0.3, 0.8)]:
            a, b = (
                (rng.random((draws, cases)) < rate) * rng.integers(1, 6, (draws, cases)) for rate in rates
            )
            ours = np.mean([each.sum() > 0 and sign_flip_test(each) < 0.05 for each in b - a])
            claims = zip(a.sum(axis=1), b.sum(axis=1), strict=True)
            naive = np.mean([new > old and sign_test(old, new) < 0.05 for old, new in claims])
            means = share(Differences.of(1.0 * (b == 0) - (a == 0)).bounds(corrected_level(4)), "worse")
            print(f"| {cases} | {rates[0]:.0%} → {rates[1]:.0%} | {ours:.1%} | {means:.1%} | {naive:.1%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=10_000)
    draws = parser.parse_args().draws
    for table in (error_rates, hardest_size, power, many_intervals, refusing_candidate, changed_claims):
        table(draws)
