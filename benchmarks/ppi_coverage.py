"""Does the corrected 95% interval cover the mean of all the human labels, and how wide is it?

    python benchmarks/ppi_coverage.py DATA [--draws 1000] [--labels 50 100]

DATA holds raters/summeval.jsonl and test.jsonl.gz.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from ragtruth_run import ragtruth_run

from judged.stats.intervals import Z, mean_interval
from judged.stats.ppi import corrected_mean
from judged.summary.case_scores import case_scores


def summeval(data):
    """For each aspect: the experts' mean and each judge's scores, from 0 to 1, and the documents."""
    rows = [json.loads(line) for line in (data / "raters/summeval.jsonl").read_text().splitlines()]
    for aspect in sorted({row["aspect"] for row in rows}):
        kept = [row for row in rows if row["aspect"] == aspect]
        people = (np.array([np.mean(list(row["human"].values())) for row in kept]) - 1) / 4
        judges = {
            name: (np.array([row["judges"][name] for row in kept]) - 1) / 4 for name in kept[0]["judges"]
        }
        yield f"SummEval {aspect}", people, judges, [row["doc"] for row in kept]


def differences(name, people, judges, documents):
    """As in a comparison: each summary less another of its document, moved from -1…1 onto 0…1."""
    order = np.argsort(documents, kind="stable")
    a, b = order[0::2], order[1::2]
    halved = {judge: (1 + scores[b] - scores[a]) / 2 for judge, scores in judges.items()}
    return (
        f"{name}, half a difference",
        (1 + people[b] - people[a]) / 2,
        halved,
        [documents[row] for row in a],
    )


def ragtruth(data):
    """As `calibrate` does with a yes/no label, 1 - risk stands for the judge."""
    run = ragtruth_run(data)
    judge = run.info.judges[0].name
    scores = case_scores(run, judge, "faithfulness")
    cases = [result.case for result in run.results if scores[result.case.id].value is not None]
    people = np.array([float(case.metadata["faithful"]) for case in cases])
    judges = {judge: np.array([1 - scores[case.id].risk for case in cases])}
    yield f"RAGTruth QA ({len(cases)} scored)", people, judges, [case.group for case in cases]


def draw(people, scores, groups, size, random):
    """The bounds of each method when all but `size` random labels are hidden."""
    known = random.permutation(len(people)) < size
    ours = corrected_mean(scores, np.where(known, people, np.nan), groups)
    alone = mean_interval(people[known].tolist(), groups and [groups[row] for row in np.flatnonzero(known)])
    weighted = ours.weight * scores
    half = Z * np.sqrt((people - weighted)[known].var() / size + weighted[~known].var() / (~known).sum())
    centre = ours.mean.value
    return [(ours.mean.low, ours.mean.high), (alone.low, alone.high), (centre - half, centre + half)]


def measure(people, scores, groups, size, draws):
    """The coverage and the mean width of each method."""
    random = np.random.default_rng(size)
    low, high = np.array([draw(people, scores, groups, size, random) for _ in range(draws)]).T
    return ((low <= people.mean()) & (people.mean() <= high)).mean(axis=1), (high - low).mean(axis=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--labels", type=int, nargs="+", default=[50, 100])
    parser.add_argument("--groups", action="store_true", help="count answers with one source as one")
    parser.add_argument("--summeval-only", action="store_true")
    parser.add_argument("--differences", action="store_true", help="paired differences on SummEval instead")
    options = parser.parse_args()
    sets = list(summeval(options.data))
    if options.differences:
        sets = [differences(*each) for each in sets]
    elif not options.summeval_only:
        sets += ragtruth(options.data)

    print("| set | labels | coverage | worst judge | normal interval | width | labels alone | judge's bias |")
    print("|---|---|---|---|---|---|---|---|")
    for name, people, judges, groups in sets:
        bias = [scores.mean() - people.mean() for scores in judges.values()]
        biases = " to ".join(dict.fromkeys(f"{each:+.3f}" for each in (min(bias), max(bias))))
        for size in options.labels:
            results = [
                measure(people, scores, groups if options.groups else None, size, options.draws)
                for scores in judges.values()
            ]
            coverage, width = np.mean(results, axis=0)
            worst = min(covered[0] for covered, _ in results)
            print(
                f"| {name} | {size} | {coverage[0]:.1%} | {worst:.1%} | {coverage[2]:.1%} "
                f"| {width[0]:.3f} | {width[1]:.3f} | {biases} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
