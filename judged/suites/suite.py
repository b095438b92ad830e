"""A suite that has been read and checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

from judged.gates.contract import Contract
from judged.judges.choose import JudgeSettings
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, suggest
from judged.suites.sample import Sample
from judged.targets.protocol import TargetSettings
from judged.text.fingerprint import fingerprint

if TYPE_CHECKING:
    from judged.grounding.documents import Documents


@dataclass(frozen=True, kw_only=True)
class Suite:
    name: str
    path: Path | None
    """None for a table in memory."""
    variant: str | None
    target: TargetSettings
    cases: tuple[SuiteCase, ...]
    notes: tuple[str, ...]
    """How its tables were read, and which rows were skipped."""
    contract: Contract | None
    contract_fingerprint: str
    documents: "Documents | None"
    allow_passages: tuple[str, ...]
    timezone: tzinfo | None
    concurrency: int | None
    timeout_s: float
    judges: tuple[JudgeSettings, ...]
    metrics: tuple[str, ...]
    rules: str
    """A fingerprint of all but the cases that decides a verdict."""

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    @property
    def gated(self) -> bool:
        return self.contract is not None or any(case.expect or case.turn_expects for case in self.cases)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.rules, [fingerprint(case) for case in self.cases])

    def now(self) -> datetime:
        return datetime.now(self.timezone) if self.timezone else datetime.now().astimezone()

    def select(self, ids: Sequence[str], tags: Sequence[str]) -> "Suite":
        """Only the cases with one of these ids or tags; all of them when both are empty."""
        if not ids and not tags:
            return self
        known_tags = {tag for case in self.cases for tag in _tags(case)}
        for kind, names, known in (("id", ids, {case.id for case in self.cases}), ("tag", tags, known_tags)):
            for name in names:
                if name not in known:
                    raise InputError(
                        f"no case of {self.name} has the {kind} '{name}': {suggest(name, known)}"
                    )
        wanted = set(ids)
        return replace(
            self, cases=tuple(c for c in self.cases if c.id in wanted or not _tags(c).isdisjoint(tags))
        )

    def sampled(self, sample: Sample | None) -> "Suite":
        if not sample or len(self.cases) <= sample.size:
            return self
        taken = set(sample.ranked(case.id for case in self.cases)[: sample.size])
        cases = tuple(case for case in self.cases if case.id in taken)
        return replace(self, cases=cases, notes=self.notes + sample.note(len(cases), len(self.cases)))


def _tags(case: SuiteCase) -> set[str]:
    return {*case.tags, "regression"} if case.regression else set(case.tags)
