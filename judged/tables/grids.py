"""CSV files and workbooks: grids of cells in which the header has to be found."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from judged.records.errors import InputError, suggest
from judged.tables.values import MAX_BYTES, HeaderHint, Table, check_size, check_span, plain, skipped

HEADER_ROWS = 30
"""The header is among this many rows, not counting empty ones."""
SEPARATORS = ",;\t|،؛"

Row = tuple[int, list[Any]]
"""The number of a line or row, and its cells. An empty cell is ""."""

_DISARMED_FORMULA = re.compile(r"'\s*[-=+@]")
_UNCLOSED = (
    "a cell opens with a quotation mark but does not end with one: "
    'put the whole cell in quotes and double each " inside it'
)


class Header(NamedTuple):
    known: int
    """How many of its names the caller knows."""
    names: int
    position: int


def read_csv(name: str, text: str, hint: HeaderHint | None) -> Table:
    csv.field_size_limit(MAX_BYTES)
    lines = list(io.StringIO(text))
    separator = max(SEPARATORS, key=lambda separator: _fit(name, lines, separator, hint))
    try:
        rows = list(_csv_rows(name, lines, separator))
    except InputError:
        # Standard TSV has no quoting, so its cells may begin with a quotation mark.
        rows = list(_csv_rows(name, lines, separator, quoting=csv.QUOTE_NONE))
        if separator != "\t" or len({len(cells) for _, cells in rows}) > 1:
            raise
    return _table(name, rows, hint, lambda line: f"{name}:{line}")


def stream_csv(name: str, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of standard CSV that begins with its header, each after its line."""
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader(lines, skipinitialspace=True, strict=True)
    line = 1
    try:
        header = [column.strip() for column in next(reader, [])]
        line = reader.line_num + 1
        for cells in reader:
            cells = list(map(str.strip, cells))
            if any(cells) and cells != header:
                if len(cells) != len(header):
                    raise InputError(
                        f"{name}:{line}: the row has {len(cells)} cells, but the header has {len(header)}"
                    )
                yield line, dict(zip(header, cells, strict=True))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}:{line}: {_UNCLOSED}") from error


def _csv_rows(
    name: str, lines: list[str], separator: str, strict: bool = True, **dialect: Any
) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict, **dialect)
    line = 1
    try:
        for cells in reader:
            cells = [cell[1:] if _DISARMED_FORMULA.match(cell) else cell.strip() for cell in cells]
            # In a table of one column, "" is an empty cell and not an empty line.
            if any(cells) or lines[line - 1].strip() == '""':
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}:{line}: {_UNCLOSED}") from error


def _fit(name: str, lines: list[str], separator: str, hint: HeaderHint | None) -> tuple[int, ...]:
    """How well a separator explains the top of the file. csv.Sniffer is misled by prose in cells."""
    rows = list(islice(_csv_rows(name, lines, separator, strict=False), HEADER_ROWS))
    header = _find_header(rows, hint)
    ragged = sum(len(cells) != len(rows[header.position][1]) for _, cells in rows[header.position :])
    return header.known, header.names > 1, -ragged - header.position, header.names


def read_workbook(path: Path, sheet: str | None, hint: HeaderHint | None) -> Table:
    from judged.tables.xlsx import check_formulas, check_unpacked

    check_unpacked(path, sheet)
    sheets = _sheets(path, sheet)
    headers = {name: _find_header(rows, hint) for name, rows in sheets.items() if rows}
    if not headers:
        raise InputError(f"{path}: the workbook is empty")
    # A sheet of notes has one column, or none that is known.
    merits = {name: (min(header.known, 2), header.names > 1) for name, header in headers.items()}
    best = [name for name, merit in merits.items() if merit == max(merits.values())]
    if len(best) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(map(repr, best))} each hold a table: "
            f"name one, as in '{path}#{best[0]}'"
        )
    check_formulas(path, best[0])
    return _table(str(path), sheets[best[0]], hint, lambda row: f"{path}, sheet '{best[0]}', row {row}")


def _sheets(path: Path, wanted: str | None) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if wanted and wanted not in book.sheet_names:
                raise InputError(f"{path}: there is no sheet '{wanted}': {suggest(wanted, book.sheet_names)}")
            shown = [
                sheet.name
                for sheet in book.sheets_metadata
                if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            ]
            return {name: _sheet_rows(path, book, name) for name in ([wanted] if wanted else shown)}
    except CalamineError as error:
        raise InputError(f"{path}: not a readable workbook ({error}): save it again as .xlsx") from error


def _sheet_rows(path: Path, book: Any, name: str) -> list[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    height, width = (last + 1 for last in sheet.end or (0, 0))
    check_span(f"{path}, sheet '{name}'", height, width)
    shown = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = [[_cell(cell) for cell in cells] for cells in shown]
    filled = [index for index, cells in enumerate(grid) if _count_filled(cells)]
    # A cell merged down over several rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for cells in grid[top + 1 : bottom + 1]:
            cells[left : left + 1] = grid[top][left : left + 1]
    check_size(path, sum(len(cell) for index in filled for cell in grid[index] if isinstance(cell, str)))
    return [(index + 1, grid[index]) for index in filled]


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").strip()
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, and has no whole numbers of its own.
        return int(value) if value.is_integer() else plain(float(f"{value:.15g}"))
    return plain(getattr(value, "value", value))  # an error such as #N/A is read as it is shown


def _count_filled(cells: list[Any]) -> int:
    return len(cells) - cells.count("")


def _find_header(rows: list[Row], hint: HeaderHint | None) -> Header:
    """The row with the most known names, or else the first that is as full as most rows."""
    headers = [
        Header(_count_known(cells, hint), _count_filled(cells), position)
        for position, (_, cells) in enumerate(rows[:HEADER_ROWS])
    ]
    best = max(headers, key=lambda header: (header.known, header.names), default=Header(0, 0, 0))
    if best.known or not headers:
        return best
    usual = sorted(header.names for header in headers)[len(headers) // 2]
    # pandas leaves its index column without a name.
    return next(h for h in headers if h.names + (rows[h.position][1][0] == "" and h.names > 1) >= usual)


def _header_position(rows: list[Row], hint: HeaderHint | None, place: Callable[[int], str]) -> int:
    """Only a title may stand above the header. A row as full as the header is a row of the table."""
    best = _find_header(rows, hint)
    number, header = rows[best.position]
    full = [index for index, (_, cells) in enumerate(rows[: best.position]) if _fills(cells, header)]
    if not full or not best.known:
        return best.position
    above, cells = rows[best.position - 1]
    apart = above + 1 + sum(str(cell).count("\n") for cell in cells) < number
    if best.known < best.names and _count_known(rows[full[0]][1], hint):
        return full[0]
    if best.known == best.names and apart:
        return best.position
    raise InputError(
        f"{place(rows[full[0]][0])}: this may be the header, but so may row {number}: delete what stands "
        "above the header, or give its columns known names, such as 'question' and 'answer'"
    )


def _fills(cells: list[Any], header: list[Any]) -> bool:
    # pandas leaves its index column without a name.
    unnamed = 1 if cells[0] == "" != header[0] else 0
    return _count_filled(cells) + unnamed >= _count_filled(header)


def _count_known(cells: list[Any], hint: HeaderHint | None) -> int:
    return (
        sum(hint(cell) for cell in set(cells) if isinstance(cell, str) and 0 < len(cell) < 200) if hint else 0
    )


def _table(name: str, rows: list[Row], hint: HeaderHint | None, place: Callable[[int], str]) -> Table:
    if not rows:
        raise InputError(f"{name}: the file is empty")
    position = _header_position(rows, hint, place)
    top, header = rows[position]
    # Files that were joined end to end repeat their header.
    repeats = {number for number, cells in rows[position + 1 :] if cells == header and len(header) > 1}
    body = [row for row in rows[position + 1 :] if row[0] not in repeats]
    names = set(header)
    for number, cells in body:
        if cells[0] in names and len(header) > 1 and set(cells) == names:
            raise InputError(f"{place(number)}: the header is repeated in another order: split the file here")
        if len(cells) > len(header) and any(cells[len(header) :]):
            raise InputError(
                f"{place(number)}: the row has {len(cells)} cells, but the header has {len(header)}: "
                "put quotes around a cell that holds the separator"
            )
    used = (
        {index for _, cells in body for index, cell in enumerate(cells) if cell != ""} if "" in header else ()
    )
    kept = [index for index, cell in enumerate(header) if cell != "" or index in used]
    columns = name_columns((str(header[index]) or f"column {index + 1}" for index in kept), hint, place(top))
    named = dict(zip(kept, columns, strict=True))
    records = [{named[i]: cell for i, cell in enumerate(cells) if i in named} for _, cells in body]
    numbers = [number for number, _ in body]
    notes = skipped("above the header", [place(number) for number, _ in rows[:position]])
    notes += skipped("repeating the header", [place(number) for number in sorted(repeats)])
    return Table(name, columns, records, lambda index: place(numbers[index]), notes)


def name_columns(names: Iterable[str], hint: HeaderHint | None, place: str) -> list[str]:
    """Distinct names. A repeated one that the caller needs is an error; others are told apart by position."""
    columns: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        if name in columns and (hint is None or hint(name)):
            raise InputError(f"{place}: two columns are named '{name}': rename or remove one")
        columns[f"{name} (column {number})" if name in columns else name] = None
    return list(columns)
