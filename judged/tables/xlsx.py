"""What must be known of an .xlsx file before calamine opens it, since that holds a whole sheet in memory."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from judged.records.errors import InputError
from judged.tables.values import MAX_BYTES, MAX_CELLS, check_size, check_span

_CHUNK = 1 << 22
_ADDRESS = re.compile(rb' r="([A-Z]++)(\d++)"[^<>]*+(?<!/)>')
_SHARED = re.compile(rb' t="s"[^<>]*+>\s*+<(?:\w+:)?v>(\d{1,12})<')
_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si ?/>")
# Only a formula whose result is text (t="str") can have an empty one.
_UNSAVED_FORMULA = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*+><f\b[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_NOT_XLSX = (BadZipFile, KeyError, ParseError, ZlibError)
"""Other kinds of workbook, such as .xls, lack these parts; calamine names the fault in a damaged one."""


def check_unpacked(path: Path, wanted: str | None) -> None:
    """One text can fill any number of cells, and one stray cell can stretch a sheet to billions."""
    with suppress(*_NOT_XLSX), ZipFile(path) as archive:
        check_size(path, sum(member.file_size for member in archive.infolist()))
        lengths, size = _string_lengths(archive), 0
        for name, (part, shown) in _sheets(archive).items():
            if name != wanted and (wanted or not shown):
                continue
            cells = 0
            for chunk in _chunks(archive, part, b"c>"):
                if (cells := cells + chunk.count(b"c>")) > MAX_CELLS:
                    raise InputError(f"{path}, sheet '{name}': a sheet may have {MAX_CELLS:,} cells at most")
            may_overflow = cells * max(lengths, default=0) + size > MAX_BYTES
            height = width = 0
            for chunk in _chunks(archive, part, b"c>"):
                if found := _ADDRESS.findall(chunk):
                    letters, rows = map(set, zip(*found, strict=True))
                    height, width = max(height, *map(int, rows)), max(width, *map(_column, letters))
                    check_span(f"{path}, sheet '{name}'", height, width)
                if may_overflow:
                    size += sum(lengths[n] for n in map(int, _SHARED.findall(chunk)) if n < len(lengths))
                    check_size(path, size)


def check_formulas(path: Path, sheet: str) -> None:
    """Programs such as openpyxl write a formula without its result, and calamine reads that as empty."""
    with suppress(*_NOT_XLSX), ZipFile(path) as archive:
        for chunk in _chunks(archive, _sheets(archive)[sheet][0], b"c>"):
            if found := _UNSAVED_FORMULA.search(chunk):
                raise InputError(
                    f"{path}, sheet '{sheet}', cell {found[1].decode()}: the formula has no saved value: "
                    "open the workbook in Excel or LibreOffice and save it"
                )


def _sheets(archive: ZipFile) -> dict[str, tuple[str, bool]]:
    """By name, each sheet's file in the archive and whether it is visible."""
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.attrib["Id"]: "xl/" + link.attrib["Target"].removeprefix("/xl/") for link in links}
    return {
        sheet.attrib["name"]: (parts[value], sheet.get("state", "visible") == "visible")
        for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _string_lengths(archive: ZipFile) -> list[int]:
    lengths = [0]
    for part in archive.namelist():
        for chunk in _chunks(archive, part, b"si>") if part.lower() == "xl/sharedstrings.xml" else ():
            rest, *others = map(len, _STRING_END.split(chunk))
            lengths[-1] += rest
            lengths += others
    return lengths


def _chunks(archive: ZipFile, part: str, ending: bytes) -> Iterator[bytes]:
    """The file in pieces, each cut after an `ending` so that no tag is torn."""
    kept = b""
    with archive.open(part) as file:
        while chunk := file.read(_CHUNK):
            chunk = kept + chunk
            cut = max(chunk.rfind(ending) + len(ending), len(chunk) - 1000)
            kept = chunk[cut:]
            yield chunk[:cut]
    yield kept


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
