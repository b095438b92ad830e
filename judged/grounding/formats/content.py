"""What the readers give, and what they do alike with tables and bold lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from judged.grounding.passages import Block, row_text

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
"""10² is not 102, and a footnote's number is no part of the price before it."""

_NAME_WORDS = 8
_HEADING_WORDS = 16
_YEAR = re.compile(r"\d{4}")


class Unreadable(Exception):
    """The message says why, and what to do."""


class Content(NamedTuple):
    blocks: list[Block]
    missing: str = ""
    """Which part of the file could not be read, if any."""


def may_be_heading(text: str) -> bool:
    """For text that only looks like one, by its size or weight."""
    is_short = len(text.split()) <= _HEADING_WORDS
    return is_short and any(map(str.isalpha, text)) and not text.endswith((".", "!", ",", ";", "،", "؛"))


def table_blocks(rows: Sequence[Sequence[str]], head_rows: int) -> Iterator[Block]:
    """Each row with the names of its columns. `head_rows` are those that the file marks as such."""
    head_rows = min(head_rows or _starts_with_names(rows), len(rows) - 1)
    names = [
        " ".join(filter(None, dict.fromkeys(cells))) for cells in zip_longest(*rows[:head_rows], fillvalue="")
    ]
    for row in rows[head_rows:]:
        if len(row) > 1 and len(set(row)) == 1 and not re.search(r"\d", row[0]):
            text = row[0]  # one cell across the table
        elif not names and len(row) == 2 and all(row):
            text = row_text([(row[0].removesuffix(":"), row[1])])
        else:
            text = row_text(zip_longest(names, row, fillvalue=""))
        if text:
            yield Block(0, text)


def _starts_with_names(rows: Sequence[Sequence[str]]) -> bool:
    """Two columns may as well be labels and values, unless figures stand under a word or years run on."""
    first, *others = rows
    years = [int(cell) for cell in first if _YEAR.fullmatch(cell)]
    if len(years) > 1 and {later - year for year, later in pairwise(years)} in ({1}, {-1}):
        return True
    if any(len(cell.split()) > _NAME_WORDS or re.search(r"\d", cell) for cell in first):
        return False
    return len(first) > 2 or all(re.search(r"\d", row[-1]) for row in others)
