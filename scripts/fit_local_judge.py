"""Fit judged/judges/local/calibration.json and print cross-validated figures.

    python scripts/fit_local_judge.py DATA

Five folds over `group`: each answer is scored by weights that never saw its source. Sets not named here
stay out of the fit, so that benchmarks/local_accuracy.py can confirm it on them.
"""

import json
import os
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from judged.judges.local import faithfulness, relevancy
from judged.judges.local.findings import Examination
from judged.judges.local.models import Reader
from judged.records.scores import Scored

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "benchmarks"))
from local_figures import figures  # noqa: E402
from local_sets import claim_is_faulty, load, sample_of  # noqa: E402

SIZES = {"ragtruth_qa": None, "ragtruth_summary": None, "mtrag": None}
SIZES |= {"edits_en": 300, "edits_fa": 300, "support": None}
SIZES |= {
    "wikiqa": None,
    "feedbackqa": 1000,
    "pairs_en": 300,
    "spans_en": 300,
    "pairs_fa": 500,
    "spans_fa": 500,
}
FOLDS = 5
SET_WEIGHT = 400
"""No set counts for more answers than this."""
CLAIM_WEIGHT = 3
"""A label on a claim says more about that claim than a label on its answer."""


@dataclass
class Answer:
    row: dict
    kind: str
    findings: list
    signals: list[dict]
    claim_labels: list[float]
    label: bool
    weight: float = 1

    @property
    def fold(self) -> int:
        return zlib.crc32(self.row["group"].encode()) % FOLDS

    def score(self, calibration):
        if self.kind == "claim":
            return faithfulness.weigh(self.row["answer"], self.findings, calibration["claim"])
        return Scored(relevancy.weigh(sample_of(self.row), self.kind, self.signals[0], calibration))


def read(row: dict, reader: Reader) -> Answer:
    if "relevant" in row:
        kind, signals = relevancy.relevancy_signals(row["question"], row["answer"], reader)
        return Answer(row, kind, [], [signals], [np.nan], row["relevant"])
    findings = Examination(sample_of(row), reader).findings()
    signals = faithfulness.claim_signals(findings)
    labels = [np.nan if row["spans"] is None else claim_is_faulty(row, *span) for span in signals]
    return Answer(row, "claim", findings, list(signals.values()), labels, not row["faithful"])


def fit(answers: list[Answer]) -> dict[str, float]:
    """A logistic regression for each claim, where an answer's label says that at least one claim has it."""
    names = list(answers[0].signals[0])
    x = np.array([[1, *signals.values()] for answer in answers for signals in answer.signals], float)
    owner = np.repeat(np.arange(len(answers)), [len(answer.signals) for answer in answers])
    label, weight = np.array([(answer.label, answer.weight) for answer in answers]).T
    known = np.array([each for answer in answers for each in answer.claim_labels], float)
    claim_weight, known = CLAIM_WEIGHT * weight[owner] * ~np.isnan(known), np.nan_to_num(known)

    def loss(w):
        z = x @ w
        each = np.logaddexp(0, z)
        total = np.clip(np.bincount(owner, each), 1e-9, 50)
        value = weight @ np.where(label, -np.log(-np.expm1(-total)), total) + claim_weight @ (
            each - known * z
        )
        slope = (weight * np.where(label, -1 / np.expm1(total), 1))[owner] * expit(z)
        return value + 0.05 * w @ w, x.T @ (slope + claim_weight * (expit(z) - known)) + 0.1 * w

    best = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(["base", *names], best.round(3).tolist(), strict=True))


def calibrate(answers: list[Answer]) -> dict[str, dict[str, float]]:
    kinds = sorted({answer.kind for answer in answers})
    return {kind: fit([each for each in answers if each.kind == kind and each.signals]) for kind in kinds}


def read_set(data: Path, name: str) -> list[Answer]:
    reader = Reader()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        answers = list(threads.map(lambda row: read(row, reader), load(data, name, SIZES[name])))
    share = np.mean([answer.label for answer in answers])
    for answer in answers:
        answer.weight = min(1, SET_WEIGHT / len(answers))
        if answer.kind != "claim":
            # The share of relevant answers is an accident of each set, so both labels weigh the same.
            answer.weight *= 0.5 / (share if answer.label else 1 - share)
    return answers


if __name__ == "__main__":
    sets = {name: read_set(Path(sys.argv[1]), name) for name in SIZES}
    everything = [answer for answers in sets.values() for answer in answers]
    without = [calibrate([answer for answer in everything if answer.fold != fold]) for fold in range(FOLDS)]
    for name, answers in sets.items():
        scores = [answer.score(without[answer.fold]) for answer in answers]
        print(f"{name}: {figures([answer.row for answer in answers], scores)}")
    target = ROOT / "judged/judges/local/calibration.json"
    target.write_text(json.dumps(calibrate(everything), indent=2) + "\n")
