"""`judged.ratings`: what raters' files say of each system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judged.api.people import document_of, rewrite_reports
from judged.api.viewed import Viewed
from judged.config.validation import as_list
from judged.people.rating.blocks import ratings_panel
from judged.people.rating.files import read_ratings, turned_round
from judged.people.rating.merging import merge_ratings
from judged.people.rating.records import Ratings, Scale
from judged.people.rating.storage import read_key
from judged.people.rating.summary import RatingSummary, summarise_ratings
from judged.people.rating.values import read_scale
from judged.render.blocks import Block, Line
from judged.store.run_folder import load_run
from judged.summary.blocks import report_paths

if TYPE_CHECKING:
    import pandas as pd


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

        return pd.DataFrame(self.ratings.ratings).drop(columns=["sitting", "saved"])

    def _blocks(self) -> list[Block]:
        notes = [Line(note, "warn") for note in self.summary.notes]
        return [*notes, ratings_panel(self.summary), report_paths(*self.folders)]


def ratings(
    *files: Any,
    key: str | PathLike[str] | None = None,
    scale: str | Scale | None = None,
    columns: Mapping[str, str] | None = None,
    invert: Sequence[str] | str = (),
) -> RatingsResult:
    """Sum up the files that a rating page saved, or tables of item, system, rater and rating.

    A page's ratings are also stored with its runs, where they join those of its other raters.
    `invert` names the criteria that run the other way than the key, or their names in a table, say.
    """
    read = read_ratings(files, read_key(Path(key)) if key else None, read_scale(scale), columns or {})
    read, folders, notes = merge_ratings(turned_round(read, as_list(invert or ())), bool(invert))
    summary = summarise_ratings(replace(read, notes=(*read.notes, *notes)))
    return RatingsResult(summary, read, rewrite_reports(list(map(load_run, folders))))
