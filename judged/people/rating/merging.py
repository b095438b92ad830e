"""A page's new ratings join those that are stored with its runs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from judged.people.calibration.records import Calibration
from judged.people.rating import storage
from judged.people.rating.files import folded_name
from judged.people.rating.records import Rating, Ratings
from judged.text.wording import listing


def merge_ratings(read: Ratings) -> tuple[Ratings, list[Path], list[str]]:
    """All the ratings of the page, the folders that now hold them, and notes. A table's are not stored."""
    if not read.key:
        return read, [], []
    folders, notes = [], []
    for system in read.key.systems:
        if folder := system.run and storage.folder_of(system):
            folders.append(folder)
        elif system.run:
            notes.append(f"The run {system.run} is no longer at {system.folder}: nothing is stored with it.")
    whole, said = _store(read, read.key.page, folders)
    return whole, folders, notes + said


def _store(read: Ratings, page: str, folders: Sequence[Path]) -> tuple[Ratings, list[str]]:
    """Each rater's new ratings take the place of that rater's earlier ones."""
    paths = [storage.ratings_file(folder, page) for folder in folders]
    earlier = next((storage.read_record(path, Ratings).ratings for path in paths if path.exists()), ())
    raters = {folded_name(rating.rater) for rating in read.ratings}
    kept = [rating for rating in earlier if folded_name(rating.rater) not in raters]
    whole = replace(read, ratings=(*kept, *read.ratings))
    notes = []
    if kept:
        notes.append(
            f"The stored ratings of {_raters(kept)} count too. "
            f"To start afresh, delete {listing(list(map(str, paths)))}."
        )
    if lost := set(earlier) - set(whole.ratings):
        notes.append(f"These replace the stored ratings of {_raters(lost)}.")
    for path in paths:
        storage.write_record(path, whole)
    stale = [path for folder in folders if _made_from(path := folder / storage.CALIBRATION, page)]
    if stale and set(earlier) != set(whole.ratings):
        for path in stale:
            path.unlink()
        notes.append("The calibration was made from the earlier ratings: run `judged calibrate` again.")
    return whole, notes


def _raters(ratings: Iterable[Rating]) -> str:
    return listing(sorted({rating.rater for rating in ratings}))


def _made_from(calibration: Path, page: str) -> bool:
    return calibration.exists() and page in storage.read_record(calibration, Calibration).pages
