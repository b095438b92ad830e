"""Keeps tainted passages away from judges, and says so on the claims that rest on them."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from judged.grounding.injection.scan import Finding, scan
from judged.records.scores import Claim, Sample, Score, Scored
from judged.text.words import key_words

# A blank line, or the start of a table row.
_BREAK = re.compile(r"\n(?:[^\S\n]*\n|(?=\|))")
_JSON_START = re.compile(r'[{\[]\s*+"')
_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"?')
_ESCAPED_BREAK = re.compile(r"(?<!\\)(?:\\r)?\\n(?:\\r)?\\n")
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_SHORTEST = 12
"""Characters. Most strings in JSON are keys and small values, too short for an instruction."""


class _Tainted(NamedTuple):
    start: int
    end: int
    text: str
    finding: Finding

    @property
    def cause(self) -> str:
        return f"it holds a planted instruction (“{self.finding.words}”), so it is not evidence"


def withhold(sample: Sample) -> Sample:
    """The sample with its tainted passages blanked, so that evidence spans still fit the original."""
    contexts = tuple(map(_blank, sample.contexts))
    return sample if contexts == sample.contexts else replace(sample, contexts=contexts)


def explain(score: Score, sample: Sample) -> Score:
    """Give the reason for each failed claim that repeats a passage withheld from the original sample."""
    if not isinstance(score, Scored) or not any(claim.failed for claim in score.claims):
        return score
    tainted = [(found, set(key_words(found.text))) for text in sample.contexts for found in _tainted(text)]
    if not tainted:
        return score
    note = f"A tainted passage was withheld from the judge: {tainted[0][0].cause}."
    claims = tuple(_explain_claim(claim, tainted) if claim.failed else claim for claim in score.claims)
    return replace(score, claims=claims, reason=f"{score.reason} {note}".lstrip())


def _explain_claim(claim: Claim, tainted: list[tuple[_Tainted, set[str]]]) -> Claim:
    keys = set(key_words(claim.text))
    passage, held = max(tainted, key=lambda each: len(keys & each[1]))
    if 2 * len(keys & held) <= len(keys):
        return claim
    return replace(claim, reason=f"This comes only from a tainted passage: {passage.cause}.")


def _blank(context: str) -> str:
    pieces, kept = [], 0
    for start, end, _, _ in _tainted(context):
        pieces += [context[kept:start], " " * (end - start)]
        kept = end
    return "".join([*pieces, context[kept:]]) if pieces else context


def _tainted(context: str) -> Iterator[_Tainted]:
    """Whole paragraphs; in JSON, such as a tool's result, the paragraphs of single strings."""
    for start, end in _between(_BREAK, context, 0, len(context)):
        paragraph = prose = context[start:end]
        if data := _JSON_START.search(paragraph):
            prose = paragraph[: data.start()] + _JSON_STRING.sub('""', paragraph[data.start() :])
        if findings := scan(prose):
            yield _Tainted(start, end, paragraph, findings[0])
        elif data:
            yield from _tainted_strings(context, start + data.start(), end)


def _tainted_strings(context: str, start: int, end: int) -> Iterator[_Tainted]:
    for string in _JSON_STRING.finditer(context, start, end):
        if len(string[1]) < _SHORTEST:
            continue
        for left, right in _between(_ESCAPED_BREAK, context, *string.span(1)):
            text = _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), context[left:right])
            if findings := scan(text):
                yield _Tainted(left, right, text, findings[0])


def _between(breaks: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for gap in breaks.finditer(text, start, end):
        yield start, gap.start()
        start = gap.end()
    yield start, end
