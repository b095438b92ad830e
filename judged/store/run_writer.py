"""Writing a run folder, a line as each case finishes."""

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, TypeVar

from filelock import FileLock, Timeout

from judged.config.secrets import mask_json
from judged.records.errors import InputError
from judged.records.runs import Run, RunInfo
from judged.records.scores import ScoreRecord
from judged.records.verdicts import CaseResult
from judged.store.atomic import write_whole
from judged.store.home import home, make_home
from judged.store.run_folder import INDEX, INFO, SCORES, VERDICTS, adapter, assemble, load_run, read_info

Record = TypeVar("Record")


class CannotWrite(InputError):
    """The disk refused a line. All lines before it are whole."""


class RunWriter:
    def __init__(self, run: Run, verdicts: BinaryIO, scores: BinaryIO) -> None:
        self.info, self.folder = run.info, run.folder
        self.results = {result.case.id: result for result in run.results}
        self.scores = list(run.scores)
        self._verdicts, self._scores = verdicts, scores

    @property
    def run(self) -> Run:
        return assemble(self.info, self.folder, self.results.values(), self.scores)

    def add_result(self, result: CaseResult) -> None:
        self.results[result.case.id] = _append(self._verdicts, result)

    def add_score(self, record: ScoreRecord) -> None:
        self.scores.append(_append(self._scores, record))


def append_record(log: BinaryIO, record: Record) -> Record:
    """Write the record, and return it as it was stored: with any key masked."""
    kind = adapter(type(record))
    line = kind.dump_json(record).decode()
    masked = mask_json(line)
    content = memoryview(f"{masked}\n".encode())
    while content:
        content = content[log.write(content) :]
    return record if masked == line else kind.validate_json(masked)


def _append(log: BinaryIO, record: Record) -> Record:
    try:
        return append_record(log, record)
    except OSError as error:
        raise CannotWrite(
            f"{log.name}: {error.strerror}: what had finished is kept; make room and add --resume"
        ) from error


def new_run_id(now: datetime, name: str) -> str:
    words = re.sub(r"[^A-Za-z0-9]+", "-", name)[:40]
    return f"{now:%Y%m%d-%H%M%S}-{words}-{secrets.token_hex(2)}".replace("--", "-")


def default_folder(info: RunInfo) -> Path:
    return home() / "runs" / info.id


def check_unused(folder: Path) -> None:
    if (folder / INFO).exists():
        raise InputError(
            f"{folder} already holds a run: choose another --out, or finish that run with --resume"
        )
    for name in (VERDICTS, SCORES, "report.html", "report.md", "junit.xml"):
        if (folder / name).exists():
            raise InputError(
                f"{folder} already holds a {name}, which would be overwritten: choose another --out"
            )


@contextmanager
def open_run(folder: Path, info: RunInfo, new: bool) -> Iterator[RunWriter]:
    """Start a new run, or go on with the one in the folder. One process writes at a time."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
            if new:
                _start(folder, info)
            else:
                _renew_minimums(folder, info)
            logs = [stack.enter_context(_open_log(folder / name)) for name in (VERDICTS, SCORES)]
        except Timeout:
            raise InputError(
                f"another process is writing to {folder}: wait for it, or choose another --out"
            ) from None
        except OSError as error:
            raise InputError(f"{error.filename or folder}: cannot write here: {error.strerror}") from error
        yield RunWriter(load_run(folder), *logs)


def _start(folder: Path, info: RunInfo) -> None:
    check_unused(folder)
    with (make_home() / INDEX).open("a", encoding="utf-8") as index:
        # The line starts with its break, so that a torn one before it cannot spoil it.
        index.write("\n" + json.dumps(_from_home(folder)))
    _write_info(folder, info)


def _renew_minimums(folder: Path, info: RunInfo) -> None:
    """A resumed run keeps its minimums unless it is given others."""
    old = read_info(folder)
    new = replace(old, minimums=info.minimums or old.minimums, min_each=info.min_each or old.min_each)
    if new != old:
        _write_info(folder, new)


def _write_info(folder: Path, info: RunInfo) -> None:
    write_whole(folder / INFO, [adapter(RunInfo).dump_json(info, indent=2)])


def _from_home(folder: Path) -> str:
    """Relative inside the project, so that its history survives a move or a CI cache."""
    folder, base = folder.resolve(), home().resolve()
    return os.path.relpath(folder, base) if folder.is_relative_to(base.parent) else str(folder)


def _open_log(path: Path) -> BinaryIO:
    """Unbuffered, so that a kill loses nothing; and rid of the torn line that a kill may have left."""
    if path.exists():
        with path.open("r+b") as log:
            log.truncate(sum(len(line) for line in log if line.endswith(b"\n")))
    return path.open("ab", buffering=0)
