"""Each claim of an answer, reworded so that it can be checked away from the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from judged.judges.local.terms import is_number, leans_back, terms
from judged.text.claims import claim_spans
from judged.text.refusals import asserting
from judged.text.sentences import Span, sentence_spans

_SOURCE = (
    r"(?:(?:the|these|both|all|our|my) )?(?:(?:given|provided|available|above|first|second|third) )?"
    r"(?:(?:structured )?data|passages?|documents?|sources?|contexts?|texts?|articles?|information|records)"
    r"(?: #?\d+(?:(?:,| and|, and| &) (?:passage )?\d+){0,9})?(?: (?:provided|given))?"
)
_MARK = re.compile(r"(?i)^(?:[-*+•#>]+(?!\d) ?)*+(?:(?:\d{1,3}[.)]|[a-z]\)) )?(?:step \d+[:.)]* )?")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(([^()\s]{1,500})\)")
_ASIDES = re.compile(
    r"__|`|\[\^?(?:[a-z]{0,4} ?\d++(?:§\d+)?[, ]*+)++\]|\(\w+§\d+\)"
    rf"|[(\[](?:(?:see|from|source:|refer to) )?{_SOURCE}[)\]]"
    rf"|,? ?\(?\b(?:according to|based on|as (?:\w+ed|shown|seen) (?:in|by)|as per) {_SOURCE}"
    r"(?:[,)]+|(?=[.:]))"
    rf"|\b{_SOURCE} (?:also )?(?:state|mention|say|note|suggest|explain|indicate|add)s? that\b"
    r"|^(?:additionally|however|therefore|overall|also|finally|furthermore|moreover|alternatively|sure|hi"
    r"|in (?:summary|conclusion|addition)|for (?:example|instance)|on the other hand|of course|unfortunately"
    r"|hello|سلام|البته|مت[اأ]سفانه)[,،!]"
    r"|\b(?:please note|it(?: is|'s) (?:important to note|worth noting)|note) that\b"
    r"|(?:بر ?اساس|طبق|با توجه به) (?:اسناد|مدارک|منابع|متن|اطلاعات)(?: موجود| ارائه.شده)?،",
    re.IGNORECASE,
)
_SIGNPOSTS = frozenset(
    terms(
        """following steps ways summary overview article passage provided given information based several
        various include key main general tips instructions answer question words news example note source
        reference list details methods options points use need make found
        زیر مراحل شرح موارد خلاصه عبارتند ادامه صورت پاسخ منبع منابع"""
    )
)
_SOURCE_LINE = re.compile(r"(?i)\W*(?:sources?|references|منبع|منابع) ?:")
_FENCE = re.compile(r"```\w*")
_RULE = re.compile(r"\|?\s*+:?-{2,}")
_FRAGMENT = 4
"""Words. So few say little without the question or the heading that they follow."""


@dataclass(frozen=True, slots=True)
class Statement:
    span: Span
    text: str
    """Empty when it asserts nothing."""
    setting: str = ""
    """The question or heading without which it would not be understood."""


def statements(answer: str, question: str) -> Iterator[Statement]:
    spans = claim_spans(answer)
    written = [answer[start:end] for start, end in spans]
    expected = _SIGNPOSTS.union(terms(question))
    question = asking(question)
    heading = ""
    columns: list[str] = []
    for span, raw, asserts in zip(spans, written, asserting(written), strict=True):
        text = plain(raw)
        followed = span != spans[-1]
        if raw.startswith("|"):
            row, _, below = raw.partition("\n")
            cells = [plain(cell) for cell in row.strip("| ").split("|")]
            if followed and _RULE.match(below.strip()):
                columns, asserts = cells, False
            text = ", ".join(": ".join(filter(None, pair)) for pair in zip_longest(columns, cells))
        leads_in = followed and (text.endswith((":", "：")) or raw.startswith("#") or _is_bold(raw))
        if leads_in:
            heading, asserts = text, asserts and _says_more(text, expected)
        if not asserts or _is_source_line(text) or _FENCE.fullmatch(raw) or not any(map(str.isalnum, text)):
            yield Statement(span, "")
            continue
        short = len(text.split()) <= _FRAGMENT and len(terms(text)) <= _FRAGMENT and not leads_in
        if short and heading and _MARK.sub("", raw) != raw:
            yield Statement(span, text, heading if len(heading) < 80 else "")
        else:
            fragment = short and set(terms(text)).isdisjoint(terms(question))
            yield Statement(span, text, question if fragment or _points_at(text, question) else "")
        question = ""


def plain(text: str) -> str:
    """Without list marks, emphasis, citations and words that only say where a fact is from."""
    text = _MARK.sub("", " ".join(text.replace("**", "").split()))
    text = " ".join(_ASIDES.sub(" ", _LINK.sub(r"\1 (\2)", text)).split())
    return text.replace(" .", ".").lstrip(",: ")


def asking(question: str) -> str:
    """The sentence that asks, without the story that leads up to it."""
    sentences = [question[start:end] for start, end in sentence_spans(question)]
    asks = [sentence for sentence in sentences if sentence.endswith(("?", "؟", "？"))]
    return asks[-1] if asks else sentences[-1].rstrip(".") + "?" if sentences else ""


def _points_at(text: str, question: str) -> bool:
    return leans_back(text) and len(text.split()) <= 12 and len(question.split()) <= 12


def _says_more(lead_in: str, expected: frozenset[str]) -> bool:
    """Whether a lead-in has a fact of its own. The number in "Here are 5 steps:" is none."""
    found = set(terms(lead_in))
    new = found - expected
    figures = [term for term in new if is_number(term) and len(term) > 1]
    return len(new) > 3 or bool(figures and not (found & _SIGNPOSTS and len(new) < 3))


def _is_source_line(text: str) -> bool:
    return bool(_SOURCE_LINE.match(text)) and len(text.split()) <= 8


def _is_bold(text: str) -> bool:
    return text.startswith("**") and text.endswith("**") and text.count("**") == 2 and text[-3] not in ".!"
