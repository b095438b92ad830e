"""Which metrics two runs can be compared on, and each run's scores for them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from judged.records.runs import Run
from judged.records.scores import JudgeIdentity, Scored
from judged.summary.case_scores import CaseScore, case_scores
from judged.summary.computed import ANSWER_RATE, MEASURES, SEE_REFUSALS, answer_shares, computed_scores

FULLY_SUPPORTED = "fully_supported"

Scores = dict[str, CaseScore]


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    """With `@JUDGE` after it for the second and later judges of a panel."""
    a: Scores
    """By case id. A case that the metric does not apply to may be absent."""
    b: Scores
    judge: JudgeIdentity | None = None
    accuracy: str = ""


@dataclass(frozen=True, slots=True)
class Comparable:
    metrics: list[Metric]
    answer_rate: Metric
    faithfulness: Metric | None
    """The first judge's, with its claims, if that or `fully_supported` is compared."""
    unlike: list[str]
    """Judge metrics that only one run has, or that different judges or versions scored."""


def metric_names(runs: Iterable[Run]) -> set[str]:
    """The names that `--metric` may choose from."""
    judges = [judge for run in runs for judge in run.info.judges]
    names = {(name, judge.name) for judge in judges for name in _with_derived(judge.metrics)}
    panel = len({judge.name for judge in judges}) > 1
    return {*MEASURES, *(name for name, _ in names), *(f"{name}@{judge}" for name, judge in names if panel)}


def comparable(a: Run, b: Run, wanted: Collection[str]) -> Comparable:
    """The metrics in `wanted`, or all that apply when it is empty."""
    judged: list[Metric] = []
    watching: list[Metric] = []
    with_claims: list[Metric] = []
    seen: set[str] = set()
    for judge in a.info.judges if _read_alike(a, b) else ():
        for name in judge.metrics:
            if not any(alike(judge, other, name) for other in b.info.judges):
                continue
            scores = [case_scores(run, judge.name, name) for run in (a, b)]
            metric = Metric(name, scores[0], scores[1], judge, judge.accuracy.get(name, ""))
            if name in SEE_REFUSALS:
                watching.append(metric)
            for each in _with_derived([name]):
                full_name = f"{each}@{judge.name}"
                if not wanted or each in wanted or full_name in wanted:
                    source = metric if each == name else _fully_supported(metric)
                    judged.append(replace(source, name=full_name if each in seen else each))
                    with_claims += [metric] if name == "faithfulness" else []
                seen.add(each)
    offered = [name for run in (a, b) for judge in run.info.judges for name in _with_derived(judge.metrics)]
    asked = [name for name in wanted if name not in MEASURES] if wanted else offered
    compared = {name for metric in judged for name in _spellings(metric)}
    return Comparable(
        metrics=judged + _computed(a, b, wanted),
        answer_rate=Metric(
            ANSWER_RATE,
            _answered(a, [metric.a for metric in watching]),
            _answered(b, [metric.b for metric in watching]),
        ),
        faithfulness=next(iter(with_claims), None),
        unlike=[name for name in dict.fromkeys(asked) if name not in compared],
    )


def _read_alike(a: Run, b: Run) -> bool:
    """The judges of an older run saw neither earlier turns nor all tool results."""
    return a.info.every_turn == b.info.every_turn or not any(
        len(result.case.turns) > 1 or any(turn.reply.tool_calls for turn in result.attempt.turns)
        for result in (*a.results, *b.results)
    )


def _spellings(metric: Metric) -> list[str]:
    name = metric.name.partition("@")[0]
    return [name, f"{name}@{metric.judge.name}"] if metric.judge else [name]


def _with_derived(names: Iterable[str]) -> list[str]:
    return [
        each for name in names for each in ([name, FULLY_SUPPORTED] if name == "faithfulness" else [name])
    ]


def alike(a: JudgeIdentity, b: JudgeIdentity, metric: str) -> bool:
    return (a.name, a.details, a.metrics[metric]) == (b.name, b.details, b.metrics.get(metric))


def _fully_supported(faithfulness: Metric) -> Metric:
    """Padding an answer dilutes its false claims in the mean, but not in this share."""

    def share(score: CaseScore) -> CaseScore:
        if score.value is None or (score.value == 1 and len(score.trials) == 1):
            return score
        trials = [[float(s.value == 1) for s in trial if isinstance(s, Scored)] for trial in score.trials]
        means = [sum(trial) / len(trial) for trial in trials if trial]
        repeats = tuple(tuple(map(Scored, trial)) for trial in trials)
        return CaseScore("scored", sum(means) / len(means), trials=repeats)

    a, b = ({case: share(score) for case, score in side.items()} for side in (faithfulness.a, faithfulness.b))
    return replace(faithfulness, a=a, b=b)


def _computed(a: Run, b: Run, wanted: Collection[str]) -> list[Metric]:
    names = tuple(name for name in MEASURES if name != ANSWER_RATE and name in wanted)
    if wanted and not names:
        return []
    first, second = computed_scores(a, names or None), computed_scores(b, names or None)
    # A run that never cites has no citation rate by itself, but one of 0 beside a run that does.
    for run, own, other in [(a, first, second), (b, second, first)]:
        if missing := tuple(other.keys() - own.keys()):
            own.update(computed_scores(run, missing))
    return [
        Metric(name, first[name], second[name]) for name in MEASURES if name in first and name != ANSWER_RATE
    ]


def _answered(run: Run, judged: list[Scores]) -> Scores:
    return {case: score for case, score in answer_shares(run, judged).items() if score.state == "scored"}
