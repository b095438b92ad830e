"""How often a comparison through the local judge is wrong, on systems whose drop people have labelled.

python benchmarks/comparison_ragtruth.py DATA [--draws 10000]

RAGTruth QA (Niu et al. 2024) holds up to six models' answers to each question, each labelled faithful or not
by its annotators. A system is a rule for picking among them. A picks a faithful answer for 85% of the
questions and B for fewer, so the true drop in the share of faithful answers is known. Each case draws a
question anew.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from ragtruth_run import ragtruth_run

from judged.stats.paired import Differences, corrected_level, outcomes
from judged.summary.case_scores import case_scores

BASELINE = 0.85
MARGIN = 0.05
LEVEL = corrected_level(4)
"""As in a comparison without references: faithfulness, fully_supported, relevancy and the answer rate."""
OUTCOMES = ("better", "no_worse", "inconclusive", "worse")
rng = np.random.default_rng(0)


def questions(run):
    """For each question that has both kinds, the scores of its unfaithful and of its faithful answers."""
    scores = case_scores(run, "local", "faithfulness")
    found = defaultdict(lambda: ([], []))
    for case in (result.case for result in run.results):
        # Refusals belong to the answer rate, and have no faithfulness to compare.
        if (value := scores[case.id].value) is not None:
            found[case.group][case.metadata["faithful"]].append(value)
    return [kinds for kinds in found.values() if all(kinds)]


def answers(pool, asked, faithful_share):
    """One system's labels and scores on the questions asked."""
    counts = np.array([[len(values) for values in kinds] for kinds in pool])
    values = np.array([[np.resize(values, counts.max()) for values in kinds] for kinds in pool])
    faithful = (rng.random(asked.shape) < faithful_share).astype(int)
    return faithful, values[asked, faithful, rng.integers(counts[asked, faithful])]


def wrong(found, drop):
    """An outcome is wrong when it says what the labels deny. Inconclusive says nothing."""
    denied = ["better", "worse"] if drop == 0 else ["better", "no_worse"] if drop >= MARGIN else ["better"]
    return np.isin(found, denied)


def report(pool, draws):
    answered = sum(len(values) for kinds in pool for values in kinds)
    print(f"{len(pool)} questions, {answered} answers, {draws:,} pairs of systems a row\n")
    print("| true drop | cases | measured by | mean drop | " + " | ".join(OUTCOMES) + " | wrong |")
    print("|--:|--:|---|--:|--:|--:|--:|--:|--:|")
    for drop in (0, 0.05, 0.1, 0.2, 0.4):
        for cases in (30, 100, 500):
            asked = rng.integers(len(pool), size=(draws, cases))
            (label_a, a), (label_b, b) = (
                answers(pool, asked, share) for share in (BASELINE, BASELINE - drop)
            )
            samples = {
                "people's labels": Differences.of(label_b - label_a),
                "faithfulness": Differences.of(b - a),
                "fully_supported": Differences.of(1.0 * (b == 1) - (a == 1)),
            }
            found = {name: outcomes(*sample.bounds(LEVEL), MARGIN) for name, sample in samples.items()}
            for name, sample in samples.items():
                print_row(drop, cases, name, f"{-sample.mean.mean():.3f}", found[name])
            print_row(
                drop, cases, "both, as the advice", "", worst(found["faithfulness"], found["fully_supported"])
            )


def worst(first, second):
    either = [(first == name) | (second == name) for name in OUTCOMES[::-1]]
    return np.select(either, OUTCOMES[::-1], "")


def print_row(drop, cases, name, measured, found):
    shares = " | ".join(f"{np.mean(found == outcome):.1%}" for outcome in OUTCOMES)
    print(f"| {drop:.2f} | {cases} | {name} | {measured} | {shares} | {wrong(found, drop).mean():.1%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds test.jsonl.gz")
    parser.add_argument("--draws", type=int, default=10_000)
    options = parser.parse_args()
    report(questions(ragtruth_run(options.data)), options.draws)
