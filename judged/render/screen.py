"""A view cut down to one screen of the terminal. What is left out is in the reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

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
    Table,
    Words,
    first_of,
    more,
    spans,
)
from judged.render.terminal import draw

HEIGHT, WIDTH = 40, 80
_ROOMS = (10, 7, 5, 4, 3, 2, 1)
"""How many entries of a listing to try, the most first."""
_DETAILS = 3
_LINE = 2 * WIDTH - 20
_FOOT = 6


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


def _shortened(blocks: Sequence[Block], room: int) -> Iterator[Block]:
    for block in blocks:
        match block:
            case Detail():
                yield from _shortened(block.brief, room)
            case Chart():
                yield from _shortened([*block.beside, *block.instead], room)
            case Panel():
                yield replace(block, blocks=list(_shortened(block.blocks, room)))
            case Table():
                yield replace(block, most_rows=min(block.most_rows or len(block.rows), 4 + 2 * room))
            case Listing() if block.entries:
                kept = block.entries[: (room + 1) // 2 if block.minor else room]
                yield replace(block, entries=[_entry(each) for each in kept])
                yield Line(more(max(block.total, len(block.entries)) - len(kept)), style="muted")
            case Line() if block.style == "muted":
                yield replace(block, words=_clipped(block.words))
            case _:
                yield block


def _entry(entry: Entry) -> Entry:
    details = list(entry.details)
    if len(details) > _DETAILS:
        details[_DETAILS - 1 :] = [first_of(details[_DETAILS - 1 :], 0)]
    return Entry(*([*map(_clipped, lines)] for lines in (entry.cells, details, entry.below)))


def _clipped(words: Words) -> Words:
    return tuple(replace(span, limit=min(span.limit, _LINE)) for span in spans(words))
