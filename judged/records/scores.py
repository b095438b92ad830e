"""What judges are given and what they return: the lines of scores.jsonl."""

from dataclasses import dataclass, field
from typing import Literal

from judged.records.replies import ToolCall
from judged.records.usage import Usage

State = Literal["scored", "abstained", "skipped", "error"]
STATES: tuple[State, ...] = ("scored", "abstained", "skipped", "error")
ClaimVerdict = Literal["supported", "contradicted", "unsupported", "no_claim"]
Input = Literal["question", "answer", "contexts", "reference", "steps", "conversation", "expected_tools"]
Cause = Literal[
    "failed_gates",
    "not_applicable",
    "no_question",
    "no_answer",
    "no_evidence",
    "no_reference",
    "no_steps",
    "declined",
    "no_claim",
    "judge_failed",
    "halted",
    "other",
]


@dataclass(frozen=True, slots=True)
class SampleTurn:
    message: str
    answer: str
    steps: tuple[ToolCall, ...] = ()
    contexts: tuple[str, ...] = ()
    """The evidence that was new in this turn."""


@dataclass(frozen=True, slots=True)
class Sample:
    """One answer to judge. It holds no verdict, case id or name of a system."""

    answer: str
    question: str = ""
    contexts: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    history: tuple[tuple[str, str], ...] = ()
    """Earlier turns, as the user's message and the answer to it."""
    metrics: tuple[str, ...] = ("faithfulness", "relevancy")
    """The metrics to score. The sample has every input that they need."""
    conversation: tuple[SampleTurn, ...] = ()
    """Every turn, this one included. Faithfulness and relevancy are given it only if they name it."""
    system: str = ""
    """The system prompt of that conversation, where a log has it."""
    expected_tools: tuple[str, ...] = ()

    @property
    def steps(self) -> tuple[ToolCall, ...]:
        return tuple(call for turn in self.conversation for call in turn.steps)


@dataclass(frozen=True, slots=True)
class Evidence:
    """The text `contexts[context][start:end]`."""

    context: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Claim:
    """The text `answer[start:end]`, as judged."""

    text: str
    start: int
    end: int
    verdict: ClaimVerdict
    evidence: tuple[Evidence, ...] = ()
    risk: float | None = None
    """The probability that the claim is not supported, where the judge gives one."""
    reason: str = ""
    faulty: tuple[tuple[int, int], ...] = ()
    """In a failed claim, the start and end in the answer of the words at fault, where the judge can tell."""
    turn: int | None = None
    """Whose answer holds it, counted from 1. None stands for the last turn, or the only one."""
    unconfirmed: bool = False
    """It has a figure that may be derived from the contexts' figures, but code found no working for it."""
    decided_by: Literal["local", "llm"] | None = None
    """In a cascade, whose verdict this is."""
    local_risk: float | None = None
    """Where the LLM decided, the risk that the local judge gave."""

    @property
    def failed(self) -> bool:
        return self.verdict in ("contradicted", "unsupported")


@dataclass(frozen=True, slots=True)
class Scored:
    value: float
    risk: float | None = None
    claims: tuple[Claim, ...] = ()
    reason: str = ""
    state: Literal["scored"] = "scored"
    turns: tuple[float | None, ...] = ()
    """In a case of several turns, the value of each; None where a turn has none."""

    def __post_init__(self) -> None:
        for number in (self.value, self.risk or 0):
            if not 0 <= number <= 1:
                raise ValueError(f"a score must be between 0 and 1, not {number}")


@dataclass(frozen=True, slots=True)
class Unscored:
    state: Literal["abstained", "skipped", "error"]
    reason: str
    """For people. Code goes by `cause`."""
    cause: Cause = "other"

    def __post_init__(self) -> None:
        # Version 0.1.0 stored no cause, and --min depends on this one.
        if self.cause == "other" and self.reason.startswith("there is no evidence: put `contexts`"):
            object.__setattr__(self, "cause", "no_evidence")


Score = Scored | Unscored


def judge_failed(reason: str) -> Unscored:
    return Unscored("error", reason, "judge_failed")


@dataclass(frozen=True, slots=True)
class Triage:
    """How sure the local judge was of one answer, which decides whether a cascade asks its LLM."""

    route: Literal["sure", "doubtful", "audit"]
    """An `audit` is of a sure answer."""
    forecast: Usage | None = None
    """From the local judge alone: about what a cascade would use for this answer."""
    flagged: dict[str, tuple[bool, bool]] = field(default_factory=dict)
    """By metric, whether the local judge and the LLM found fault in an audit. Empty if the audit failed."""
    relevancy: float | None = None
    """In a cascade, the local judge's own."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """A judge's answer for one sample: a score for each of the sample's metrics."""

    scores: dict[str, Score]
    usage: Usage | None = None
    """What was sent for it in this run; None when it took no request."""
    notes: tuple[str, ...] = ()
    """Facts that belong in the run's record, such as a parameter that the endpoint refused."""
    withheld: tuple[str, ...] = ()
    """Sentences of the contexts that the judge was not shown, being planted instructions."""
    triage: tuple[Triage, ...] = ()
    """From the local judge or a cascade, one for each turn that it read."""


@dataclass(frozen=True, slots=True)
class ScoreRecord:
    case: str
    trial: int
    judge: str
    repeat: int
    judgement: Judgement


@dataclass(frozen=True, slots=True)
class MetricIdentity:
    version: str
    inputs: tuple[Input, ...]


@dataclass(frozen=True, slots=True)
class JudgeIdentity:
    """What produced a score. Scores are compared only between judges that agree in this."""

    name: str
    """The spec, such as `local` or `openai:gpt-4o-mini`."""
    metrics: dict[str, MetricIdentity]
    deterministic: bool = False
    details: dict[str, str] = field(default_factory=dict)
    """Whatever else changes its scores: model revisions, settings. Never a key or a header."""
    accuracy: dict[str, str] = field(default_factory=dict, compare=False)
    """By metric, a sentence on how well it agrees with people, where that has been measured."""
