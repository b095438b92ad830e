"""A rating page's key, and people's ratings: key.json and the files in a run's ratings folder."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

FORMAT = 1
OVERALL = "overall"
PAGE_ID = r"^page-[0-9a-f]+$"

Mode = Literal["scale", "pairs"]
Scale = tuple[float, float]


@dataclass(frozen=True, slots=True)
class System:
    name: str
    run: str | None = None
    """The run's id; None for a column of a table."""
    folder: str | None = None
    """Where that run was when the page was written."""
    left_out: tuple[str, ...] = ()
    """Its cases that the sample could not have drawn, and so says nothing about."""


@dataclass(frozen=True, slots=True)
class Item:
    """One screen of the page: an answer, or two in the order shown."""

    case: str
    """The first system's id for the case."""
    systems: tuple[str, ...]
    cases: tuple[str, ...]
    """Each shown system's own id for it. Tables without ids may hold a question in different rows."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Key:
    format: int = FORMAT
    page: Annotated[str, Field(pattern=PAGE_ID)]
    """Random. It stands in every row of a rater's file, and names the file of stored ratings."""
    mode: Mode
    points: int
    """The scale runs from 1 to this."""
    seed: int
    criteria: tuple[str, ...]
    systems: tuple[System, ...]
    items: tuple[Item, ...]
    """In the page's order. A rater's file counts them from 1."""


@dataclass(frozen=True, slots=True)
class Rating:
    criterion: str
    item: str
    system: str
    rater: str
    value: float
    """On the scale; or, in a choice, 1 when `system` won, 0.5 for a tie and 0 when it lost."""
    against: str | None = None
    """The other system of a choice."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Ratings:
    format: int = FORMAT
    key: Key | None
    """None for a plain table."""
    scale: Scale
    ratings: tuple[Rating, ...]
    notes: tuple[str, ...] = ()
