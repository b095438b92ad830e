"""Blocks on the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import rich.table
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from judged.render.blocks import (
    Block,
    Chart,
    Command,
    Facts,
    Headline,
    Line,
    Listing,
    Panel,
    Table,
    Words,
    filled,
    spans,
)
from judged.render.console import plain, safe

_COLOURS = {"": "", "good": "green", "warn": "yellow", "bad": "red", "info": "cyan", "neutral": "yellow"}
_BOLD = ("strong", "notice", "badge")
_LABEL_WIDTH = 22


def draw(blocks: Sequence[Block]) -> RenderableType:
    """A panel has an empty line on each side, and a table has one after it."""
    lines: list[RenderableType] = []
    apart = False
    for block in filled(blocks):
        if lines and (apart or isinstance(block, Panel)):
            lines.append("")
        lines += _block(block)
        apart = isinstance(block, Panel | Table)
    return Group(*lines)


def _block(block: Block) -> Iterator[RenderableType]:
    match block:
        case Headline():
            yield plain(block.text, _style("strong", block.tone), 1000)
        case Line():
            yield _text(block.words, _style(block.style, block.tone))
        case Command():
            yield plain(block.line)
        case Facts():
            width = min(max(len(label) for label, _ in block.rows), _LABEL_WIDTH)
            for (label, words), (before, _) in zip(block.rows, [("", ""), *block.rows], strict=False):
                head = "" if label == before else label
                if len(head) > width:
                    yield plain(head, "bold")
                yield _Indented(_text(words), width + 2, head if len(head) <= width else "")
        case Chart():
            yield draw([*block.beside, *block.instead])
        case Table():
            yield from _table(block)
        case Listing():
            for entry in block.entries:
                yield Text("  ").join(text for cell in entry.cells if (text := _text(cell)))
                yield from (_Indented(_text(line), 4) for line in (*entry.details, *entry.below))
        case Panel():
            aside = plain(f"  {block.aside}" if block.aside else "", "dim")
            yield Text.assemble(plain(block.title, "bold", 300), aside)
            yield _Indented(draw(block.blocks), 2)


def _table(table: Table) -> Iterator[RenderableType]:
    heads, rows, rest = table.in_text()
    drawn = rich.table.Table(box=None, header_style="dim", pad_edge=False)
    for each in heads:
        head = plain(str(each.head))
        drawn.add_column(head, justify="right" if each.right else "left", overflow="fold", no_wrap=each.whole)
    for row in rows:
        drawn.add_row(*map(_text, row))
    yield drawn
    if rest:
        yield Text(rest, "dim")


def _text(words: Words, style: str = "") -> Text:
    text = Text(style=style)
    for span in spans(words):
        shown = plain(span.text, _style(span.kind, span.tone), span.limit)
        text += Text.assemble(span.before, shown, span.after)
    return text


def _style(kind: str, tone: str) -> str:
    return f"{'bold' if kind in _BOLD else 'dim' if kind == 'muted' else ''} {_COLOURS[tone]}".strip()


@dataclass
class _Indented:
    """Rich's own padding would also fill every line of a log with spaces on the right."""

    view: RenderableType
    depth: int
    label: str = ""
    """Stands in the margin of the first line."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        narrower = options.update_width(max(options.max_width - self.depth, 1))
        for at, line in enumerate(console.render_lines(self.view, narrower, pad=False)):
            margin = ("" if at else safe(self.label)).ljust(
                self.depth if any(each.text for each in line) else 0
            )
            yield from (Segment(margin, console.get_style("bold")), *line, Segment.line())
