"""A view cut down to one screen of the terminal. What is left out is in the reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment

from judged.render.blocks import (
    Block,
    Chart,
    Detail,
    Entry,
    Line,
    Listing,
    Panel,
    Span,
    Table,
    Words,
    first_of,
    spans,
)
from judged.render.terminal import draw

HEIGHT, WIDTH = 40, 80
_FOOT = 6
"""The last lines, which say where the rest is."""
_INDENT = 6


class _Room(NamedTuple):
    entries: int
    terse: bool
    """Whether an entry is cut to a line for its cells and two for its details."""


_ROOMS = [*(_Room(n, False) for n in (10, 7, 5)), *(_Room(n, True) for n in (7, 5, 4, 3, 2, 1))]


@dataclass(frozen=True)
class Screen:
    """With as many entries as fit. A wider terminal shows the same ones, so logs and people see alike."""

    blocks: Sequence[Block]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for room in _ROOMS:
            view = draw(list(_shortened(self.blocks, room)))
            if len(console.render_lines(view, options.update_width(WIDTH), pad=False)) <= HEIGHT:
                break
        lines = console.render_lines(view, options, pad=False)
        if len(lines) > HEIGHT and options.max_width >= WIDTH:
            gap = [Segment("… the rest does not fit on one screen", console.get_style("dim"))]
            lines[HEIGHT - _FOOT - 1 : -_FOOT] = [gap]
        for line in lines:
            yield from (*line, Segment.line())


def _shortened(blocks: Sequence[Block], room: _Room) -> Iterator[Block]:
    for block in blocks:
        match block:
            case Detail():
                yield from _shortened(block.brief, room)
            case Chart():
                yield from _shortened([*block.beside, *block.instead], room)
            case Panel():
                yield replace(block, blocks=list(_shortened(block.blocks, room)))
            case Table():
                yield replace(block, most_rows=min(block.most_rows or len(block.rows), 4 + 2 * room.entries))
            case Listing() if block.entries:
                kept = (room.entries + 1) // 2 if block.minor else room.entries
                yield replace(block, entries=[_entry(each, room.terse) for each in block.entries[:kept]])
                yield Line(_others(block, kept), style="muted")
            case _:
                yield block


def _others(listing: Listing, kept: int) -> Words:
    """One line, with as many of their names as it holds."""
    left = max(listing.total, len(listing.entries)) - len(listing.entries[:kept])
    cells = (cell for entry in listing.entries[kept:] for cell in entry.cells)
    names = dict.fromkeys(span.text for cell in cells for span in spans(cell) if span.kind == "name")
    return Span(f"And {left:,} more: {', '.join(names)}".rstrip(": "), limit=WIDTH - _INDENT) if left else ""


def _entry(entry: Entry, terse: bool) -> Entry:
    most, width = (2, WIDTH - _INDENT) if terse else (3, 2 * (WIDTH - 2 * _INDENT))
    details = list(entry.details)
    if len(details) > most:
        details[most - 1 :] = [first_of(details[most - 1 :], 0)]
    *first, last = entry.cells
    taken = sum(len(span.text) + 2 for cell in first for span in spans(cell))
    widest = 2 * (WIDTH - 2 * _INDENT) if len(details) == 1 else width
    below = [] if terse else [_clipped(each, width) for each in entry.below]
    return Entry([*first, _clipped(last, width - taken)], [_clipped(each, widest) for each in details], below)


def _clipped(words: Words, width: int) -> Words:
    """The longest part gives way."""
    parts = spans(words)
    lengths = [min(len(span.text), span.limit) for span in parts]
    longest = max(lengths, default=0)
    limit = max(width - sum(lengths) + longest, WIDTH // 2)
    return tuple(replace(span, limit=min(span.limit, limit)) for span in parts)
