"""Where keys, ratings and calibrations are kept."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from judged.comparison.folder import writing
from judged.people.rating.records import FORMAT, PAGE_ID, Key, Ratings, System
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.store.atomic import write_whole
from judged.store.home import home, make_home
from judged.store.run_folder import INFO, adapter, newest_first, read_info, read_versioned

PAGE, KEY = "rate.html", "key.json"
RATINGS, CALIBRATION = "ratings", "calibration.json"
"""In a run's folder. The first holds one file for each page."""

Record = TypeVar("Record")


def write_page(out: Path | None, page: str, key: Key) -> Path:
    """The judged home keeps a copy of the key, so that a rater's file finds it from anywhere."""
    folder = out or home() / "pages" / key.page
    for name in (PAGE, KEY):
        if (folder / name).exists():
            raise InputError(
                f"{folder} already holds a {name}, which raters' files may need: choose another --out"
            )
    with writing(folder):
        write_record(make_home() / "pages" / key.page / KEY, key)
        write_record(folder / KEY, key)
        write_whole(folder / PAGE, [page.encode(errors="replace")])
    return folder


def read_key(path: Path) -> Key:
    """Given as the file, or as its folder."""
    return read_record(path / KEY if path.is_dir() else path, Key)


def find_key(page: str, near: Sequence[Path]) -> Key | None:
    """Look in the judged home, in and just below the `near` folders, and above them."""
    if not re.fullmatch(PAGE_ID, page):
        return None
    for path in _key_places(page, near):
        # key.json is a common name, and another program's is none of our business.
        if path.is_file() and page.encode() in path.read_bytes():
            return read_record(path, Key)
    return None


def _key_places(page: str, near: Sequence[Path]) -> Iterator[Path]:
    yield home() / "pages" / page / KEY
    for folder in near:
        yield from (folder / KEY, folder.resolve().parent / KEY)
        yield from folder.glob(f"*/{KEY}")


def folder_of(system: System) -> Path | None:
    """The folder that holds a rated run now, if any does."""
    if system.folder and (Path(system.folder) / INFO).is_file():
        folder, here = Path(system.folder), Path.cwd()
        if read_info(folder).id == system.run:
            return folder.relative_to(here) if folder.is_relative_to(here) else folder
    return next((folder for folder, info in newest_first() if info.id == system.run), None)


def lineage(run: Run) -> dict[str, Path]:
    """The folders, by id, of a run and of those that it was rejudged from, which hold the same answers."""
    found, parent = {run.info.id: run.folder}, run.info.rejudged_from
    for folder, info in newest_first() if parent else ():
        if info.id == parent:
            found[info.id], parent = folder, info.rejudged_from
    return found


def ratings_file(folder: Path, page: str) -> Path:
    return folder / RATINGS / f"{page}.json"


def stored_ratings(folder: Path) -> dict[str, Ratings]:
    """By page."""
    pages = [read_record(path, Ratings) for path in sorted((folder / RATINGS).glob("page-*.json"))]
    return {page.key.page: page for page in pages if page.key}


def calibration_files(folder: Path) -> list[Path]:
    """The run's own first."""
    return [*folder.glob(CALIBRATION), *sorted(folder.glob("calibration-*.json"))]


def write_record(path: Path, record: object) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, [adapter(type(record)).dump_json(record, indent=1)])


def read_record(path: Path, kind: type[Record]) -> Record:
    return read_versioned(path, kind, FORMAT)
