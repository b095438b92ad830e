"""Which boxes are headings, which make a table, and which are paragraphs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from judged.grounding.formats.content import may_be_heading, table_blocks
from judged.grounding.formats.pdf.boxes import ITEM, Box, boxes_of, overlap, vocabulary_of
from judged.grounding.formats.pdf.lines import Line
from judged.grounding.passages import Block

Row = list[Box]

_LARGER = 1.12
_CLAUSE = re.compile(r"\d+(?:\.\d+)+\.?")
_LONGEST_LIST = 1200
"""Characters. Beyond that they are numbered paragraphs."""
_COLUMN_OF_TEXT = 600
"""Characters in each of two boxes side by side, from which they are not taken for cells."""


def blocks_of(lines: Sequence[Line], body: float) -> Iterator[Block]:
    """The items of a list make one block, as in the other formats."""
    for is_item, blocks in groupby(
        _blocks(lines, body), lambda each: not each.level and bool(ITEM.match(each.text))
    ):
        items = list(blocks)
        if is_item and sum(len(item.text) for item in items) <= _LONGEST_LIST:
            items = [Block(0, "\n".join(item.text for item in items))]
        yield from items


def _blocks(lines: Sequence[Line], body: float) -> Iterator[Block]:
    vocabulary = vocabulary_of(lines)
    parts = list(_tables(list(_rows(boxes_of(lines))), body))
    texts = [" ".join(box.text(vocabulary) for box in rows[0]) for rows in parts]
    styles = [_heading_style(rows, text, body) for rows, text in zip(parts, texts, strict=True)]
    levels = sorted({style for style in styles if style}, reverse=True)
    for rows, text, style in zip(parts, texts, styles, strict=True):
        if len(rows) > 1:
            yield from _table(rows, vocabulary)
        elif style:
            yield Block(levels.index(style) + 1, " ".join(text.split()))
        elif any(map(str.isalnum, text)):
            yield Block(0, text)


def _heading_style(rows: list[Row], text: str, body: float) -> tuple[int, bool] | None:
    line = rows[0][-1].first
    stands_out = line.size > _LARGER * body or (line.bold and line.size >= 0.95 * body)
    is_tagged = re.fullmatch(r"H\d?|Title", line.tag.role)
    if len(rows) == 1 and (is_tagged or (stands_out and may_be_heading(text))):
        return round(line.size), line.bold
    return None


def _rows(boxes: list[Box]) -> Iterator[Row]:
    """Boxes that follow one another and stand side by side."""
    row: Row = []
    for box in boxes:
        if row and not _joins(row, box):
            yield sorted(row, key=lambda each: each.start)
            row = []
        row.append(box)
    if row:
        yield sorted(row, key=lambda each: each.start)


def _joins(row: Row, box: Box) -> bool:
    if box.first.tag.row or row[0].first.tag.row:
        return box.first.tag.row == row[0].first.tag.row
    if all(sum(len(line.text) for line in each.lines) > _COLUMN_OF_TEXT for each in (row[-1], box)):
        return False
    return any(map(box.is_beside, row)) and all(overlap(box, each) <= 0 for each in row)


def _tables(rows: list[Row], body: float) -> Iterator[list[Row]]:
    """The rows of one table together, and each other row alone."""
    table: list[Row] = []
    for row in rows:
        is_clause = len(row) == 2 and _CLAUSE.fullmatch(row[0].first.text)
        has_cells = len(row) > 1 and not is_clause and (row[0].first.tag.row or _has_small_text(row, body))
        if table and not (has_cells and _lines_up(table[-1], row)):
            yield table
            table = []
        if has_cells:
            table.append(row)
        else:
            yield [row]
    if table:
        yield table


def _has_small_text(row: Row, body: float) -> bool:
    """A heading beside its number is no row. Column names can be large too, but there are more of them."""
    return len(row) > 2 or not row[0].first.text[-1].isdigit() or row[0].first.size <= _LARGER * body


def _lines_up(above: Row, row: Row) -> bool:
    """No cell lies under two, or only one does. Names may be centred over cells that are not."""
    fewer, more = sorted((above, row), key=len)
    spanning = sum(sum(overlap(box, other) > 0 for other in more) > 1 for box in fewer)
    return spanning <= (len(fewer) < len(more))


def _table(rows: list[Row], vocabulary: set[str]) -> Iterator[Block]:
    width = max(map(len, rows))
    full = [row for row in rows if len(row) == width]
    columns = [Box([line for box in boxes for line in box.lines]) for boxes in zip(*full, strict=True)]
    texts: list[list[str]] = []
    for row in rows:
        cells = [""] * width
        for place, box in enumerate(row):
            if len(row) < width:
                place = max(range(width), key=lambda column: overlap(box, columns[column]))
            cells[place] = " ".join(f"{cells[place]} {box.text(vocabulary)}".split())
        if not texts or cells != texts[0]:  # a new page repeats the names
            texts.append(cells)
    head_rows = len(list(takewhile(_is_head, rows)))
    yield from table_blocks(texts, head_rows if head_rows < len(texts) else 0)


def _is_head(row: Row) -> bool:
    return all(box.first.bold or box.first.tag.role == "TH" for box in row)
