"""`judged.ratings`: what raters' files say of each system."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judged.api.people import document_of, rewrite_reports
from judged.api.viewed import Viewed
from judged.people.calibration.records import Calibration
from judged.people.rating import storage as store
from judged.people.rating.files import folded_name, read_ratings
from judged.people.rating.records import Key, Rating, Ratings, Scale
from judged.people.rating.summary import RatingSummary, summarise_ratings
from judged.people.rating.values import read_scale
from judged.store.run_folder import load_run
from judged.text.wording import listing

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import RenderableType


@dataclass(frozen=True, repr=False)
class RatingsResult(Viewed):
    summary: RatingSummary
    ratings: Ratings
    folders: tuple[Path, ...]
    """Of the runs and comparisons whose reports now show these ratings."""

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return document_of(self.summary) | {"folders": list(map(str, self.folders))}

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each rating, joined with the key."""
        import pandas as pd

        return pd.DataFrame(self.ratings.ratings)

    def view(self) -> "RenderableType":
        from judged.people.terminal import ratings_view

        return ratings_view(self.summary, self.folders)


def ratings(
    *files: Any,
    key: str | PathLike[str] | None = None,
    scale: str | Scale | None = None,
    columns: Mapping[str, str] | None = None,
) -> RatingsResult:
    """Sum up the files that a rating page saved, or tables of item, system, rater and rating.

    A page's ratings are also stored with its runs, where they join those of its other raters.
    """
    path = Path(key) / store.KEY if key and Path(key).is_dir() else key
    given = store.read_record(Path(path), Key) if path else None
    read = read_ratings(files, given, read_scale(scale), columns or {})
    folders, notes = _folders(read.key) if read.key else ([], [])
    if read.key:
        read, said = _store(read, read.key.page, folders)
        notes += said
    summary = summarise_ratings(replace(read, notes=(*read.notes, *notes)))
    return RatingsResult(summary, read, rewrite_reports(list(map(load_run, folders))))


def _folders(key: Key) -> tuple[list[Path], list[str]]:
    folders, notes = [], []
    for system in key.systems:
        if folder := system.run and store.folder_of(system):
            folders.append(folder)
        elif system.run:
            notes.append(f"The run {system.run} is no longer at {system.folder}: nothing is stored with it.")
    return folders, notes


def _store(read: Ratings, page: str, folders: Sequence[Path]) -> tuple[Ratings, list[str]]:
    """Each rater's new ratings take the place of that rater's earlier ones."""
    paths = [store.ratings_file(folder, page) for folder in folders]
    earlier = next((store.read_record(path, Ratings).ratings for path in paths if path.exists()), ())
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
        store.write_record(path, whole)
    stale = [path for folder in folders if _made_from(path := folder / store.CALIBRATION, page)]
    if stale and set(earlier) != set(whole.ratings):
        for path in stale:
            path.unlink()
        notes.append("The calibration was made from the earlier ratings: run `judged calibrate` again.")
    return whole, notes


def _raters(ratings: Iterable[Rating]) -> str:
    return listing(sorted({rating.rater for rating in ratings}))


def _made_from(calibration: Path, page: str) -> bool:
    return calibration.exists() and page in store.read_record(calibration, Calibration).pages
