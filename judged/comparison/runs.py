"""Comparing candidates with a baseline: can B be shipped in place of A?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from judged.comparison.advice import advise, advise_unchanged, notes
from judged.comparison.baseline import AgainstBaseline
from judged.comparison.calls import Stability
from judged.comparison.cases import case_pairs, compare_gates, compare_resources, compare_tags
from judged.comparison.claims import compare_claims
from judged.comparison.commands import how_to_rejudge
from judged.comparison.doubts import doubts, is_unchanged
from judged.comparison.metric import Row, compare_metric, rows_of
from judged.comparison.pairing import Pairing, first_edit, pair_cases, without_verdict
from judged.comparison.records import Candidate, Comparison, Side
from judged.comparison.scores import Comparable, comparable, metric_names
from judged.pipeline.options import CompareOptions
from judged.records.errors import InputError, suggest
from judged.records.runs import Run
from judged.stats.paired import corrected_level
from judged.summary.computed import ANSWER_RATE, RIGHT_REFUSALS
from judged.text.wording import count


class NothingToPair(InputError):
    """Two runs share no case that both have a verdict for."""


@dataclass(frozen=True, slots=True)
class _Paired:
    side: Side
    pairing: Pairing
    scores: Comparable
    rows: dict[str, list[Row]]
    """By metric, for those that apply to some case."""


def compare_runs(
    runs: Sequence[Run],
    options: CompareOptions,
    rechecks: Sequence[Mapping[str, Stability]],
    against_baseline: Sequence[AgainstBaseline | None],
    command: str,
) -> Comparison:
    """The first run is the baseline. `rechecks` and `against_baseline` have an entry for each candidate."""
    if len(runs) < 2:
        raise InputError("a comparison needs two runs or more: the baseline, then each candidate")
    metrics, known = options.metrics, metric_names(runs)
    for name in metrics:
        if name not in known:
            raise InputError(f"--metric: these runs have no metric '{name}': {suggest(name, known)}")

    baseline, *sides = sides_of(runs)
    paired = [_pair(baseline, runs[0], side, run, metrics) for side, run in zip(sides, runs[1:], strict=True)]
    level = corrected_level(sum(len(each.rows) for each in paired))
    candidates = tuple(
        _candidate(baseline, each, options, level, len(paired), labels or {}, against)
        for each, labels, against in zip_longest(paired, rechecks, against_baseline)
    )
    return Comparison(
        baseline=baseline,
        candidates=candidates,
        margin=options.margin,
        level=level,
        chosen_metrics=tuple(metrics),
        require_no_worse=options.require_no_worse,
        ranking=(),
        preferences=(),
        command=command,
        exit_code=_exit_code(baseline, candidates, options.require_no_worse, bool(metrics)),
    )


def sides_of(runs: Sequence[Run]) -> list[Side]:
    """Each run is called by the plainest kind of name that tells them all apart."""
    kinds = [
        [run.info.title for run in runs],
        [run.folder.resolve().name for run in runs],
        [f"{run.info.title} ({place})" for place, run in enumerate(runs, 1)],
    ]
    names = next(names for names in kinds if len(set(names)) == len(runs))
    return [
        Side(name=name, info=run.info, folder=run.folder, without_verdict=without_verdict(run))
        for name, run in zip(names, runs, strict=True)
    ]


def _pair(baseline: Side, a: Run, side: Side, b: Run, metrics: Sequence[str]) -> _Paired:
    pairing = pair_cases(a, b)
    if not pairing.pairs:
        both = [f"{each.name} (suite {each.info.suite}, in {each.folder})" for each in (baseline, side)]
        raise NothingToPair(
            f"{' and '.join(both)} have no case to pair: {_why_unpaired(baseline, side, pairing)}"
        )
    scores = comparable(a, b, metrics)
    rows = {metric.name: rows_of(metric, pairing) for metric in [*scores.metrics, scores.answer_rate]}
    # A metric that was asked for by name must show as inconclusive rather than vanish.
    kept = {name: found for name, found in rows.items() if found or name.partition("@")[0] in metrics}
    # Few suites expect enough refusals to prove a rate, so like a gate it holds until a case loses one.
    if not metrics and not any((x.value or 0) > (y.value or 0) for _, x, y in kept.get(RIGHT_REFUSALS, ())):
        kept.pop(RIGHT_REFUSALS, None)
    return _Paired(side, pairing, scores, kept)


def _why_unpaired(a: Side, b: Side, pairing: Pairing) -> str:
    for first, second in pairing.edited:
        if edit := first_edit(first.case, second.case):
            field, old, new = edit
            return (
                f"every shared case was edited. In case {first.case.id}, `{field}` was {old!r:.200} "
                f"and is now {new!r:.200}. Run both on the same suite"
            )
    for side in (b, a):
        if left := side.without_verdict:
            return f"{side.name} left {count(len(left))} without a verdict. Finish it with --resume"
    return "they share no id or, in a table without ids, no question. Run both on the same cases"


def _candidate(
    baseline: Side,
    paired: _Paired,
    options: CompareOptions,
    level: float,
    rivals: int,
    rechecks: Mapping[str, Stability],
    against_baseline: AgainstBaseline | None,
) -> Candidate:
    side, pairing, scores, rows = paired.side, paired.pairing, paired.scores, paired.rows
    differences = [
        compare_metric(metric, rows[metric.name], pairing.clusters, options.margin, level)
        for metric in [*scores.metrics, scores.answer_rate]
        if metric.name in rows
    ]
    pairs = case_pairs(pairing, rows, scores.faithfulness, rechecks)
    gates = compare_gates(pairs, pairing, baseline.info.gated or side.info.gated)
    doubted = tuple(doubts(baseline, side, pairing, pairs, gates.first_attempt, options))
    unchanged = is_unchanged(baseline, side, pairing, pairs)
    alpha = 1 - corrected_level(rivals)
    claims = compare_claims(scores.faithfulness, pairing, options.margin, alpha)
    errors = Counter(
        score.reason
        for found in rows.values()
        for _, *both in found
        for score in both
        if score.state == "error"
    )
    if unchanged:
        advice, reason = advise_unchanged(baseline, side, gates, doubted, differences, scores.unlike, errors)
    else:
        advice, reason = advise(
            baseline, side, gates, claims, doubted, differences, scores.unlike, options.margin
        )
    unscored = [metric.name for metric in scores.metrics if metric.judge and metric.name not in rows]
    rejudging = how_to_rejudge(baseline, side, scores.unlike, options) if scores.unlike else ""
    return Candidate(
        side=side,
        advice=advice,
        reason=reason,
        doubts=doubted,
        unchanged=unchanged,
        gates=gates,
        claims=claims,
        metrics=tuple(metric for metric in differences if metric.name != ANSWER_RATE),
        answer_rate=next((metric for metric in differences if metric.name == ANSWER_RATE), None),
        not_compared=tuple(scores.unlike),
        pairs=tuple(sorted(pairs, key=lambda pair: (-pair.drop, sum(pair.deltas.values())))),
        added=tuple(result.case.id for result in pairing.added),
        removed=tuple(result.case.id for result in pairing.removed),
        edited=tuple(first.case.id for first, _ in pairing.edited),
        resources=compare_resources(pairing.pairs),
        tags=compare_tags(pairs, list(rows)),
        pairwise=None,
        against_baseline=against_baseline,
        notes=tuple(notes(baseline, side, pairing, errors, rejudging, unscored)),
    )


def _exit_code(baseline: Side, candidates: Sequence[Candidate], require_no_worse: bool, chosen: bool) -> int:
    if any(candidate.gates.outcome == "regressed" for candidate in candidates):
        return 1
    if baseline.without_verdict or any(candidate.side.without_verdict for candidate in candidates):
        return 4
    return 3 if require_no_worse and not all(_shown(each, chosen) for each in candidates) else 0


def _shown(candidate: Candidate, chosen: bool) -> bool:
    if candidate.unchanged:
        return True
    if candidate.claims and candidate.claims.outcome == "worse":
        return False
    # The answer rate alone shows nothing of the answers, unless the user asked for just that.
    if candidate.doubts or candidate.not_compared or not (candidate.metrics or chosen):
        return False
    return all(metric.outcome in ("better", "no_worse") for metric in candidate.differences)
