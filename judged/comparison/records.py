"""A finished comparison. Reports show these values and compute nothing.

A is the baseline and B a candidate. Every difference is B minus A.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from judged.comparison.baseline import AgainstBaseline
from judged.comparison.calls import Preference, Stability
from judged.records.runs import RunInfo
from judged.records.scores import Claim
from judged.records.usage import Usage
from judged.records.verdicts import CaseResult
from judged.stats.paired import Outcome
from judged.summary.case_scores import CaseScore

Advice = Literal["ship", "do_not_ship", "not_shown"]
Change = Literal["broke", "broke_guard", "fixed", "turned_flaky"]
ResourceName = Literal["latency_median", "latency_p95", "tokens", "cost"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Side:
    name: str
    """Unique in this comparison."""
    info: RunInfo
    folder: Path
    without_verdict: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class CasePair:
    """One case in both runs. `a.case`, `a.verdict`, `a.answer` and `a.failures` tell the rest."""

    id: str
    """The baseline's id. In tables without ids, `b.case.id` may be another row."""
    a: CaseResult
    b: CaseResult
    cluster: int
    """Cases with one number share a group or a question."""
    scores: dict[str, tuple[CaseScore, CaseScore]]
    """A's and B's, by metric name. A metric that does not apply to the case is absent."""
    deltas: dict[str, float]
    """For the metrics that have a value on both sides."""
    drop: float
    """The largest fall in any metric, where a score that B lost falls to 0, and faithfulness that only B
    has falls from 1. Negative when all rose."""
    claims: tuple[Sequence[Claim], Sequence[Claim]]
    """Of each side's `attempt`, as most repeats judged them."""
    same: bool
    """Whether both gave the same answers from the same evidence."""
    change: Change | None
    stability: Stability | None
    """Set for a broken case that was tried again."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PassRates:
    """The shares of paired cases that passed at the first attempt, with a 95% interval."""

    a: float
    b: float
    delta: float
    low: float
    high: float
    n: int
    mcnemar_p: float


@dataclass(frozen=True, slots=True, kw_only=True)
class GateComparison:
    outcome: Literal["held", "regressed", "none_defined"]
    broke: tuple[CasePair, ...]
    broke_guard: tuple[CasePair, ...]
    """Cases that FAIL on both sides, where B leaks or calls something forbidden that A does not."""
    fixed: tuple[CasePair, ...]
    turned_flaky: tuple[CasePair, ...]
    still_failing: tuple[CasePair, ...]
    """The cases that FAIL on both sides."""
    failing_unpaired: tuple[CaseResult, ...]
    """B's added and edited cases that FAIL."""
    first_attempt: PassRates

    @property
    def changed(self) -> dict[Change, tuple[CasePair, ...]]:
        """The gravest kind first."""
        return {
            "broke": self.broke,
            "broke_guard": self.broke_guard,
            "turned_flaky": self.turned_flaky,
            "fixed": self.fixed,
        }

    @property
    def listed(self) -> dict[str, tuple[CasePair, ...]]:
        """Every pair with a failure that is news or still stands, once."""
        in_both = tuple(pair for pair in self.still_failing if not pair.change)
        return {
            "broke": self.broke,
            "broke_guard": self.broke_guard,
            "fails_in_both": in_both,
            "turned_flaky": self.turned_flaky,
            "fixed": self.fixed,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangedClaim:
    """A claim that is unsupported or contradicted in one run, and not in the other."""

    case: str
    claim: Claim
    text: str
    """As it stands in the answer."""
    faulty: tuple[tuple[int, int], ...]
    """Spans of `text`: those that the judge blames, or else the words that no evidence holds."""
    evidence: str | None
    """The nearest sentence of the evidence."""
    other_answer: Literal["answered", "declined", "not_judged"]
    other_claim: Claim | None
    """What the other run said in its place."""

    @property
    def faulty_words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.faulty]


@dataclass(frozen=True, slots=True, kw_only=True)
class ClaimChanges:
    judge: str
    outcome: Literal["worse", "better", "inconclusive"]
    """`inconclusive` unless it is beyond chance, and the cases that moved one way exceed the margin."""
    new: tuple[ChangedClaim, ...]
    """B's, the riskiest first."""
    mended: tuple[ChangedClaim, ...]
    """A's."""
    in_both: int
    n: int
    """The cases whose claims are known on both sides. A refusal has none."""
    clusters: int
    cases_worse: int
    """Those with more new claims than mended ones."""
    cases_better: int
    p: float
    """Of the exact sign-flip test on each cluster's new claims minus its mended ones."""
    beyond_chance: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Dropout:
    """Cases that lack a score on one side or both, for one reason."""

    missing_in: Literal["baseline", "candidate", "both"]
    reason: str
    count: int
    counted_as_zero: bool
    """Whether the lower bound takes them as 0 in the candidate."""


@dataclass(frozen=True, slots=True, kw_only=True)
class MetricComparison:
    name: str
    outcome: Outcome
    a: float | None
    """The mean over the `n` paired cases. None, like `b` and `delta`, when `n` is 0."""
    b: float | None
    delta: float | None
    low: float
    high: float
    n: int
    clusters: int
    cases_needed: int | None
    """For `inconclusive`: about how many cases in all would settle it, if more of the same would."""
    dropped: int
    dropouts: tuple[Dropout, ...]
    judge: str | None
    """None for a computed metric."""
    accuracy: str
    """A sentence on that judge's measured accuracy, or empty."""
    noise_sd: float | None
    """The judge's own standard deviation on one answer; None when it was not measured."""
    noise: str
    """The same in words: `deterministic`, `not measured`, `sd 0.04` or `computed`."""
    reading: str
    """The outcome as a sentence: "No worse, as measured by local."."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Resource:
    """What the target spent on the paired cases. Listed only when both runs recorded it."""

    name: ResourceName
    label: str
    """Such as "Latency, median"."""
    unit: Literal["s", "tokens", "USD"]
    a: float
    b: float
    delta: float
    ratio: float | None
    """B ÷ A; None when A is 0."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TagComparison:
    """Plain counts and means, to show where to look. They carry no outcome."""

    tag: str
    n: int
    passed_a: int
    passed_b: int
    deltas: dict[str, float]
    """By metric name, for the metrics with a paired score under this tag."""


@dataclass(frozen=True, slots=True, kw_only=True)
class WinRate:
    """The candidate against the baseline before the pairwise judge. It has no part in the advice."""

    judge: str
    rate: float | None
    """A tie counts half. None when no pair got a usable reply in both orders."""
    low: float
    high: float
    n: int
    wins: int
    losses: int
    ties: int
    order_decided: int
    """Pairs whose two orders disagreed. They count as ties."""
    order_decided_rate: float | None
    errors: int
    """Pairs left out for want of a usable reply."""
    sign_test_p: float
    usage: Usage


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    side: Side
    advice: Advice
    reason: str
    """The advice with its reason, as one plain sentence."""
    doubts: tuple[str, ...]
    """What keeps it from being shown as good as the baseline, apart from broken cases and the scores."""
    unchanged: bool
    """It has all of A's cases, and gave the same answers from the same evidence in each."""
    gates: GateComparison
    claims: ClaimChanges | None
    """None unless faithfulness is compared, by a judge that gives claims."""
    metrics: tuple[MetricComparison, ...]
    answer_rate: MetricComparison | None
    """None when every case expects a refusal."""
    not_compared: tuple[str, ...]
    """Judge metrics that the two runs did not score alike. A note names the command that mends it."""
    pairs: tuple[CasePair, ...]
    """Every paired case, with the largest drop first."""
    added: tuple[str, ...]
    removed: tuple[str, ...]
    edited: tuple[str, ...]
    resources: tuple[Resource, ...]
    tags: tuple[TagComparison, ...]
    pairwise: WinRate | None
    against_baseline: AgainstBaseline | None
    """When A is the BM25 baseline of `--baseline bm25`."""
    notes: tuple[str, ...]
    """Sentences that a reviewer should read, most important first."""

    @property
    def differences(self) -> tuple[MetricComparison, ...]:
        """Everything that has an outcome: the rows of the plot."""
        return (*self.metrics, self.answer_rate) if self.answer_rate else self.metrics


@dataclass(frozen=True, slots=True, kw_only=True)
class Rank:
    name: str
    rank: int
    strength: float
    """Bradley-Terry: the strengths sum to 1, and i beats j with probability sᵢ ÷ (sᵢ + sⱼ)."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    baseline: Side
    candidates: tuple[Candidate, ...]
    margin: float
    level: float
    """The level of each metric's interval, raised so that all of them hold together at 95%."""
    chosen_metrics: tuple[str, ...]
    """As given with `--metric`; empty for all that apply."""
    require_no_worse: bool
    ranking: tuple[Rank, ...]
    """Best first. Empty without a pairwise judge and three runs."""
    preferences: tuple[Preference, ...]
    command: str
    """A command line that repeats the comparison."""
    exit_code: int

    @property
    def sides(self) -> list[Side]:
        """The baseline first."""
        return [self.baseline, *(candidate.side for candidate in self.candidates)]

    @property
    def names(self) -> list[str]:
        return [side.name for side in self.sides]

    @property
    def deciding(self) -> Candidate:
        """The candidate that fared worst, which speaks for the comparison as a whole."""
        order = ("do_not_ship", "not_shown", "ship")
        return min(
            self.candidates, key=lambda each: (each.gates.outcome != "regressed", order.index(each.advice))
        )
