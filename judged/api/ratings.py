"""`judged.ratings`: what raters' files say of each system."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judged.analysis.calibration_records import Calibration
from judged.analysis.comparison_advice import listing
from judged.analysis.rating_files import read_ratings
from judged.analysis.rating_summary import RatingSummary, summarise_ratings
from judged.analysis.rating_values import read_scale
from judged.api.people import document_of, rewrite_reports
from judged.api.viewed import Viewed
from judged.records.ratings import Key, Ratings, Scale
from judged.store import ratings as store
from judged.store.run_folder import load_run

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
        from judged.render.terminal_people import ratings_view

        return ratings_view(self.summary, self.folders)


def ratings(
    *files: Any,
    key: str | PathLike[str] | None = None,
    scale: str | Scale | None = None,
    columns: Mapping[str, str] | None = None,
) -> RatingsResult:
    """Sum up the files that a rating page saved, or tables of item, system, rater and rating.

    A page's ratings are also stored with its runs, in place of that page's earlier ones.
    """
    path = Path(key) / store.KEY if key and Path(key).is_dir() else key
    given = store.read_record(Path(path), Key) if path else None
    read = read_ratings(files, given, read_scale(scale), columns or {})
    folders, notes = _store(read.key, read) if read.key else ([], [])
    summary = summarise_ratings(replace(read, notes=(*read.notes, *dict.fromkeys(notes))))
    return RatingsResult(summary, read, rewrite_reports(list(map(load_run, folders))))


def _store(key: Key, read: Ratings) -> tuple[list[Path], list[str]]:
    folders, notes = [], []
    for system in key.systems:
        if folder := system.run and store.folder_of(system):
            folders.append(folder)
            notes += _replace(folder, key.page, read)
        elif system.run:
            notes.append(f"The run {system.run} is no longer at {system.folder}: nothing is stored with it.")
    return folders, notes


def _replace(folder: Path, page: str, read: Ratings) -> list[str]:
    path, calibration = store.ratings_file(folder, page), folder / store.CALIBRATION
    earlier = store.read_record(path, Ratings).ratings if path.exists() else ()
    store.write_record(path, read)
    notes = []
    if gone := {rating.rater for rating in earlier} - {rating.rater for rating in read.ratings}:
        notes.append(f"These replace the stored ratings of {listing(sorted(gone))}: give all files at once.")
    changed = set(earlier) != set(read.ratings)
    if changed and calibration.exists() and page in store.read_record(calibration, Calibration).pages:
        calibration.unlink()
        notes.append("The calibration was made from the earlier ratings: run `judged calibrate` again.")
    return notes
