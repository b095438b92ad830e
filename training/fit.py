"""Fit the few weights on top of the adapters: `python -m training.fit TEST.jsonl FIT_PACKS.jsonl`.

It uses the packs that are kept for fitting, and the test sets that sets.yaml marks as `fitted`. Labels are
for whole answers, so the fit is of the answer's risk. Every set counts the same, and has its own level.
"""

import json
import random
import re
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from judged.judges.local import fitted
from judged.judges.local.examination import Examination
from judged.judges.local.faithfulness import signals
from judged.judges.local.models import Models
from judged.records.scores import Sample
from judged.stats.classification import auroc
from training.measure import SETS
from training.rows import Row, read_rows

Answers = list[tuple[bool, NDArray[np.float64]]]
"""For each answer of a set, whether it is unfaithful, and a row of signals for each claim."""

SIGNALS = {
    "doubt": (0.1, 2),
    "unseen_words": (0, 9),
    "look_alike": (0, 9),
    "derived_figure": (-9, 0),
    "copied": (-9, -1),
}
"""Each with the bounds of its weight. Some are rare, and chance must not give them the wrong sign.

These sets hold almost no copied sentence that the model doubts, as it does among near twins.
"""
FLAGGED = 0.2
"""The most faithful answers that may be flagged in these sets, which are harder than most."""


def edited(rows: list[Row]) -> list[Row]:
    """Faithful answers that copy a long figure, and the same with one digit changed."""
    made = []
    for row in rows:
        copied = [each for each in re.findall(r"\b\d{3,}\b", row["text"]) if each in "".join(row["contexts"])]
        if row["good"] and copied:
            figure = random.choice(copied)
            at = random.randrange(1, len(figure))
            wrong = f"{figure[:at]}{(int(figure[at]) + random.randint(1, 9)) % 10}{figure[at + 1 :]}"
            same = row | {"set": "edited"}
            made.append([same, same | {"text": row["text"].replace(figure, wrong), "good": False}])
    return [row for pair in random.sample(made, min(len(made), 120)) for row in pair]


def examined(rows: list[Row]) -> dict[str, dict[str, Answers]]:
    """By adapter and set."""
    models = Models()
    samples = (Sample(row["text"], row["question"] or "", tuple(row["contexts"])) for row in rows)
    found: dict[str, dict[str, Answers]] = defaultdict(lambda: defaultdict(list))
    with ThreadPoolExecutor(2) as threads:
        for row, each in zip(
            rows, threads.map(lambda sample: Examination(sample, models), samples), strict=True
        ):
            claims = np.array(
                [[signals(each, part)[name] for name in SIGNALS] for part in each.readings], float
            )
            found[each.model.adapter][row["set"]].append((not row["good"], claims))
    return {
        adapter: {name: own for name, own in sets.items() if len(own) >= 50}
        for adapter, sets in found.items()
    }


def _log_odds(answers: Answers, weights: NDArray[np.float64], base: float) -> NDArray[np.float64]:
    """For each answer, that it is unfaithful."""
    return np.array([fitted.of_any((claims @ weights + base).tolist(), weights[0]) for _, claims in answers])


def fit(sets: list[Answers]) -> tuple[NDArray[np.float64], float]:
    size = len(SIGNALS)

    def loss(values: NDArray[np.float64]) -> float:
        total = 0.002 * np.square(values[1:size]).sum()
        for answers, base in zip(sets, values[size:], strict=True):
            odds, bad = _log_odds(answers, values[:size], base), np.array([each for each, _ in answers])
            total += (np.logaddexp(0, odds[~bad]).mean() + np.logaddexp(0, -odds[bad]).mean()) / 2 / len(sets)
        return float(total)

    values = minimize(loss, np.eye(size + len(sets))[0], bounds=[*SIGNALS.values(), *[(-9, 9)] * len(sets)]).x
    return values[:size], float(values[size:].mean())


def most_base(sets: list[Answers], weights: NDArray[np.float64]) -> float:
    """The level at which that share is flagged, with every set counting the same."""
    good = [[max(claims @ weights, default=-9) for bad, claims in answers if not bad] for answers in sets]
    shares = [1 / len(own) for own in good for _ in own]
    return -float(np.quantile(np.concatenate(good), 1 - FLAGGED, weights=shares, method="inverted_cdf"))


def main() -> None:
    tests, packs = (read_rows([Path(name)]) for name in sys.argv[1:])
    rows = [row for row in tests if SETS[row["set"]].get("fitted")] + [
        row for row in packs if "claims" in row
    ]
    random.seed(0)
    rows += edited(rows)
    chosen = {}
    for adapter, sets in sorted(examined(rows).items()):
        weights, base = fit(list(sets.values()))
        real = [answers for name, answers in sets.items() if name != "edited"]
        values = (min(base, most_base(real, weights)), *weights)
        chosen[adapter] = dict(zip(("base", *SIGNALS), np.round(values, 2).tolist(), strict=True))
        for name, answers in sets.items():
            without = fit([each for each in sets.values() if each is not answers])
            plain, held_out = (
                auroc([bad for bad, _ in answers], _log_odds(answers, *each)).value
                for each in ((np.eye(len(SIGNALS))[0], 0), without)
            )
            print(f"{adapter}, {name}: AUROC {plain:.3f} alone, {held_out:.3f} as fitted on the other sets")
    fitted.FILE.write_text(json.dumps(chosen, indent=1) + "\n")


if __name__ == "__main__":
    main()
