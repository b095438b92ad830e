"""How often a target gets a case right when it is asked several times: pass@k and pass^k."""

from dataclasses import dataclass
from math import comb

from judged.records.runs import Run
from judged.records.verdicts import CaseResult
from judged.stats.intervals import Interval, rate_interval

_EVERY_K_UP_TO = 10


@dataclass(frozen=True)
class Reliability:
    """Means over the cases of the unbiased estimates, which draw k of a case's trials."""

    k: int
    pass_at_k: Interval
    """The chance that at least one of k trials passes."""
    pass_hat_k: Interval
    """The chance that all k pass."""


def reliability(run: Run) -> tuple[Reliability, ...]:
    """Nothing for a single trial, or for a suite without gates."""
    n = run.info.trials
    if n == 1 or not run.info.gated or not run.results:
        return ()
    passes = [_passes(result) for result in run.results]
    groups = [result.case.group or (result.case.id,) for result in run.results]

    def drawing(k: int) -> Reliability:
        all_among = {some: comb(some, k) / comb(n, k) for some in {*passes, *(n - c for c in passes)}}
        at_least_one = rate_interval([1 - all_among[n - c] for c in passes], groups)
        return Reliability(k, at_least_one, rate_interval([all_among[c] for c in passes], groups))

    return tuple(drawing(k) for k in range(1, n + 1) if k <= _EVERY_K_UP_TO or k % 10 == 0 or k == n)


def _passes(result: CaseResult) -> int:
    """A retry comes only after a failure, so to count it would flatter the target."""
    return sum({each.trial: each.passed for each in reversed(result.attempts)}.values())
