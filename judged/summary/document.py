"""A run as the one JSON document of --json."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from judged.records.scores import Claim, Scored
from judged.records.verdicts import CaseResult, Failure
from judged.summary.cascade import routing_document
from judged.summary.case_scores import CaseScore
from judged.summary.run import MetricSummary, Summary


def run_document(summary: Summary) -> dict[str, Any]:
    info = summary.run.info
    # The first judge that has a metric gives it under its plain name; a panel's others stand under `judges`.
    leading = list(
        {metric.metric: metric for metric in reversed(summary.metrics + summary.computed)}.values()
    )[::-1]
    panel = summary.metrics if len(info.judges) > 1 else ()
    no_judge = _score(CaseScore("skipped", reason="no judge"), 1)
    unjudged = {} if info.judges else dict.fromkeys(("faithfulness", "relevancy"), no_judge)
    return {
        "id": info.id,
        "folder": str(summary.run.folder),
        "suite": info.suite,
        "variant": info.variant,
        "exit_code": summary.exit_code,
        "summary": {
            "pass": summary.passed,
            "flaky": summary.flaky,
            "fail": summary.failed,
            "without_verdict": list(summary.pending),
            "headline": summary.headline,
            "gates_defined": info.gated,
            "judging_incomplete": summary.judging_incomplete,
            "pass_rate": _plain(summary.pass_rate),
            "trials": info.trials,
            "pass_share": info.pass_share,
            "pass_at_k": {str(each.k): asdict(each.pass_at_k) for each in summary.reliability},
            "pass_hat_k": {str(each.k): asdict(each.pass_hat_k) for each in summary.reliability},
            "metrics": [_metric(metric) for metric in summary.metrics + summary.computed],
            "agreement": [asdict(each) for each in summary.agreements],
            "cascade": routing_document(summary.run),
            "conditions": [asdict(each) | {"held": each.held} for each in summary.conditions],
            "usage": {
                "target": _plain(summary.target_usage),
                "judges": {name: asdict(usage) for name, usage in summary.judge_usage.items()},
            },
            "notes": list(summary.notes),
        },
        "cases": [_case(result, leading, panel, unjudged) for result in summary.run.results],
    }


def _plain(record: Any) -> dict[str, Any] | None:
    return None if record is None else asdict(record)


def _metric(metric: MetricSummary) -> dict[str, Any]:
    return {
        "metric": metric.metric,
        "judge": metric.judge.name if metric.judge else None,
        "mean": _plain(metric.mean),
        "counts": metric.counts,
        "mean_with_errors_at_0_and_1": metric.with_errors,
        "answer_rate": _plain(metric.answer_rate),
        "causes": [
            {"state": state, "reason": reason, "count": count} for state, _, reason, count in metric.causes
        ],
        "noise": _plain(metric.noise),
    }


def _case(
    result: CaseResult, leading: list[MetricSummary], panel: Sequence[MetricSummary], unjudged: dict[str, Any]
) -> dict[str, Any]:
    case, trials, last = result.case, result.trials, len(result.case.turns)
    document = {
        "id": case.id,
        "verdict": result.verdict,
        "failures": [_failure(failure) for failure in result.failures],
        "question": case.question or None,
        "answer": result.answer,
        "contexts": list(result.attempt.contexts),
        "origins": [asdict(origin) for origin in result.attempt.all_origins],
        "turns": [{"question": turn.message, "answer": turn.reply.text} for turn in result.attempt.turns],
        "reference": list(case.references) if len(case.references) > 1 else next(iter(case.references), None),
        "group": case.group,
        "tags": list(case.tags),
        "regression": case.regression,
        "metadata": case.metadata,
        "attempts": len(result.attempts),
        "trials": len(trials),
        "trials_passed": sum(trial.passed for trial in trials),
        "scores": unjudged | {m.metric: _score(m.scores[case.id], last) for m in leading},
    }
    if panel:
        judges: dict[str, dict[str, Any]] = {}
        for metric in panel:
            if metric.judge:
                judges.setdefault(metric.judge.name, {})[metric.metric] = _score(metric.scores[case.id], last)
        document["judges"] = judges
    return document


def _failure(failure: Failure) -> dict[str, Any]:
    return {name: getattr(failure, name) for name in ("gate", "message", "expected", "actual", "turn")}


def _score(score: CaseScore, last_turn: int) -> dict[str, Any]:
    trials = [[each.value if isinstance(each, Scored) else None for each in trial] for trial in score.trials]
    document = {
        "state": score.state,
        "value": score.value,
        "risk": score.risk,
        "repeats": trials[0] if trials and score.state != "skipped" else [],
        "claims": [_claim(claim, last_turn) for claim in score.claims],
        "reason": score.reason,
    }
    if score.turns:
        document["turns"] = list(score.turns)
    return document | ({"trials": trials} if len(trials) > 1 else {})


def _claim(claim: Claim, last_turn: int) -> dict[str, Any]:
    return {
        "turn": claim.turn or last_turn,
        "text": claim.text,
        "start": claim.start,
        "end": claim.end,
        "verdict": claim.verdict,
        "risk": claim.risk,
        "reason": claim.reason,
        "decided_by": claim.decided_by,
        "faulty": [{"start": start, "end": end} for start, end in claim.faulty],
        "evidence": [
            {"context": span.context, "start": span.start, "end": span.end} for span in claim.evidence
        ],
    }
