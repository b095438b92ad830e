"""Do `judged ratings` and calibration's statistics agree with independent computations on public ratings?

    python benchmarks/raters.py DATA

DATA holds raters/{summeval,mtbench,llmbar}.jsonl. Needs the test dependencies. Exits with 1 on a difference.
"""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path

import evalica
import numpy as np
import pandas as pd
from ppi_coverage import summeval
from ppi_py import ppi_mean_pointestimate
from scipy.stats import binomtest, spearmanr
from sklearn import metrics
from statsmodels.api import GLM, families
from statsmodels.stats.multitest import multipletests

import judged
from judged.stats import classification
from judged.stats.ppi import corrected_mean

TOLERANCE = 1e-6
POINTS = {"model_a": 1, "tie": 0.5, "model_b": 0}


def scale_ratings(data):
    path = data / "raters/summeval.jsonl"
    criteria = judged.ratings(path).summary.criteria
    for aspect, rows in pd.read_json(path, lines=True).groupby("aspect"):
        found, by_rater = criteria[aspect], pd.DataFrame(list(rows.human), rows.index)
        means = rows.assign(mean=by_rater.mean(axis=1)).pivot(index="doc", columns="system", values="mean")
        for system, mean in found.means.items():
            yield "system means", "pandas", mean.value, means[system].mean()
        yield from pairs(found, lambda a, b, means=means: (means[a] - means[b]).round(9))
        alpha = evalica.alpha(by_rater.T, distance="interval").alpha
        yield "Krippendorff's alpha", "evalica", found.agreement.alpha.value, alpha


def choices(data):
    path = data / "raters/mtbench.jsonl"
    found, rows = (
        judged.ratings(path).summary.criteria["overall"],
        pd.read_json(path, lines=True, dtype=False),
    )
    by_rater = pd.DataFrame(list(rows.human)).map(POINTS.get)
    lead = by_rater.mean(axis=1) - 0.5

    def leads(a, b):
        forth, back = ((rows.model_a == x) & (rows.model_b == y) for x, y in [(a, b), (b, a)])
        return pd.concat([lead[forth], -lead[back]])

    yield from pairs(found, leads)
    alpha = evalica.alpha(by_rater.T, distance="nominal").alpha
    yield "Krippendorff's alpha", "evalica", found.agreement.alpha.value, alpha


def pairs(found, leads):
    tests = []
    for pair in found.pairs:
        lead = leads(pair.a, pair.b)
        wins, ties, losses = ((np.sign(lead) == sign).sum() for sign in (1, 0, -1))
        for ours, theirs in [(pair.wins, wins), (pair.ties, ties), (pair.losses, losses)]:
            yield "wins, ties and losses", "pandas", ours, theirs
        tests.append(binomtest(wins, wins + losses).pvalue if wins + losses else 1)
    for pair, p, adjusted in zip(found.pairs, tests, multipletests(tests, method="holm")[1], strict=True):
        yield "sign test", "scipy", pair.p, p
        yield "Holm's adjustment", "statsmodels", pair.p_adjusted, adjusted

    # Bradley-Terry is a logistic regression. Every two systems share one more tie, as in the product.
    names = [rank.name for rank in found.ranking]
    games = [(a, b, leads(a, b)) for place, a in enumerate(names) for b in names[:place]]
    design = np.array([[(name == a) - (name == b) for name in names[1:]] for a, b, _ in games])
    won = np.array(
        [[(len(lead) + 1 + side * np.sign(lead).sum()) / 2 for side in (1, -1)] for *_, lead in games]
    )
    strengths = np.exp([0, *GLM(won, design, families.Binomial()).fit(tol=1e-12).params])
    for rank, strength in zip(found.ranking, strengths / strengths.sum(), strict=True):
        yield "Bradley-Terry", "statsmodels", rank.strength, strength


def classified(truth, scores):
    said = scores >= 0.5
    found = classification.accuracy(truth, said)
    for name, ours, theirs in [
        ("balanced accuracy", found.balanced_accuracy, metrics.balanced_accuracy_score(truth, said)),
        ("kappa", found.kappa, metrics.cohen_kappa_score(truth, said)),
        ("sensitivity", found.sensitivity, metrics.recall_score(truth, said)),
        ("specificity", found.specificity, metrics.recall_score(~truth, ~said)),
        ("AUROC", classification.auroc(truth, scores), metrics.roc_auc_score(truth, scores)),
    ]:
        yield name, "scikit-learn", ours.value, theirs


def calibration(data):
    random = np.random.default_rng(0)
    for _, people, judges, _ in summeval(data):
        for scores in judges.values():
            yield from classified(people > 0.5, scores)
            rho = classification.rank_correlation(scores, people).value
            yield "Spearman", "scipy", rho, spearmanr(scores, people).statistic
            for size in (50, 100):
                known = random.permutation(len(people)) < size
                ours = corrected_mean(scores, np.where(known, people, np.nan)).mean.value
                theirs = ppi_mean_pointestimate(people[known], scores[known], scores[~known]).item()
                yield "PPI++ estimate", "ppi-python", ours, min(theirs, 1)
    rows = [json.loads(line) for line in (data / "raters/llmbar.jsonl").read_text().splitlines()]
    for judge in sorted(set.intersection(*(set(row["judges"]) for row in rows))):
        scores = np.array([row["judges"][judge].count("1") / 2 for row in rows])
        yield from classified(np.array([str(row["label"]) == "1" for row in rows]), scores)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    gaps = defaultdict(list)
    for check in (scale_ratings, choices, calibration):
        for figure, library, ours, theirs in check(data):
            gaps[figure, library].append(abs(ours - theirs))
    print("| figure | checked with | values | largest difference |\n|---|---|---|---|")
    for (figure, library), each in gaps.items():
        print(f"| {figure} | {library} | {len(each):,} | {np.max(each):.0e} |")
    return not all(np.max(each) < TOLERANCE for each in gaps.values())


if __name__ == "__main__":
    sys.exit(main())
