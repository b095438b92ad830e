"""Text and Markdown cut into paragraphs and table rows, each with the headings above it."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

HEADING_BREAK = " › "

_PROSE = re.compile(r"\n|[.!]$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Block(NamedTuple):
    level: int
    """As a heading, from 1. It is 0 for all else."""
    text: str


class Passage(NamedTuple):
    text: str
    heading: str = ""
    is_heading: bool = False
    """The text is a heading with nothing under it."""


def row_text(cells: Iterable[tuple[str, object]]) -> str:
    """A table row that reads on its own, as `column: value; column: value`."""
    filled = ((column, _cell_text(value)) for column, value in cells if value is not None)
    return "; ".join(f"{column}: {value}" if column else value for column, value in filled if value)


def _cell_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value).strip()


def prose_passages(text: str) -> Iterator[Passage]:
    return under_headings(_blocks(text))


def under_headings(blocks: Iterable[tuple[int, str]]) -> Iterator[Passage]:
    """Every word of the blocks is in some passage or its heading, so that nothing escapes the scan."""
    headings: dict[int, str] = {}
    bare = False
    for level, block in blocks:
        if bare and 0 < level <= max(headings):
            yield _last_heading(headings)
        bare = level > 0
        if bare:
            headings = {above: title for above, title in headings.items() if above < level} | {level: block}
        else:
            yield Passage(block, HEADING_BREAK.join(headings.values()))
    if bare:
        yield _last_heading(headings)


def _last_heading(headings: dict[int, str]) -> Passage:
    *above, last = headings.values()
    return Passage(last, HEADING_BREAK.join(above), is_heading=True)


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each block with its level as a heading, which is 0 for all else."""
    lines = re.split(r"\r\n?|\n", text)
    tokens = _markdown().parse(text)
    for place, token in enumerate(tokens):
        if not token.map:
            continue
        source = lines[slice(*token.map)]
        if token.type == "heading_open" and (title := tokens[place + 1].content):
            # A line of dashes under whole sentences parts them from what follows, and makes no heading.
            is_prose = token.markup in "-=" and _PROSE.search(title)
            yield 0 if is_prose else int(token.tag[1]), title
        elif token.type == "table_open":
            columns = _cells(source[0])
            rows = [row_text(zip_longest(columns, _cells(row), fillvalue="")) for row in source[2:]]
            yield from ((0, row) for row in list(filter(None, rows)) or [source[0]])
        elif token.type in ("paragraph_open", "fence") and (paragraph := "\n".join(source).strip()):
            yield 0, paragraph


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BORDER.split(row.strip().removeprefix("|").removesuffix("|"))]


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Lists, quotations, HTML and comments stay paragraphs, as typed.
    return MarkdownIt("zero").enable(["heading", "lheading", "fence", "hr", "table"]).disable("inline")
