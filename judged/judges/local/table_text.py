"""Markdown and CSV tables put into words: each row with the names of its columns."""

import csv
import re
from collections.abc import Iterator

from judged.text.sentences import Span

_LINE = re.compile(r"[^\r\n]+")
_RULE = re.compile(r"[ \t|:]*+-[-|: \t]*+")
_HEADER = re.compile(r"""[^\W\d][^,;\t]{0,40}+([,;\t])(?! )[^\n]*[^.!?,;]|"[^"]{1,40}"([,;\t])"[^\n]*""")


def tables(text: str) -> Iterator[tuple[Span, list[tuple[Span, str]]]]:
    """The span of each table, and the span and wording of each of its rows."""
    lines = list(_LINE.finditer(text))
    at = 0
    while at + 1 < len(lines):
        head, rows = lines[at], []
        if "|" in head[0] and _RULE.fullmatch(lines[at + 1][0]):
            mark, below = "|", at + 2
        else:
            found = _HEADER.fullmatch(head[0])
            mark, below = (found[1] or found[2]) if found else "", at + 1
        names = _cells(head[0], mark) if mark else []
        while names and below < len(lines) and mark in lines[below][0]:
            cells = _cells(lines[below][0], mark)
            if len(cells) != len(names):
                break
            named = (f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=True))
            rows.append((lines[below].span(), ", ".join(named) + "."))
            below += 1
        if rows:
            yield (head.start(), rows[-1][0][1]), rows
        at = below if rows else at + 1


def _cells(line: str, mark: str) -> list[str]:
    if mark == "|":
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    else:
        cells = next(csv.reader([line], delimiter=mark)) if len(line) < csv.field_size_limit() else []
    return [cell.strip() for cell in cells]
