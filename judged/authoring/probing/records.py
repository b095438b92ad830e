"""What a probe found: probe.json in the run's folder."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

FORMAT = 1
PROBE = "probe.json"

Kind = Literal["number", "name", "negation", "invention", "refusal", "truncation"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Outcome = Literal["caught", "missed", "unknown"]
"""`unknown`: the gates that could be applied let it through, but the case has others."""
Expect = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Finding:
    """One kind of fault in one answer."""

    kind: Kind
    outcome: Outcome
    was: str
    now: str
    """The words that were changed, before and after."""
    stopped_by: str | None = None
    answer: str | None = None
    """With the fault in it, unless it was caught."""
    gate: Expect | None = None
    """It passes the untouched answer and stops this one. A gate that the case has is given whole."""
    narrow: bool = False
    """That gate stops only this wording of the fault, or asks for what the reference lacks."""


@dataclass(frozen=True, slots=True)
class ProbedCase:
    id: str
    findings: tuple[Finding, ...]
    """A kind that could not be planted has none."""
    expect: Expect = field(default_factory=dict)
    """The gates of all findings together, but for the narrow ones."""
    unapplied: tuple[str, ...] = ()
    """Gates that could not be applied as the run did."""
    dated: bool = False
    """Its gates depend on the day, so a suggested one may hold only on the day of the run."""

    @property
    def missed(self) -> list[Kind]:
        return [each.kind for each in self.findings if each.outcome == "missed"]

    @property
    def not_applicable(self) -> list[Kind]:
        planted = {each.kind for each in self.findings}
        return [kind for kind in KINDS if kind not in planted]


@dataclass(frozen=True, slots=True)
class ProbedJudge:
    name: str
    flagged: dict[str, bool]
    """By case, whether it found fault in the untouched answer."""
    caught: dict[Kind, dict[str, bool]]
    """By case, whether it found a fault that the untouched answer does not have."""
    unjudged: dict[str, int]
    """How many answers it could not judge, by the reason."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Probe:
    format: int = FORMAT
    run: str
    seed: int
    cases: tuple[ProbedCase, ...]
    """Those that passed, in the suite's order."""
    judges: tuple[ProbedJudge, ...] = ()
    notes: tuple[str, ...] = ()
