"""Text cut into sentences, in any script."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

Span = tuple[int, int]

LONGEST = 600
"""Characters. Anything longer is data or unpunctuated text rather than a sentence."""

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_WRAP = re.compile(r"\n(?<=[^\n]{49}[a-z,]\n)(?=[a-z][a-z ])")
_LIST_MARK = re.compile(r"\s*+(?:[-*+•#>]+\s+)?(?:\*\*)?(?:\d{1,3}|[a-zA-Z])[.)](?:\*\*)?\s")
# sentencex takes quadratic time on a line with many quotes or brackets.
_WINDOW = 4000
_BREAKS = (("}, ", "], ", ". ", "。", "; ", "؛ "), (", ", "، ", "，", "、"), (" ", "\t", ","))


def sentence_spans(text: str) -> list[Span]:
    """Ordered spans that hold everything but the white space between them.

    A line ends a sentence, unless it is a long one that was only wrapped.
    """
    text = _WRAP.sub(" ", text)
    return [
        piece
        for line in _LINE.finditer(text)
        for sentence in _sentences(text, *line.span())
        for piece in cut(text, sentence, LONGEST)
    ]


def cut(text: str, span: Span, longest: int) -> Iterator[Span]:
    """The span in pieces of at most `longest` characters, ended at the strongest break that there is."""
    start, end = span
    while start < end:
        stop = end if end - start <= longest else _last_break(text, start + longest // 3, start + longest)
        piece = text[start:stop]
        if stripped := piece.strip():
            first = stop - len(piece.lstrip())
            yield first, first + len(stripped)
        start = stop


def _last_break(text: str, start: int, end: int) -> int:
    for marks in _BREAKS:
        if found := [at + len(mark) for mark in marks if (at := text.rfind(mark, start, end)) >= 0]:
            return max(found)
    return end


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    # The full stop in "1. Open the lid" ends nothing.
    mark = _LIST_MARK.match(text, start, end)
    left = mark.end() if mark else start
    while left < end:
        # Lone surrogates, which JSON can carry, cannot be passed to Rust.
        window = text[left : min(left + _WINDOW, end)].encode(errors="replace").decode()
        for boundary in get_sentence_boundaries("en", window)[1:]:
            yield start, left + boundary["start_index"]
            start = left + boundary["start_index"]
        # The window's last sentence is unfinished, so the next one begins with it.
        left = end if left + _WINDOW >= end else max(start, left + _WINDOW // 2)
    yield start, end
