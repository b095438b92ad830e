"""Running headers and footers, page numbers, and tables of contents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from judged.grounding.formats.pdf.lines import Line

_MARGIN = 0.15
"""Of the page's height."""
_EDGE = 0.045
"""Only a browser or a stamp prints this far out."""
_SMALL = 9
"""Points."""
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"[-– ]*(?:(?:.*[-–—|·] )?(?:page|صفحه\S?) )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of|از) ?\d+)?[-– ]*", re.I
)
_CONTENTS = re.compile(r"\. ?\. ?\. ?\. ?(\d{1,4})$")


def without_margins(pages: Sequence[list[Line]], heights: Sequence[float], body: float) -> list[list[Line]]:
    """`body` is the usual size of the text."""
    outer = [
        line for lines, height in zip(pages, heights, strict=True) for line in _outer(lines, height, body)
    ]
    small = [line for line in outer if line.size <= max(1.1 * body, _SMALL)]
    alike: dict[object, set[int]] = defaultdict(set)
    for line in outer:
        for key in _likenesses(line):
            alike[key].add(line.page)
    # A large line may be a heading that happens to begin several pages.
    running = {line for line in outer if len(alike[round(line.y), line.text]) > max(1, len(pages) / 2)}
    running |= {
        line
        for line in small
        if any(len(alike[key]) > 1 for key in _likenesses(line))
        or _PAGE_NUMBER.fullmatch(line.text)
        or (line.size <= _SMALL and not _EDGE < line.y / heights[line.page] < 1 - _EDGE)
        # A tagged PDF leaves untagged what is not its content.
        or (not line.tag.role and any(other.tag.role for other in pages[line.page]))
    }
    # The name of a chapter of one page stands where those of the longer ones do.
    rows = Counter(y for _, y in {(line.page, round(line.y)) for lines in pages for line in lines})
    taken = Counter(y for _, y in {(line.page, round(line.y)) for line in running})
    running |= {line for line in small if 2 * taken[round(line.y)] > rows[round(line.y)]}
    kept = [[each for each in lines if each not in running and "TOC" not in each.tag.role] for lines in pages]
    return [_without_contents(lines, len(pages)) for lines in kept]


def _outer(lines: list[Line], height: float, body: float) -> Iterator[Line]:
    """Up to three rows in the top or bottom margin, as far as the first gap."""
    rows = sorted({round(line.y) for line in lines})
    for edge, inwards in ((0, rows), (height, rows[::-1])):
        for count, (y, following) in enumerate(pairwise([*inwards, height / 2][:4]), 1):
            if abs(y - edge) < _MARGIN * height and abs(following - y) > 1.7 * body:
                yield from (line for line in lines if round(line.y) in inwards[:count] and not line.tag.row)
                break


def _likenesses(line: Line) -> Iterator[object]:
    """Lines are alike if they are the same, or differ in a number that goes up with the page."""
    y = round(line.y)
    yield y, line.text
    for number in _NUMBER.finditer(line.text):
        yield y, line.text[: number.start()], int(number[0]) - line.page, line.text[number.end() :]


def _without_contents(lines: list[Line], last_page: int) -> list[Line]:
    """A price list has rows of dots too, but its figures are not page numbers that rise."""
    rows = [list(row) for _, row in groupby(lines, lambda line: round(line.y))]
    texts = [" ".join(line.text for line in row) for row in rows]
    dotted = {at: int(found[1]) for at, text in enumerate(texts) if (found := _CONTENTS.search(text))}
    numbers = list(dotted.values())
    if len(numbers) < 3 or numbers != sorted(numbers) or numbers[-1] > last_page:
        return lines
    # A chapter's entry may have no dots.
    start = min(dotted)
    while start and texts[start - 1][-1].isdigit():
        start -= 1
    return [line for row in rows[:start] + rows[max(dotted) + 1 :] for line in row]
