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
_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')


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
    return "".join([*pieces, context[kept:]])


def _tainted(context: str) -> Iterator[_Tainted]:
    for start, end, text in _json_passages(context) if _is_json(context) else _paragraphs(context):
        if findings := scan(text):
            yield _Tainted(start, end, text, findings[0])


def _paragraphs(context: str) -> Iterator[tuple[int, int, str]]:
    start = 0
    for gap in _BREAK.finditer(context):
        yield start, gap.start(), context[start : gap.start()]
        start = gap.end()
    yield start, len(context), context[start:]


def _is_json(context: str) -> bool:
    if not context.lstrip().startswith(("{", "[", '"')):
        return False
    try:
        json.loads(context)
    except (ValueError, RecursionError):
        return False
    return True


def _json_passages(context: str) -> Iterator[tuple[int, int, str]]:
    for string in _JSON_STRING.finditer(context):
        yield *string.span(1), json.loads(string[0])
