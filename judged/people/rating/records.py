"""A rating page's key, and people's ratings: key.json and the files in a run's ratings folder."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from judged.people.names import is_inverted, names_a_fault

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
    inverted: tuple[str, ...] | None = None
    """The criteria on which a yes, a high rating or being chosen is bad. None in keys that did not say."""
    questions: dict[str, str] = field(default_factory=dict)
    """By criterion, the user's own wording."""

    def inverts(self, criterion: str) -> bool:
        if self.inverted is None:
            return self.mode == "scale" and self.points == 2 and names_a_fault(criterion, ())
        return criterion in self.inverted


@dataclass(frozen=True, slots=True)
class Rating:
    criterion: str
    item: str
    system: str
    rater: str
    value: float | None
    """On the scale; or, in a choice, 1 when `system` was chosen, 0.5 for a tie and 0 when it was not.

    None where the rater said that the criterion does not apply.
    """
    against: str | None = None
    """The other system of a choice."""
    sitting: str = field(default="", compare=False)
    """Random, and the same in all that a rater saves from one browser until they press Clear."""
    saved: str = field(default="", compare=False)
    """When the page saved it, in ISO 8601 and UTC."""

    @property
    def subject(self) -> tuple[str | None, ...]:
        return self.criterion, self.item, self.system, self.against


@dataclass(frozen=True, slots=True, kw_only=True)
class Ratings:
    format: int = FORMAT
    key: Key | None
    """None for a plain table."""
    scale: Scale
    ratings: tuple[Rating, ...]
    notes: tuple[str, ...] = ()
    turned: tuple[str, ...] = ()
    """A plain table's criteria that run the other way than their names say."""

    def inverts(self, criterion: str) -> bool:
        if self.key:
            return self.key.inverts(criterion)
        fault = not self.ratings[0].against and names_a_fault(criterion, ())
        return is_inverted(criterion, fault, self.turned)


def is_yes_no(scale: Scale, values: Iterable[float | None]) -> bool:
    return scale[1] - scale[0] == 1 and all(value in (*scale, None) for value in values)
