"""Reading runs: finding a run folder by its name, and loading it."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from judged.config.secrets import mask_json, notice_environment_keys
from judged.records.errors import InputError, suggest
from judged.records.runs import FORMAT, Run, RunInfo
from judged.records.scores import ScoreRecord
from judged.records.verdicts import CaseResult
from judged.store.home import home

INFO, VERDICTS, SCORES = "run.json", "verdicts.jsonl", "scores.jsonl"
INDEX = "runs.jsonl"
"""In the judged home: the folder of every run, so that one written with --out is found by id too."""

Record = TypeVar("Record")


adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def load_run(reference: str | os.PathLike[str], like: RunInfo | None = None) -> Run:
    """A run by its folder, id, label or variant, or `latest`: the newest, and of `like`'s suite if any is."""
    notice_environment_keys()
    folder = find_run(reference, like)
    info = read_info(folder)
    return assemble(
        info, folder, _records(folder / VERDICTS, CaseResult), _records(folder / SCORES, ScoreRecord)
    )


def assemble(
    info: RunInfo, folder: Path, results: Iterable[CaseResult], scores: Iterable[ScoreRecord]
) -> Run:
    """A run from the lines of its logs, in which a later line replaces an earlier one."""
    by_id = {result.case.id: result for result in results}
    newest = {(record.case, record.trial, record.judge, record.repeat): record for record in scores}
    return Run(info, folder, tuple(by_id[id] for id in info.case_ids if id in by_id), tuple(newest.values()))


def find_run(reference: str | os.PathLike[str], like: RunInfo | None = None) -> Path:
    path, name = Path(reference).expanduser(), str(reference)
    if (path / INFO).is_file():
        return path
    named = (run for run in newest_first() if name in ("latest", run[1].id, run[1].label, run[1].variant))
    if found := max(named, key=partial(_kinship, like), default=None) if like else next(named, None):
        return found[0]
    if name == "latest":
        raise InputError(f"there is no run in {home()} yet: make one with `judged run SUITE`")
    if path.is_file():
        raise InputError(
            f"{path} is a file, not a run: make a run of it with `judged run {path} --out FOLDER`"
        )
    if inside := runs_inside(path):
        raise InputError(
            f"{path} is not a run, but holds some: name one of {', '.join(map(str, inside[:30]))}"
        )
    if path.is_dir():
        raise InputError(f"{path} is not a run folder: it has no {INFO}")
    names = {"latest"} | {
        each for _, info in newest_first() for each in (info.id, info.label, info.variant) if each
    }
    raise InputError(f"'{name}' is neither a run folder nor the id or label of a run: {suggest(name, names)}")


def _kinship(like: RunInfo, run: tuple[Path, RunInfo]) -> tuple[bool, bool]:
    paths = [info.suite_path and Path(info.suite_path).resolve() for info in (like, run[1])]
    return run[1].suite == like.suite, paths[0] == paths[1]


def runs_inside(folder: Path) -> list[Path]:
    """As in the --out of several variants."""
    return sorted(info.parent for info in folder.glob(f"*/{INFO}"))


def list_runs() -> list[tuple[Path, RunInfo]]:
    """Every run that still exists, oldest first."""
    return list(newest_first())[::-1]


def newest_first() -> Iterator[tuple[Path, RunInfo]]:
    for folder in indexed_folders():
        # One that was moved or deleted must not hide the others.
        with suppress(InputError):
            yield folder, read_info(folder)


def indexed_folders() -> Iterator[Path]:
    """Where runs were written, newest first. Some may be gone."""
    index = home() / INDEX
    for line in dict.fromkeys(reversed(index.read_bytes().splitlines() if index.is_file() else [])):
        with suppress(ValueError):
            yield Path(os.path.normpath(home() / json.loads(line)))


def read_info(folder: Path) -> RunInfo:
    return read_versioned(folder / INFO, RunInfo, FORMAT)


def read_versioned(path: Path, kind: type[Record], newest_format: int) -> Record:
    try:
        content = _masked(path.read_bytes())
        if json.loads(content)["format"] > newest_format:
            raise InputError(f"{path}: a newer judged wrote this: upgrade judged to open it")
        record: Record = adapter(kind).validate_json(content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: this is damaged, or not the file that judged wrote: restore it") from error
    return record


def _masked(content: bytes) -> bytes:
    """A key that was not known as one when it was stored goes no further."""
    return mask_json(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _records(path: Path, kind: type[Record]) -> Iterator[Record]:
    if not path.exists():
        return
    read = adapter(kind).validate_json
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                yield read(_masked(line))
            except ValidationError as error:
                # A last line without its end was cut off by a kill; its case had not finished.
                if line.strip() and line.endswith(b"\n"):
                    raise InputError(
                        f"{path}:{number}: this line is damaged: delete it, and --resume does that case again"
                    ) from error
