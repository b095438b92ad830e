"""An answer cut into claims by code, so that no judge can skip or invent one."""

import re

from judged.text.sentences import Span, sentence_spans

_WORD = re.compile(r"[^\W_]")
_CITATIONS = re.compile(r"(?:\[\^?[\w§, ]{1,12}\]|[\s.,;])++")
_TABLE_ROW = re.compile(r"^[ \t]*+\|.*\|", re.MULTILINE)


def claim_spans(answer: str) -> list[Span]:
    """Sentences, list items and table rows, in order. Only white space lies outside them.

    A piece that says nothing by itself (a rule, a trailing "[1]") stays with its neighbour.
    """
    rows = _TABLE_ROW.finditer(answer)
    row = next(rows, None)
    spans: list[Span] = []
    has_words = False
    for start, end in sentence_spans(answer):
        while row and row.end() <= start:
            row = next(rows, None)
        says_something = bool(_WORD.search(answer, start, end)) and not _CITATIONS.fullmatch(
            answer, start, end
        )
        same_row = bool(row and spans and row.start() < spans[-1][1])
        if spans and (same_row or not says_something or not has_words):
            spans[-1] = spans[-1][0], end
        else:
            spans.append((start, end))
        has_words = has_words or says_something
    return spans
