"""A judge's own noise, and how far the judges of a panel agree."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from judged.records.scores import Score, Scored
from judged.stats.intervals import Interval, wilson
from judged.stats.variance import Split, interval_alpha, repeat_deviation, split_variance
from judged.summary.case_scores import CaseScore


@dataclass(frozen=True, slots=True)
class Unstable:
    case: str
    values: tuple[float | None, ...]
    """The repeats of its least stable answer; None where the judge abstained."""


@dataclass(frozen=True, slots=True)
class Noise:
    state: Literal["measured", "deterministic", "not measured"]
    split: Split
    deviation: Interval | None = None
    """The standard deviation between repeats; its `n` counts the answers that were repeated."""
    claim_flips: Interval | None = None
    """The share of repeated claims whose verdict was not always the same."""
    alpha: float | None = None
    unstable: tuple[Unstable, ...] = ()
    """Every case whose repeats differ, the least stable first."""


@dataclass(frozen=True, slots=True)
class Agreement:
    metric: str
    judges: tuple[str, str]
    n: int
    """Cases that both judges scored."""
    alpha: float | None
    mean_gap: float | None
    """The mean absolute difference."""


def judge_noise(scores: Mapping[str, CaseScore], deterministic: bool) -> Noise:
    cases = [
        [values for trial in score.trials if (values := [s.value for s in trial if isinstance(s, Scored)])]
        for score in scores.values()
        if score.state == "scored"
    ]
    split = split_variance(cases, deterministic)
    if deterministic:
        return Noise("deterministic", split)
    answers = [repeats for trials in cases for repeats in trials]
    deviation = repeat_deviation(answers)
    repeated = [(case, trial) for case, score in scores.items() for trial in score.trials if len(trial) > 1]
    flips = [flipped for _, trial in repeated for flipped in _flips(trial)]
    return Noise(
        "measured" if deviation else "not measured",
        split,
        deviation,
        wilson(sum(flips), len(flips)) if flips else None,
        interval_alpha(answers),
        _unstable(repeated),
    )


def agreement(metric: str, judges: tuple[str, str], *scores: Mapping[str, CaseScore]) -> Agreement:
    first, second = scores
    pairs = [
        (one, other)
        for case, score in first.items()
        if (one := score.value) is not None and (other := second[case].value) is not None
    ]
    gap = sum(abs(one - other) for one, other in pairs) / len(pairs) if pairs else None
    return Agreement(metric, judges, len(pairs), interval_alpha(pairs), gap)


def _flips(repeats: tuple[Score, ...]) -> list[bool]:
    """For each claim that more than one repeat judged, whether its verdict changed."""
    verdicts: dict[tuple[int | None, int, int], list[str]] = {}
    for score in repeats:
        for claim in score.claims if isinstance(score, Scored) else ():
            verdicts.setdefault((claim.turn, claim.start, claim.end), []).append(claim.verdict)
    return [len(set(given)) > 1 for given in verdicts.values() if len(given) > 1]


def _unstable(repeated: list[tuple[str, tuple[Score, ...]]]) -> tuple[Unstable, ...]:
    found = []
    for case, repeats in repeated:
        values = tuple(s.value if isinstance(s, Scored) else None for s in repeats if s.state != "error")
        numbers = [value for value in values if value is not None]
        if len(set(values)) > 1 or any(_flips(repeats)):
            found.append((1.0 if None in values else max(numbers) - min(numbers), Unstable(case, values)))
    worst: dict[str, Unstable] = {}
    for _, unstable in sorted(found, key=lambda each: -each[0]):
        worst.setdefault(unstable.case, unstable)
    return tuple(worst.values())
