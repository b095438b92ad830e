"""What a view is made of. A feature words it once; the terminal, Markdown and HTML each draw it.

Nothing here is markup: each format escapes every text. Blocks with nothing in them are not drawn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

Tone = Literal["", "good", "warn", "bad", "info", "neutral"]


@dataclass(frozen=True)
class Span:
    text: str
    kind: Literal["plain", "name", "said", "badge", "strong", "remark", "aside"] = "plain"
    """A `name` is an id or a gate, and `said` is a user's text, which keeps its own direction.

    A `remark` and an `aside` stand in brackets; a page makes a badge of one and a second line of the other.
    """
    tone: Tone = ""
    limit: int = 2000
    link: str | Mapping[str, object] = ""
    """On a page: an element's id, or the filters that choose cases."""

    @property
    def before(self) -> str:
        """What a format that trims the text, and has no badges, puts around it."""
        return " (" if self.kind in ("remark", "aside") else " " if self.text.startswith(" ") else ""

    @property
    def after(self) -> str:
        spaced = self.text.endswith(" ") and self.text.strip()
        return ")" if self.kind in ("remark", "aside") else " " if spaced else ""


Words = str | Span | tuple[str | Span, ...]


@dataclass(frozen=True)
class Headline:
    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Line:
    words: Words
    tone: Tone = ""
    style: Literal["", "strong", "muted", "notice"] = ""


@dataclass(frozen=True)
class Command:
    line: str


@dataclass(frozen=True)
class Facts:
    rows: Sequence[tuple[str, Words]]
    """Each with its label. Neighbours with the same label show it once."""
    look: str = "trust"
    """Here and below: classes for a page's style sheet."""


@dataclass(frozen=True)
class Chart:
    """Only a page draws it, by calling the macro of this name with the data."""

    name: str
    data: tuple[object, ...]
    beside: Sequence["Block"] = ()
    instead: Sequence["Block"] = ()
    """What the other formats show in its place."""


@dataclass(frozen=True)
class Column:
    head: str | Chart
    """Under a chart, every cell is a chart."""
    right: bool = False
    whole: bool = False
    """Never broken across lines on a narrow terminal."""


@dataclass(frozen=True)
class Table:
    columns: Sequence[str | Column]
    rows: Sequence[Sequence[Words | Chart]]
    look: str = ""
    most_rows: int | None = None
    """Like `most_columns`, for the terminal and Markdown. A page has room for all."""
    most_columns: int | None = None
    rest: str = "report.html"
    """Where the other rows are."""

    @property
    def heads(self) -> list[Column]:
        return [Column(each) if isinstance(each, str) else each for each in self.columns]

    def in_text(self) -> tuple[list[Column], list[list[Words]], str]:
        """The columns and rows that a format without charts shows, and a sentence on the other rows."""
        heads = [each for each in self.heads if not isinstance(each.head, Chart)][: self.most_columns]
        rows = [[cell for cell in row if not isinstance(cell, Chart)] for row in self.rows[: self.most_rows]]
        return heads, [row[: len(heads)] for row in rows], more(len(self.rows) - len(rows), self.rest)


@dataclass(frozen=True)
class Entry:
    cells: Sequence[Words]
    details: Sequence[Words]
    """Lines under the cells on the terminal. Elsewhere the first few fill the last column."""
    below: Sequence[Words] = ()
    """Further lines for the terminal, where there is no case to open."""


@dataclass(frozen=True)
class Listing:
    heads: Sequence[str]
    entries: Sequence[Entry]
    look: str = ""
    total: int = 0
    """How many there are, where the entries are only the first."""
    minor: bool = False
    """It gets half as much of a screen as the others."""

    def as_table(self) -> Table:
        rows = [[*each.cells, first_of(each.details, 2)] for each in self.entries]
        return Table(self.heads, rows, self.look)


@dataclass(frozen=True)
class Panel:
    title: str
    blocks: Sequence["Block"]
    aside: str = ""
    id: str = ""
    look: str = ""
    scored: bool = False
    """About scores, which a page never colours like verdicts."""
    folded: bool = False
    """On a page, inside another panel: closed until it is asked for."""


@dataclass(frozen=True)
class Detail:
    """Blocks that the reports and --verbose show, and the one-screen summary leaves out."""

    blocks: Sequence["Block"]
    brief: Sequence["Block"] = ()
    """What that summary shows in their place."""


Block = Headline | Line | Command | Facts | Chart | Table | Listing | Panel | Detail


def numbers(*heads: str, whole: bool = False) -> list[Column]:
    return [Column(head, right=True, whole=whole) for head in heads]


def spans(words: Words) -> list[Span]:
    parts = words if isinstance(words, tuple) else (words,)
    return [Span(part) if isinstance(part, str) else part for part in parts if part]


def first_of(lines: Sequence[Words], most: int) -> Words:
    """The first lines, shortened and joined into one. Of the others, the names that they begin with."""
    shown = [[replace(span, limit=min(span.limit, 200)) for span in spans(line)] for line in lines[:most]]
    joined = [part for line in shown for part in (Span("; "), *line)][1:]
    if len(lines) <= most:
        return tuple(joined)
    names = dict.fromkeys(span for line in lines[most:] for span in spans(line)[:1] if span.kind == "name")
    listed = [part for at, name in enumerate(names) for part in (", " if at else ": ", name)]
    return (*joined, f"{'; ' if joined else ''}and {len(lines) - most} more", *listed)


def remarks(*labels: str | None) -> Span | str:
    return Span(text, "remark") if (text := ", ".join(filter(None, labels))) else ""


def more(count: int, place: str = "report.html") -> str:
    return f"And {count:,} more in {place}." if count > 0 else ""


def filled(blocks: Sequence[Block]) -> list[Block]:
    """Those with something in them, with each `Detail` opened."""
    opened = [filled(each.blocks) if isinstance(each, Detail) else [each] for each in blocks]
    return [block for some in opened for block in some if _has_content(block)]


def _has_content(block: Block) -> bool:
    match block:
        case Panel():
            return bool(filled(block.blocks))
        case Table() | Facts():
            return bool(block.rows)
        case Listing():
            return bool(block.entries)
        case Line():
            return bool(block.words)
        case Command():
            return bool(block.line)
    return True
