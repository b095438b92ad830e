"""A comparison's folder: comparison.json, and the pairwise judge's replies."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from judged.comparison.calls import Preference, Stability
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.store.atomic import write_whole
from judged.store.home import home, make_home
from judged.store.run_folder import INFO, adapter
from judged.store.run_writer import append_record, check_unused, new_run_id

DOCUMENT, PREFERENCES = "comparison.json", "pairwise.jsonl"


@dataclass(frozen=True)
class StoredSide:
    run: str
    folder: Path
    """Relative to the comparison's folder, so that they can be moved together."""


@dataclass(frozen=True)
class StoredCandidate:
    candidate: StoredSide
    rechecks: dict[str, Stability]
    against_baseline: dict[str, Any] | None = None
    """Kept whole, since the runs do not say that A was there as the BM25 baseline."""


@dataclass(frozen=True)
class Stored:
    """The part of comparison.json from which the rest can be worked out again."""

    baseline: StoredSide
    candidates: list[StoredCandidate]
    margin: float
    chosen_metrics: list[str]
    require_no_worse: bool
    command: str

    @property
    def sides(self) -> list[StoredSide]:
        return [self.baseline, *(each.candidate for each in self.candidates)]


def is_comparison(folder: Path) -> bool:
    return (folder / DOCUMENT).is_file()


def start_folder(out: Path | None, name: str) -> Path:
    """An earlier comparison may be replaced, since its runs can give it again. Nothing else may."""
    with writing(out):
        folder = out or make_home() / "comparisons" / new_run_id(datetime.now(), name)
        if (folder / INFO).exists():
            raise InputError(
                f"{folder} holds a run, whose reports would be overwritten: choose another --out"
            )
        if not is_comparison(folder):
            check_unused(folder)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / PREFERENCES).unlink(missing_ok=True)
    return folder


@contextmanager
def writing(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or folder}: cannot write here: {error.strerror}") from error


def add_preference(folder: Path, preference: Preference) -> None:
    with writing(folder), (folder / PREFERENCES).open("ab") as log:
        append_record(log, preference)


def write_document(folder: Path, document: dict[str, Any]) -> None:
    text = json.dumps(document, ensure_ascii=False, indent=2, allow_nan=False)
    write_whole(folder / DOCUMENT, [f"{text}\n".encode(errors="backslashreplace")])


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(f"{folder}: this comparison is damaged: compare its runs again") from error


def read_folder(folder: Path) -> tuple[Stored, list[Preference]]:
    log = folder / PREFERENCES
    with reading(folder):
        lines = log.read_bytes().splitlines() if log.exists() else []
        stored = adapter(Stored).validate_json((folder / DOCUMENT).read_bytes())
        return stored, [adapter(Preference).validate_json(line) for line in lines]


def comparisons_of(runs: Sequence[Run], known: Sequence[Path]) -> Iterator[Path]:
    """Those that name two of the runs: among the `known`, in the judged home, beside the runs, or here."""
    places = [home() / "comparisons", Path(), *(run.folder.parent for run in runs)] if len(runs) > 1 else []
    nearby = [file.parent for place in places for file in place.glob(f"*/{DOCUMENT}")]
    for folder in {each.resolve(): each for each in [*known, *nearby]}.values():
        with suppress(OSError):
            content = (folder / DOCUMENT).read_bytes()
            if sum(run.info.id.encode() in content for run in runs) > 1:
                yield folder
