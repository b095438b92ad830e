"""A page's glyphs as lines of text, in the order in which they were drawn."""

import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from playa.content import TextObject
from playa.page import Page
from playa.structure import Element
from playa.utils import decode_text

from judged.grounding.formats.content import RAISED
from judged.grounding.formats.pdf.direction import RIGHT_TO_LEFT, reading_order
from judged.text.words import HALF_SPACE

UNKNOWN = "\ufffd"

# Gaps, in ems.
_WORD_GAP = 0.15
_BARE_CELL_GAP = 0.17
"""Where spaces are drawn, and there is none."""
_CELL_GAP = 1.0

_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.IGNORECASE)
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff]")
_SHAPED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\u0640]")
_MARKER = re.compile(r"[-–*·•‣⁃∙■-◿✓✔➢\ufffd]|\(?(?:\d{1,3}|[a-z])[.)]|o")
_BLOCK_ROLES = re.compile(r"P|H\d?|Title|L|Caption|TOCI?")


class Tag(NamedTuple):
    """What a tagged PDF says of some text. Numbers stand for elements, and 0 for none."""

    role: str = ""
    block: int = 0
    """Its cell, or else its list, paragraph or heading."""
    row: int = 0


class _Glyph(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    tag: Tag


@dataclass(frozen=True, slots=True)
class Line:
    """It ends where a wide gap begins. On a right-to-left page `start` and `end` count from the right."""

    text: str
    start: float
    end: float
    y: float
    """Of the baseline, from the top."""
    size: float
    bold: bool
    tag: Tag
    page: int


def page_lines(page: Page) -> list[Line]:
    glyphs = _glyphs(page)
    text = "".join(glyph.text for glyph in glyphs)
    backwards = len(RIGHT_TO_LEFT.findall(text)) > len(re.findall("[A-Za-z]", text)) / 2
    draws_spaces = text.count(" ") > 0.04 * len(text)  # TeX only leaves gaps, but for a few in code
    lines = []
    for row in _rows(glyphs):
        pieces = [_line(piece, backwards, page.page_idx) for piece in _pieces(row, draws_spaces)]
        lines += _with_markers([line for line in (pieces[::-1] if backwards else pieces) if line.text])
    return lines


def _glyphs(page: Page) -> list[_Glyph]:
    """Only those that run the way most do, which leaves out watermarks and stamps in the margin."""
    by_direction: dict[complex, list[_Glyph]] = {}
    tags: dict[int | None, Tag] = {}
    for actual, texts in groupby(page.texts, _actual_text):
        drawn: list[_Glyph] = []
        for text in texts:
            a, b, c, d, _, _ = text.matrix
            if not (scale := abs(complex(a, b))) or not text.gstate.font:
                continue
            direction = complex(round(a / scale, 1), round(b / scale, 1))
            if text.mcid not in tags:
                tags[text.mcid] = _tag(text.parent)
            size = round(abs(a * d - b * c) / scale, 1)
            bold = bool(_BOLD.search(text.font.fontname)) or text.gstate.render_mode == 2
            for glyph in text:
                at = complex(*glyph.origin) / direction
                right = at.real + abs(complex(*glyph.displacement))
                drawn.append(
                    _Glyph(_letters(glyph.text), at.real, right, at.imag, size, bold, tags[text.mcid])
                )
            if not actual:
                by_direction.setdefault(direction, []).extend(drawn)
                drawn = []
        if actual and drawn:
            by_direction.setdefault(direction, []).append(_as_one(drawn, actual[1]))
    return [glyph for glyph in max(by_direction.values(), key=len, default=[]) if glyph.text]


def _actual_text(text: TextObject) -> tuple[object, str] | None:
    """What some glyphs stand for together, with what tells them from the next few that mean the same."""
    for mark in text.mcstack:
        if isinstance(actual := mark.props.get("ActualText"), bytes):
            return _Same(mark), _letters(decode_text(actual))
    return None


@dataclass(frozen=True, eq=False)
class _Same:
    thing: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.thing is self.thing


def _as_one(glyphs: list[_Glyph], text: str) -> _Glyph:
    widest = max(glyphs, key=lambda glyph: glyph.right - glyph.left)
    solid = [glyph for glyph in glyphs if glyph.right > glyph.left] or glyphs
    left, right = min(glyph.left for glyph in solid), max(glyph.right for glyph in solid)
    return widest._replace(text=text, left=left, right=left if text == HALF_SPACE else right)


@lru_cache(maxsize=4096)
def _letters(text: str | None) -> str:
    plain = _SHAPED.sub(lambda shape: unicodedata.normalize("NFKC", shape[0]), text or UNKNOWN)
    return re.sub(r"\s", " ", _NO_LETTER.sub(UNKNOWN, _INVISIBLE.sub("", plain)))


def _tag(element: object) -> Tag:
    tag = Tag()
    for _ in range(100):  # in a damaged file an element may be its own parent
        if not isinstance(element, Element):
            break
        role, identity = element.role, id(element.props)
        if role == "TR":
            return tag._replace(row=identity)
        if role in ("TD", "TH", "L", "TOC") or (not tag.block and _BLOCK_ROLES.fullmatch(role)):
            tag = Tag(role, identity)
        tag = tag if tag.role else Tag("Span")
        element = element.parent
    return tag


def _rows(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    """Glyphs that follow one another on about one baseline, from left to right."""
    row: list[_Glyph] = []
    y = size = 0.0
    for glyph in glyphs:
        is_mark = _is_mark(glyph.text)
        if row and abs(glyph.y - y) > (0.9 if is_mark else 0.55) * max(size, glyph.size):
            yield _ordered(row)
            row = []
        if not row or (glyph.size > size and not is_mark):
            y, size = glyph.y, glyph.size
        row.append(glyph)
    if row:
        yield _ordered(row)


def _is_mark(text: str) -> bool:
    return unicodedata.combining(text[0]) > 0


def _ordered(row: list[_Glyph]) -> list[_Glyph]:
    """Each vowel mark joins the letter that it is drawn over."""
    letters = sorted((glyph for glyph in row if not _is_mark(glyph.text)), key=lambda g: g.left + g.right)
    for mark in (glyph for glyph in row if letters and _is_mark(glyph.text)):
        at = max(0, bisect(letters, mark.left + 0.1 * mark.size, key=attrgetter("left")) - 1)
        at += letters[at].text == " " and at + 1 < len(letters)
        letters[at] = letters[at]._replace(text=letters[at].text + mark.text)
    return letters


def _pieces(row: list[_Glyph], draws_spaces: bool) -> Iterator[list[_Glyph]]:
    """The row cut between cells, with one space between words."""
    piece: list[_Glyph] = []
    spaced = False
    for glyph in row:
        if glyph.text == " ":
            spaced = True
            continue
        if piece:
            last = piece[-1]
            gap = (glyph.left - last.right) / (max(glyph.size, last.size) or 1)
            if glyph.text == last.text and glyph.left - last.left < 0.3 * (glyph.right - glyph.left):
                continue  # drawn twice, to look bold
            if _are_apart(last, glyph, gap, spaced, draws_spaces):
                yield piece
                piece = []
            elif (
                spaced and gap < 0.03 and RIGHT_TO_LEFT.match(glyph.text) and glyph.left >= last.right - 0.01
            ):
                piece.append(glyph._replace(text=HALF_SPACE))  # it is drawn as a space without width
            elif spaced or gap > _WORD_GAP:
                piece.append(glyph._replace(text=" "))
        piece.append(glyph)
        spaced = False
    if piece:
        yield piece


def _are_apart(last: _Glyph, glyph: _Glyph, gap: float, spaced: bool, draws_spaces: bool) -> bool:
    if glyph.tag.row:
        return glyph.tag != last.tag
    if glyph.tag.block and glyph.tag == last.tag:
        return gap > 3 * _CELL_GAP
    if spaced or not draws_spaces:
        return gap > (1.5 if spaced else 1) * _CELL_GAP
    # Code in a sentence has some room between it and a comma.
    return gap > _BARE_CELL_GAP * (3 if {last.text, glyph.text} & set(".,;:()") else 1)


def _line(glyphs: list[_Glyph], backwards: bool, page: int) -> Line:
    size, y = Counter((glyph.size, glyph.y) for glyph in glyphs).most_common(1)[0][0]
    texts = [g.text.translate(RAISED) if g.y < y - 0.2 * size and g.size < size else g.text for g in glyphs]
    left, right = glyphs[0].left, glyphs[-1].right
    start, end = (-right, -left) if backwards else (left, right)
    bold = all(glyph.bold for glyph in glyphs if glyph.text.isalnum())
    return Line(reading_order(texts, backwards).strip(), start, end, y, size, bold, glyphs[-1].tag, page)


def _with_markers(row: list[Line]) -> list[Line]:
    """A bullet or an item's number belongs to the text after it."""
    if len(row) < 2 or row[0].tag.row or not _MARKER.fullmatch(row[0].text):
        return row
    marker, item, *rest = row
    if item.start - marker.end > 2.5 * item.size:
        return row
    text = f"{marker.text if len(marker.text) > 1 else '-'} {item.text}"
    return [replace(item, text=text, start=marker.start), *rest]
