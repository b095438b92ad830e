"""`judged.rate`: a page on which people rate a random sample, blind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from judged.api.people import runs_of
from judged.api.result import Result
from judged.api.viewed import Viewed
from judged.config.validation import as_list
from judged.people.rating.blocks import page_blocks
from judged.people.rating.page import rating_page
from judged.people.rating.pool import pool_of_runs
from judged.people.rating.records import Key, Mode
from judged.people.rating.sample import POINTS, draw
from judged.people.rating.storage import KEY, PAGE, write_page
from judged.people.rating.tables import pool_of_tables
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.render.blocks import Block
from judged.suites.table import is_case_table


@dataclass(frozen=True, repr=False)
class RatingPage(Viewed):
    page: Path
    key_file: Path
    key: Key
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return {
            "id": self.key.page,
            "page": str(self.page),
            "key": str(self.key_file),
            "mode": self.key.mode,
            "criteria": list(self.key.criteria),
            "inverted": list(self.key.inverted or ()),
            "systems": [system.name for system in self.key.systems],
            "items": len(self.key.items),
            "seed": self.key.seed,
            "notes": list(self.notes),
        }

    def _blocks(self) -> list[Block]:
        return page_blocks(self.key, self.page, self.key_file, self.notes)


def rate(
    *sources: Any,
    out: str | PathLike[str] | None = None,
    sample: int = 50,
    seed: int = 0,
    mode: Mode | None = None,
    points: int = POINTS,
    criteria: Sequence[str] | str = (),
    systems: Sequence[str] | str = (),
    columns: Mapping[str, str] | None = None,
    invert: Sequence[str] | str = (),
) -> RatingPage:
    """Write the page and its key, for runs, a comparison, or tables of answers.

    One system is rated on a scale and several in pairs, unless `mode` says otherwise. A yes or a
    high rating is good, unless the criterion is named like a fault: `invert` names those to turn round.
    """
    tables = [source for source in sources if not isinstance(source, Result | Run) and is_case_table(source)]
    if not sources:
        raise InputError("name the runs or the table to rate, as in `judged rate latest`")
    if tables and len(tables) < len(sources):
        raise InputError("give runs or tables, not both: `judged run TABLE --out FOLDER` makes a run of one")
    if not tables and (systems or columns):
        raise InputError("--system and --map choose a table's columns: leave them out with runs")
    pool = (
        pool_of_tables(tables, as_list(systems), columns or {}) if tables else pool_of_runs(runs_of(sources))
    )
    drawn = draw(pool, sample, seed, mode, points, as_list(criteria), as_list(invert or ()))
    key = drawn.key
    page = rating_page(key.page, key.mode, key.points, drawn.asked, drawn.screens)
    folder = write_page(Path(out) if out else None, page, key)
    return RatingPage(folder / PAGE, folder / KEY, key, tuple(drawn.notes))
