"""A run: run.json and the two logs beside it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from judged.records.scores import JudgeIdentity, ScoreRecord
from judged.records.verdicts import CaseResult

FORMAT = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class RunInfo:
    format: int = FORMAT
    id: str
    started: datetime
    """In the suite's time zone."""
    suite: str
    suite_path: str | None = None
    suite_fingerprint: str = ""
    target: str = "recorded"
    target_fingerprint: str = ""
    variant: str | None = None
    label: str | None = None
    gated: bool = False
    """Whether the suite defines a contract or any gate."""
    contract: str | None = None
    """The fingerprint of the suite's contract: empty if it has none, and None if that was not recorded."""
    allow_passages: tuple[str, ...] = ()
    """Text that judges see although the scan matches it."""
    judges: tuple[JudgeIdentity, ...] = ()
    endpoints: dict[str, str] = field(default_factory=dict)
    """By judge, its address if that is not OpenAI's; without any password or query."""
    specs: dict[str, str] = field(default_factory=dict)
    """By judge, what --judge would say if that is not its name: the path of its file."""
    metrics: tuple[str, ...] = ()
    """The metrics that were asked for: names, or paths of metric files."""
    repeats: int | None = None
    """None: every answer once, and a seeded sample a second time."""
    trials: int = 1
    pass_share: float | None = None
    """The share of its trials that a case must pass. None: the first trial and its retry decide."""
    seed: int = 0
    minimums: dict[str, float] = field(default_factory=dict)
    """The least mean that the user asked of a metric."""
    min_each: dict[str, float] = field(default_factory=dict)
    """The least score that the user asked of every case."""
    git_commit: str | None = None
    version: str = ""
    command: str = ""
    """A command line that repeats the run."""
    notes: tuple[str, ...] = ()
    """Which rows of the suite's tables were skipped."""
    rejudged_from: str | None = None
    every_turn: bool = False
    """False up to version 0.2.0, which judged only a case's last turn, and on less of its evidence."""
    case_ids: tuple[str, ...]

    def __post_init__(self) -> None:
        # Two servers may give one name to different models, so the address is part of a judge's identity.
        judges = tuple(
            replace(judge, details=judge.details | {"address": address})
            if (address := self.endpoints.get(judge.name))
            else judge
            for judge in self.judges
        )
        object.__setattr__(self, "judges", judges)

    @property
    def title(self) -> str:
        return self.label or self.variant or self.suite


@dataclass(frozen=True, slots=True)
class Run:
    info: RunInfo
    folder: Path
    results: tuple[CaseResult, ...]
    """In the suite's order. A case without a verdict is only in `info.case_ids`."""
    scores: tuple[ScoreRecord, ...]
    """The newest record for each case, trial, judge and repeat."""
