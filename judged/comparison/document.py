"""A comparison as plain data: what `--json` prints and comparison.json holds."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from judged.comparison.records import Candidate, CasePair, ChangedClaim, ClaimChanges, Comparison, Side
from judged.records.verdicts import CaseResult

FORMAT = 1


def comparison_document(comparison: Comparison, folder: Path) -> dict[str, Any]:
    """The top level is the candidate that fared worst, so that a script which reads only that is safe."""
    candidates = {each.side.name: _candidate(each, folder) for each in comparison.candidates}
    return {
        **candidates[comparison.deciding.side.name],
        "baseline": _side(comparison.baseline, folder),
        "candidates": list(candidates.values()),
        "ranking": [asdict(rank) for rank in comparison.ranking],
        "margin": comparison.margin,
        "level": comparison.level,
        "chosen_metrics": list(comparison.chosen_metrics),
        "require_no_worse": comparison.require_no_worse,
        "exit_code": comparison.exit_code,
        "command": comparison.command,
        "folder": str(folder),
        "format": FORMAT,
    }


def case_rows(comparison: Comparison) -> list[dict[str, Any]]:
    """One row for each paired case of each candidate, the largest drops first."""
    return [
        {
            "candidate": candidate.side.name,
            "id": pair.id,
            "question": pair.a.case.question,
            "change": pair.change,
            "verdict_a": pair.a.verdict,
            "verdict_b": pair.b.verdict,
            "answer_a": pair.a.answer,
            "answer_b": pair.b.answer,
            **{
                f"{name}_{column}": value
                for name, (a, b) in pair.scores.items()
                for column, value in [("a", a.value), ("b", b.value), ("delta", pair.deltas.get(name))]
            },
        }
        for candidate in comparison.candidates
        for pair in candidate.pairs
    ]


def metric_rows(comparison: Comparison) -> list[dict[str, Any]]:
    columns = ("outcome", "a", "b", "delta", "low", "high", "n", "dropped", "cases_needed", "judge", "noise")
    return [
        {"candidate": candidate.side.name, "metric": metric.name}
        | {column: getattr(metric, column) for column in columns}
        for candidate in comparison.candidates
        for metric in candidate.differences
    ]


def _candidate(candidate: Candidate, folder: Path) -> dict[str, Any]:
    gates = candidate.gates
    return {
        "advice": candidate.advice,
        "reason": candidate.reason,
        "unchanged": candidate.unchanged,
        "candidate": _side(candidate.side, folder),
        "gates": {
            "outcome": gates.outcome,
            "broke": [pair.id for pair in gates.broke],
            "broke_guard": [pair.id for pair in gates.broke_guard],
            "fixed": [pair.id for pair in gates.fixed],
            "turned_flaky": [pair.id for pair in gates.turned_flaky],
            "still_failing": [pair.id for pair in gates.still_failing],
            "first_attempt": asdict(gates.first_attempt),
            "changes": [_change(pair) for pairs in gates.changed.values() for pair in pairs],
        },
        "claims": candidate.claims and _claims(candidate.claims),
        "rechecks": {pair.id: pair.stability for pair in gates.broke if pair.stability},
        "metrics": {metric.name: to_jsonable_python(metric) for metric in candidate.metrics},
        "answer_rate": to_jsonable_python(candidate.answer_rate),
        "not_compared": list(candidate.not_compared),
        "paired": len(candidate.pairs),
        "added": list(candidate.added),
        "removed": list(candidate.removed),
        "edited": list(candidate.edited),
        "resources": {resource.name: asdict(resource) for resource in candidate.resources},
        "tags": {tag.tag: asdict(tag) for tag in candidate.tags},
        "pairwise": to_jsonable_python(candidate.pairwise),
        "against_baseline": candidate.against_baseline.to_dict() if candidate.against_baseline else None,
        "notes": list(candidate.notes),
    }


def _claims(changes: ClaimChanges) -> dict[str, Any]:
    plain = ("judge", "outcome", "p", "n", "clusters", "cases_worse", "cases_better", "in_both")
    return {name: getattr(changes, name) for name in plain} | {
        "new": [*map(_claim, changes.new)],
        "mended": [*map(_claim, changes.mended)],
    }


def _claim(changed: ChangedClaim) -> dict[str, Any]:
    claim, other = changed.claim, changed.other_claim
    return {
        "case": changed.case,
        "turn": claim.turn,
        "text": changed.text,
        "start": claim.start,
        "end": claim.end,
        "verdict": claim.verdict,
        "risk": claim.risk,
        "reason": claim.reason,
        "faulty_words": changed.faulty_words,
        "faulty_by": "judge" if claim.faulty else "absence",
        "evidence": changed.evidence,
        "other_answer": changed.other_answer,
        "other_claim": other and {"text": other.text, "verdict": other.verdict},
    }


def _side(side: Side, folder: Path) -> dict[str, Any]:
    return {
        "name": side.name,
        "run": side.info.id,
        "folder": os.path.relpath(side.folder.resolve(), folder.resolve()),
        "target": side.info.target,
        "git_commit": side.info.git_commit,
        "without_verdict": list(side.without_verdict),
    }


def _change(pair: CasePair) -> dict[str, Any]:
    def side(result: CaseResult) -> dict[str, Any]:
        failures = [
            {"gate": each.gate, "message": each.message, "turn": each.turn} for each in result.failures
        ]
        return {"verdict": result.verdict, "answer": result.answer, "failures": failures}

    return {
        "id": pair.id,
        "change": pair.change,
        "stability": pair.stability,
        "question": pair.a.case.question,
        "a": side(pair.a),
        "b": side(pair.b),
    }
