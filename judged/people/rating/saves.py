"""Which of a page's saved files are one rater's, and which of those is the latest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from judged.people.rating.records import Rating
from judged.text.normalise import normalise

_UNNAMED = re.compile(r"rater-[0-9a-z]{5,7}")
"""What a page calls a rater who has typed no name."""


def folded_name(name: str) -> str:
    return normalise(name).rstrip(".")


@dataclass(frozen=True)
class Save:
    """One rater's ratings, as they stood at one time."""

    source: str
    rater: str
    sitting: str
    saved: str
    ratings: dict[tuple[str | None, ...], Rating]
    """By subject."""

    def agreeing(self, other: "Save") -> int:
        return sum(
            subject in other.ratings and other.ratings[subject].value == rating.value
            for subject, rating in self.ratings.items()
        )


def saves_of(source: str, ratings: Iterable[Rating]) -> list[Save]:
    found: dict[tuple[str, str, str], dict[tuple[str | None, ...], Rating]] = defaultdict(dict)
    for rating in ratings:
        found[rating.rater, rating.sitting, rating.saved][rating.subject] = rating
    return [Save(source, *stamp, each) for stamp, each in found.items()]


def successor(save: Save, saves: Sequence[Save]) -> Save | None:
    """The latest save by the same rater that takes the place of this one."""
    later = [other for other in saves if _follows(other, save)]
    return max(later, key=lambda other: (other.saved, len(other.ratings)), default=None)


def _follows(later: Save, save: Save) -> bool:
    if not (save.sitting and later.sitting):
        # Pages of format 1 wrote no sitting, so only the ratings can show who typed a name after saving.
        named = _UNNAMED.fullmatch(save.rater) and not _UNNAMED.fullmatch(later.rater)
        return bool(named) and save.agreeing(later) == len(save.ratings)
    if later.sitting != save.sitting or later.saved <= save.saved:
        return False
    one_name = len({folded_name(save.rater), folded_name(later.rater)} - {save.sitting}) < 2
    # Under a second name it is the name that was mended, unless somebody else has rated over the first.
    return one_name or 2 * save.agreeing(later) > len(save.ratings)
