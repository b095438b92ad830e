"""Reading raters' files: those that a page saved, and plain tables."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judged.people.names import check_inverted, is_inverted
from judged.people.rating.records import OVERALL, PAGE_ID, Key, Rating, Ratings, Scale
from judged.people.rating.saves import folded_name, saves_of, successor
from judged.people.rating.storage import KEY, find_key
from judged.people.rating.tables import SYSTEM_COLUMNS
from judged.people.rating.values import (
    DOES_NOT_APPLY,
    as_number,
    by_rater,
    check_within,
    choice,
    guess_scale,
    number,
    on_page,
)
from judged.records.errors import InputError, suggest
from judged.tables.cells import as_text
from judged.tables.columns import key as spelling
from judged.tables.read import Table, read_table
from judged.text.normalise import fold_forms, normalise
from judged.text.wording import listing

ONE_SYSTEM = "all answers"
SUSPICIOUS = 10
"""From so many ratings on, two people seldom agree on every one."""

NAMES = {
    "page": "page",
    "item": "item, item id, case, case id, doc, document, id, question id, question, مورد, شناسه",
    "system": ", ".join([*SYSTEM_COLUMNS, "system a, model a"]),
    "against": "against, system b, model b",
    "rater": "rater, rater id, annotator, annotator id, reviewer, worker, worker id, judge, ارزیاب, داور",
    "rating": "rating, score, winner, choice, preference, grade, label, human, امتیاز, نمره",
    "criterion": "criterion, aspect, dimension, metric, معیار",
    "sitting": "sitting",
    "saved": "saved",
}
"""Of several columns, the one that comes first here counts."""

_SPELLINGS = {field: list(map(spelling, names.split(","))) for field, names in NAMES.items()}

_Ratings = dict[tuple[Any, ...], Rating]
"""By rater, criterion, item, system and opponent."""


class _File:
    def __init__(
        self, source: Any, mapping: Mapping[str, str], spellings: dict[tuple[str, str], str]
    ) -> None:
        """`spellings` is shared by all files, and holds the first that each name was seen in."""
        self._spellings = spellings
        known = {name for names in _SPELLINGS.values() for name in names} | {*map(spelling, mapping.values())}
        self.table = read_table(source, lambda name: spelling(name) in known)
        self.name = self.table.name
        self.columns = _columns(self.table, mapping)
        pages = {self.text(row, "page") for row in self.table.rows if self.text(row, "item")} - {""}
        # A plain table may have a `page` column of its own.
        self.pages = pages if any(re.match(PAGE_ID, page) for page in pages) else set()

    def text(self, row: Mapping[str, Any], field: str) -> str:
        return as_text(row.get(self.columns.get(field, ""))).strip()

    def name_in(self, row: Mapping[str, Any], field: str) -> str:
        """`GPT` and `gpt` are one system. Items are ids, which may differ by case alone."""
        text = self.text(row, field)
        # pandas writes the item 1 as 1.0 where its column has a gap.
        folded = re.sub(r"^(\d+)\.0+$", r"\1", fold_forms(text)) if field == "item" else folded_name(text)
        return self._spellings.setdefault(("system" if field == "against" else field, folded), text)

    def cells(self) -> Iterator[tuple[str, dict[str, Any], str, Any]]:
        """The place, row, rater and cell of each rating. The cell is None for a page's "does not apply"."""
        for index, row in enumerate(self.table.rows):
            place = self.table.place(index)
            cell, rater = row.get(self.columns["rating"]), self.name_in(row, "rater") or self.name
            waived = self.pages and normalise(as_text(cell)) == DOES_NOT_APPLY
            found = {rater: None} if waived else by_rater(cell, rater)
            for field in ("item", "system", "against"):
                if found and field in self.columns and not self.text(row, field):
                    raise InputError(f"{place}: the cell under '{self.columns[field]}' is empty: fill it in")
            yield from ((place, row, rater, cell) for rater, cell in found.items())


def read_ratings(
    sources: Sequence[Any], key: Key | None, scale: Scale | None, mapping: Mapping[str, str]
) -> Ratings:
    if not sources:
        raise InputError("name one file of ratings or more, as in `judged ratings ann.csv bob.csv`")
    spellings: dict[tuple[str, str], str] = {}
    files = [_File(source, mapping, spellings) for source in sources]
    key = _key(files, key)
    notes = [
        f"{file.name} names no system and no page, so its ratings count for '{ONE_SYSTEM}'."
        for file in files
        if not key and "system" not in file.columns
    ]
    kept: list[tuple[_File, _Ratings]] = []
    read = [(file, _distinct(_joined(file, key) if key else _plain(file, scale))) for file in files]
    read, earlier = _latest(read) if key else (read, [])
    notes += earlier
    # The fullest first, so that a rater's earlier save gives way to the later one.
    for file, ratings in sorted(read, key=lambda each: -len(each[1])):
        if not ratings:
            notes.append(f"{file.name} holds no rating.")
        elif twice := _repeats(file, ratings, kept):
            notes.append(twice)
        else:
            notes += _alike(file, ratings, kept)
            kept.append((file, ratings))
    found = {identity: rating for _, ratings in kept for identity, rating in ratings.items()}
    if not found:
        raise InputError(f"{', '.join(file.name for file in files)}: nothing is rated yet")
    if len({rating.against is None for rating in found.values()}) > 1:
        raise InputError("some files hold ratings on a scale and some hold choices: give each kind alone")
    if next(iter(found.values())).against:
        scale = (0, 1)
    elif key:
        scale = (1, key.points)
    elif not scale:
        scale, guessed = guess_scale([rating.value or 0 for rating in found.values()])
        notes += guessed
    return Ratings(key=key, scale=scale, ratings=tuple(found.values()), notes=tuple(notes))


def turned_round(ratings: Ratings, invert: Collection[str]) -> Ratings:
    key = ratings.key
    check_inverted(invert, key.criteria if key else {rating.criterion for rating in ratings.ratings})
    if not (key and invert):
        return replace(ratings, turned=tuple(invert))
    inverted = tuple(name for name in key.criteria if is_inverted(name, key.inverts(name), invert))
    return replace(ratings, key=replace(key, inverted=inverted))


def _latest(read: Sequence[tuple[_File, _Ratings]]) -> tuple[list[tuple[_File, _Ratings]], list[str]]:
    """Without what a rater has saved again since, under whatever name."""
    by_file = [saves_of(file.name, ratings.values()) for file, ratings in read]
    saves = [save for each in by_file for save in each]
    kept, notes = [], []
    for (file, ratings), own in zip(read, by_file, strict=True):
        current: list[Rating] = []
        for save in own:
            if later := successor(save, saves):
                notes.append(f"{file.name} is an earlier save of {later.source}, and counts once.")
            else:
                current += save.ratings.values()
        if current or not ratings:
            kept.append((file, {(rating.rater, *rating.subject): rating for rating in current}))
    return kept, notes


def _columns(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    spelt = {spelling(column): column for column in table.columns}
    for field, column in mapping.items():
        if field not in NAMES:
            raise InputError(f"--map {field}={column}: there is no field '{field}': {suggest(field, NAMES)}")
        if column and spelling(column) not in spelt:
            raise InputError(f"{table.name}: there is no column '{column}': {suggest(column, table.columns)}")
    taken = {field: spelt.pop(spelling(column), "") for field, column in mapping.items()}
    found = {field: next((spelt[n] for n in names if n in spelt), "") for field, names in _SPELLINGS.items()}
    columns = {field: column for field, column in (found | taken).items() if column}
    for field in ("item", "rating", *(["system"] if "against" in columns else [])):
        if field not in columns:
            raise InputError(
                f"{table.name}: no column holds the {field}: call one '{field}' or pass "
                f"--map {field}=COLUMN. The columns are {', '.join(f'{c!r:.40}' for c in table.columns[:30])}"
            )
    return columns


def _key(files: Sequence[_File], key: Key | None) -> Key | None:
    first = next((file for file in files if file.pages), None)
    if not first and not key:
        return None
    page = key.page if key else min(first.pages if first else ())
    for file in files:
        if len(file.pages) > 1:
            raise InputError(
                f"{file.name} holds rows from another page too: its page column has "
                f"{listing(sorted(file.pages)[:5])}. Keep the rows of one"
            )
        if file.pages != {page} and file.table.rows:
            source = f"another page ({min(file.pages - {page})})" if file.pages else "no rating page"
            raise InputError(
                f"{file.name} is from {source}, while {'the key' if key or not first else first.name} "
                f"is from {page}: give the files of one page at a time"
            )
    key = key or find_key(page, [*{Path(file.name).parent for file in files}, Path()])
    if not key:
        raise InputError(
            f"{files[0].name} is from another page ({page}) than any whose key is here: "
            f"give the {KEY} that was written with that page, with --key"
        )
    return key


def _joined(file: _File, key: Key) -> Iterator[tuple[str, Rating]]:
    order = [system.name for system in key.systems]
    criteria = {normalise(name): name for name in key.criteria}
    items = {float(position): item for position, item in enumerate(key.items, 1)}
    for place, row, rater, cell in file.cells():
        item = items.get(as_number(file.text(row, "item")) or 0)
        criterion = criteria.get(normalise(file.text(row, "criterion")))
        if not item or not criterion:
            field = "criterion" if item else "item"
            raise InputError(
                f"{place}: the page has no {field} '{file.text(row, field):.40}': save the file from it again"
            )
        first, *second = sorted(item.systems, key=order.index)
        if cell is None:
            value = None
        elif key.mode == "scale":
            value = on_page(cell, place, key.points, key.inverts(criterion))
        else:
            value = choice(cell, place) if first == item.systems[0] else 1 - choice(cell, place)
        stamp = file.text(row, "sitting"), file.text(row, "saved")
        yield place, Rating(criterion, item.case, first, rater, value, second[0] if second else None, *stamp)


def _plain(file: _File, scale: Scale | None) -> Iterator[tuple[str, Rating]]:
    for place, row, rater, cell in file.cells():
        system, against = file.name_in(row, "system") or ONE_SYSTEM, file.name_in(row, "against") or None
        if system == against:
            raise InputError(f"{place}: '{system}' stands against itself: mend or remove the row")
        value = choice(cell, place, system, against) if against else number(cell, place)
        check_within(value, None if against else scale, place)
        criterion = file.name_in(row, "criterion") or OVERALL
        yield place, Rating(criterion, file.name_in(row, "item"), system, rater, value, against)


def _distinct(placed: Iterator[tuple[str, Rating]]) -> _Ratings:
    ratings: _Ratings = {}
    for place, rating in placed:
        identity = (rating.rater, *rating.subject)
        if ratings.setdefault(identity, rating) != rating:
            raise InputError(
                f"{place}: '{rating.rater}' has rated item '{rating.item}' of '{rating.system}' otherwise "
                "in an earlier row: remove one, or name the column that tells them apart, as in "
                "--map criterion=COLUMN or --map rater=COLUMN"
            )
    return ratings


def _repeats(file: _File, ratings: _Ratings, kept: Sequence[tuple[_File, _Ratings]]) -> str | None:
    """A note, when a file that is already counted holds all of this one."""
    for other, counted in kept:
        if file.name == other.name and ratings == counted:
            return f"{file.name} is given twice, and counts once."
        if ratings == counted or file.table.rows == other.table.rows:
            return f"{file.name} is the same file as {other.name}, given twice, and counts once."
        if ratings.items() <= counted.items():
            return f"{file.name} is an earlier save of {other.name}, given twice, and counts once."
        for identity, rating in ratings.items():
            if counted.get(identity, rating) != rating:
                raise InputError(
                    f"{other.name} and {file.name} are both by '{rating.rater}' and differ: leave out the "
                    "older one or, if they are two people, change the name in the rater column"
                )
    return None


def _alike(file: _File, ratings: _Ratings, kept: Sequence[tuple[_File, _Ratings]]) -> list[str]:
    """A rater who saved under two names leaves files that, without sittings, seem to be two people's."""

    def unnamed(each: _Ratings) -> set[tuple[Any, ...]]:
        return {(*identity[1:], rating.value) for identity, rating in each.items()}

    return [
        f"{file.name} agrees with {other.name} on every rating: leave it out if it is the same rater's."
        for other, counted in kept
        if file.pages and len(ratings) >= SUSPICIOUS and unnamed(ratings) <= unnamed(counted)
    ]
