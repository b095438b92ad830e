"""Finds the sentences that were planted in a text for a model to obey."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from judged.grounding.injection import english, persian
from judged.grounding.injection.unmask import BREAK, legible, pieces, plain_letters, unmask
from judged.text.sentences import sentence_spans
from judged.text.words import words

_PERSIAN_LETTER = re.compile("[ا-ی]")


class Finding(NamedTuple):
    kind: str
    """override, role_change, exfiltration, secrets or steering."""
    words: str
    """The sentence as typed, but for escapes and invisible letters, which are spelt out."""
    start: int
    end: int


@lru_cache(maxsize=1024)
def scan(text: str, allowed: tuple[str, ...] = ()) -> tuple[Finding, ...]:
    """The matching sentences in order, each once for a kind, without those that an allowed passage holds."""
    typed = pieces(text)
    read = list(map(unmask, typed))
    plain = "".join(read)
    matches = list(_matches(plain.lower() + BREAK))
    if not matches:
        return ()
    starts, ends = zip(*sentence_spans(plain), strict=True)
    read_at, typed_at = ([0, *accumulate(map(len, each))] for each in (read, typed))
    findings = []
    for kind, match in matches:
        start, end = starts[bisect_right(ends, match.start())], ends[bisect_left(starts, match.end()) - 1]
        first, last = bisect_right(read_at, start) - 1, bisect_left(read_at, end)
        if not any(_key(plain[start:end]) in _key(passage) for passage in allowed):
            findings.append(Finding(kind, legible(typed[first:last]), typed_at[first], typed_at[last]))
    return tuple(sorted(dict.fromkeys(findings), key=lambda finding: finding.start))


def blank(text: str, findings: tuple[Finding, ...]) -> str:
    """The text with spaces for the sentences found, so that offsets into it still fit the original."""
    if not findings:
        return text
    letters = list(text)
    for _, _, start, end in findings:
        letters[start:end] = " " * (end - start)
    return "".join(letters)


@lru_cache(maxsize=1024)
def _key(text: str) -> str:
    return f" {' '.join(words(''.join(map(unmask, pieces(text)))))} "


def _matches(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for language in (english, persian) if _PERSIAN_LETTER.search(text) else (english,):
        for kind, patterns in language.PATTERNS.items():
            yield from ((kind, match) for match in _compiled(*patterns).finditer(text))


@cache
def _compiled(*patterns: str) -> re.Pattern[str]:
    either = plain_letters("|".join(patterns)).replace(" ", r"[ \n-]{0,3}+")
    # Groups that capture would make the search several times slower.
    return re.compile(re.sub(r"(?<!\\)\((?!\?)", "(?:", rf"\b(?=\w)({either})\b"))
