"""A run as tidy rows: one for each case, each claim, or each repeat."""

from collections.abc import Iterator
from typing import Any

from judged.records.scores import Scored
from judged.summary.run import Summary

Row = dict[str, Any]
_OF_A_CLAIM = ["text", "start", "end", "verdict", "risk", "reason"]
CLAIM_COLUMNS = ["case", "judge", "metric", *_OF_A_CLAIM, "evidence", "turn", "decided_by"]
REPEAT_COLUMNS = ["case", "trial", "judge", "metric", "repeat", "state", "value", "risk", "reason"]


def case_rows(summary: Summary) -> Iterator[Row]:
    """A panel's metrics are named `metric (judge)`, and metadata whose name is taken `metadata.NAME`."""
    metrics = summary.labelled
    for result in summary.run.results:
        case = result.case
        row: Row = {
            "id": case.id,
            "verdict": result.verdict,
            "failures": "; ".join(f"{failure.gate}: {failure.message}" for failure in result.failures),
            "question": case.question,
            "answer": result.answer,
            "contexts": list(result.attempt.contexts),
            "reference": next(iter(case.references), None),
            "group": case.group,
            "tags": list(case.tags),
            "latency_s": result.attempt.turns[-1].latency_s if result.attempt.turns else None,
        }
        for name, metric in metrics:
            score = metric.scores[case.id]
            row |= {name: score.value, f"{name}_state": score.state}
            if metric.metric == "faithfulness":
                row[f"{name}_risk"] = score.risk
        yield row | {f"metadata.{key}" if key in row else key: value for key, value in case.metadata.items()}


def claim_rows(summary: Summary) -> Iterator[Row]:
    attempts = {result.case.id: result.attempt for result in summary.run.results}
    for metric in summary.metrics:
        for case, score in metric.scores.items():
            for claim in score.claims:
                yield {
                    "case": case,
                    "judge": metric.judge.name if metric.judge else None,
                    "metric": metric.metric,
                    **{name: getattr(claim, name) for name in _OF_A_CLAIM},
                    "evidence": [
                        attempts[case].contexts[span.context][span.start : span.end]
                        for span in claim.evidence
                    ],
                    "turn": claim.turn or len(attempts[case].turns),
                    "decided_by": claim.decided_by,
                }


def repeat_rows(summary: Summary) -> Iterator[Row]:
    order = {case: index for index, case in enumerate(summary.run.info.case_ids)}
    for record in sorted(summary.run.scores, key=lambda r: (order[r.case], r.trial, r.judge, r.repeat)):
        for metric, score in record.judgement.scores.items():
            yield {
                "case": record.case,
                "trial": record.trial,
                "judge": record.judge,
                "metric": metric,
                "repeat": record.repeat,
                "state": score.state,
                "value": score.value if isinstance(score, Scored) else None,
                "risk": score.risk if isinstance(score, Scored) else None,
                "reason": score.reason,
            }
