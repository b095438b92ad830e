"""One line of figures on how a set's scores agree with its labels."""

import numpy as np
from local_sets import claim_is_faulty

from judged.stats.classification import accuracy, auroc


def figures(rows: list[dict], scores: list) -> str:
    kept = [(row, score) for row, score in zip(rows, scores, strict=True) if score.state == "scored"]
    if errors := {score.reason for score in scores if score.state == "error"}:
        raise SystemExit("\n".join(errors))
    groups = [row["group"] for row, _ in kept]
    parts = [f"n {len(kept)} (+{len(rows) - len(kept)} abstained)"]
    if "relevant" in rows[0]:
        truth, chance = np.array([(row["relevant"], score.value) for row, score in kept]).T
        said = chance >= 0.5
    else:
        truth, chance = np.array([(not row["faithful"], score.risk) for row, score in kept]).T
        said = [score.value < 1 for _, score in kept]
    parts.append(f"AUROC {_shown(auroc(truth, chance, groups))}")
    parts.append(f"balanced accuracy {_shown(accuracy(truth, said, groups).balanced_accuracy)}")
    if "faithful" in rows[0]:
        parts.append(f"mean risk {chance.mean():.2f} for {truth.mean():.2f} unfaithful")
        parts.append(f"calibration error {_calibration_error(truth, chance):.3f}")
    if rows[0].get("spans") is not None:
        failed, faulty = np.array(
            [(c.failed, claim_is_faulty(row, c.start, c.end)) for row, score in kept for c in score.claims]
        ).T
        parts.append(f"claims: precision {faulty[failed].mean():.2f}, recall {failed[faulty].mean():.2f}")
    if "ragas_faithfulness" in rows[0]:
        ragas = [-row["ragas_faithfulness"] for row, _ in kept]
        parts.append(f"ragas's AUROC {_shown(auroc(truth, ragas, groups))}")
    for kind in sorted({row["kind"] for row in rows if "kind" in row}):
        caught = [score.value < 1 for row, score in kept if row.get("kind") == kind]
        parts.append(f"changed {kind} caught {sum(caught)}/{len(caught)}")
    return "; ".join(parts)


def _calibration_error(truth, chance) -> float:
    """The mean gap between risk and the share that is unfaithful, over ten bins of risk."""
    bins = np.minimum(chance * 10, 9).astype(int)
    return np.abs(np.bincount(bins, chance - truth)).sum() / len(truth)


def _shown(interval) -> str:
    return f"{interval.value:.3f} [{interval.low:.2f}, {interval.high:.2f}]"
