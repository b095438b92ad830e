"""Lines that belong together: a paragraph, a list, a heading or a cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from judged.grounding.formats.pdf.direction import brackets_righted
from judged.grounding.formats.pdf.lines import UNKNOWN, Line

_FINISHED = re.compile(r"[.!?؟:][\"'”’»)\]]*$")
ITEM = re.compile(r"(?:[-•▪◦–*\ufffd]|\(?(?:\d{1,3}|[a-z])[.)]) ")
_HYPHENATED = re.compile(r"([^\W\d_]+)([-‐\xad])\n([^\W\d_]+)")
_UNBROKEN = re.compile(r"\w-$|://(?:\S*/|www\.)?$")
"""The end of a line within a word or an address."""
_WRAPPED = 40
"""Characters, from which a line that stops in mid-sentence shows the spacing within a paragraph."""


@dataclass
class Box:
    lines: list[Line]

    @property
    def first(self) -> Line:
        return self.lines[0]

    @property
    def last(self) -> Line:
        return self.lines[-1]

    @property
    def start(self) -> float:
        return min(line.start for line in self.lines)

    @property
    def end(self) -> float:
        return max(line.end for line in self.lines)

    def is_beside(self, other: "Box") -> bool:
        level = (
            self.first.y - self.first.size < other.last.y and other.first.y - other.first.size < self.last.y
        )
        return self.first.page == other.first.page and level and overlap(self, other) <= 0

    def text(self, vocabulary: set[str]) -> str:
        """Wrapped lines are joined. One that ended early, as in a list or an address, keeps its break."""
        text, end = self.first.text, self.end
        for above, line in pairwise(self.lines):
            if _HYPHENATED.search(meeting := f"{above.text}\n{line.text}") and line.text[0].islower():
                text = text[:-1] + _hyphen(meeting, vocabulary) + line.text
            elif _UNBROKEN.search(above.text) and len(above.text) > _WRAPPED and not ITEM.match(line.text):
                text += line.text
            else:
                room = (end - above.end) / (line.end - line.start or 1) * len(line.text)
                is_early = above.page == line.page and room > len(line.text.split()[0]) + 4
                is_early |= len(above.text) < _WRAPPED and line.text[0].isupper()
                text += ("\n" if is_early or ITEM.match(line.text) else " ") + line.text
        return brackets_righted(re.sub(f"(?m)^[•▪◦{UNKNOWN}] ", "- ", text.replace("\xad", "")))


def _hyphen(meeting: str, vocabulary: set[str]) -> str:
    """It stays in "full-time" and goes from "con-tain"."""
    before, hyphen, after = _HYPHENATED.findall(meeting.lower())[0]
    return hyphen if before in vocabulary and before + after not in vocabulary else ""


def vocabulary_of(lines: Sequence[Line]) -> set[str]:
    text = _HYPHENATED.sub("", "\n".join(line.text for line in lines))
    return set(re.findall(r"[^\W\d_]+", text.lower()))


def overlap(a: Box | Line, b: Box | Line) -> float:
    return min(a.end, b.end) - max(a.start, b.start)


def boxes_of(lines: Sequence[Line]) -> list[Box]:
    spacing = median(list(_spacings(lines)) or [1.3])
    boxes: list[Box] = []
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if boxes and _goes_on(boxes[-1], line, spacing) and not _leaves_cell(boxes[-2:], line, following):
            boxes[-1].lines.append(line)
        else:
            boxes.append(Box([line]))
    return boxes


def _spacings(lines: Sequence[Line]) -> Iterator[float]:
    for above, line in pairwise(lines):
        is_wrapped = len(above.text) > _WRAPPED and not _FINISHED.search(above.text)
        if is_wrapped and above.size == line.size and 0 < line.y - above.y < 2.5 * line.size:
            yield (line.y - above.y) / line.size


def _goes_on(box: Box, line: Line, spacing: float) -> bool:
    above = box.last
    if above.tag.block != line.tag.block:
        return False
    if line.tag.row or line.tag.role == "L":
        return True
    if abs(above.size - line.size) > 0.12 * line.size or (
        above.bold != line.bold and _parts_style(box, line)
    ):
        return False
    is_cut = len(above.text) > _WRAPPED and not _FINISHED.search(above.text)
    if line.page != above.page or line.y < above.y:  # the next page or column
        return is_cut and (
            line.text[0].islower() or bool(line.tag.block) or line.start < 0 < line.page - above.page
        )
    is_indented = line.start > above.start + 0.8 * line.size and not ITEM.match(above.text)
    if overlap(box, line) <= 0 or (
        is_indented and _FINISHED.search(above.text) and not ITEM.match(line.text)
    ):
        return False
    # A word in another font pushes its line down, and a table may be spaced more widely than the text.
    most = spacing * (1.35 if is_cut else 1.15)
    if line.text[0].islower() and above.text[-1].isalpha() and abs(line.start - above.start) < 1:
        most = max(most, 2.1)
    return 0.5 < (line.y - above.y) / max(line.size, above.size) <= most


def _parts_style(box: Box, line: Line) -> bool:
    """Bold words that happen to fill a line in mid-sentence are no heading."""
    return bool(box.first.bold or _FINISHED.search(box.last.text)) and not line.text[0].islower()


def _leaves_cell(last_two: list[Box], line: Line, following: Line | None) -> bool:
    """Whether it is a table's first cell under a paragraph, or a paragraph under a table's last cell."""
    before, box = last_two[0], last_two[-1]
    if line.tag.block or line.page != box.last.page or line.y < box.last.y:
        return False
    if before.is_beside(box) and overlap(before, line) > 0:
        return True
    return following is not None and Box([following]).is_beside(Box([line])) and overlap(box, following) > 0
