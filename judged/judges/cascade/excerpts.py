"""What the language model is shown for some claims: the answer around them, and their evidence."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judged.judges.llm.parts import Part, Piece
from judged.judges.local.table_text import tables
from judged.judges.local.windows import Layout
from judged.llm.completion import estimate_tokens
from judged.records.scores import Claim, Evidence
from judged.text.language import language

_ROOM, _ROOM_A_CLAIM = 1200, 200
"""Tokens of evidence. Contexts that fit go whole, since no search can miss what is not searched for."""
_BEFORE, _AFTER = 400, 150
"""Characters of the answer on each side of a claim."""


def narrowed(part: Part, claims: Sequence[Claim]) -> Part:
    """Relevancy, where it is asked too, needs the whole answer."""
    chosen = tuple(Piece(0, claim.start, claim.end) for claim in claims)
    around = () if chosen == part.answer else part.answer if part.relevancy else _around(part, chosen)
    evidence = _evidence(part, claims)
    return replace(part, answer=chosen, around=around, contexts=evidence, searched=evidence != part.contexts)


def _around(part: Part, claims: Sequence[Piece]) -> tuple[Piece, ...]:
    """With the line that opens a claim's paragraph, list or table, which says what that is about."""
    wanted = [Evidence(0, claim.start - _BEFORE, claim.end + _AFTER) for claim in claims]
    for claim in claims:
        gap = part.sample.answer.rfind("\n\n", 0, claim.start)
        wanted.append(Evidence(0, gap - 1, gap + 3))
    return _touching(part.answer, wanted)


def _evidence(part: Part, claims: Sequence[Claim]) -> tuple[Piece, ...]:
    """The local judge's own search, with several times its room."""
    sample, room = part.sample, _ROOM + _ROOM_A_CLAIM * len(claims)
    if sum(map(estimate_tokens, sample.contexts)) <= room:
        return part.contexts
    asked = " ".join([*(message for message, _ in sample.history), sample.question])
    texts = [claim.text for claim in claims]
    layout = Layout(texts, asked, sample.contexts, lambda text: range(estimate_tokens(text)))
    wanted = [layout.contexts.sentences[number].place for number in layout.evidence(range(len(claims)), room)]
    wanted += [span for claim in claims for span in claim.evidence]
    wanted += list(_headers(sample.contexts, wanted))
    # Shared words cannot find evidence in another language.
    own = language(f"{sample.question} {sample.answer}")
    wanted += [Evidence(n, 0, len(text)) for n, text in enumerate(sample.contexts) if language(text) != own]
    return _touching(part.contexts, wanted) or part.contexts


def _headers(contexts: Sequence[str], spans: Sequence[Evidence]) -> Iterator[Evidence]:
    """Of the tables that the spans lie in."""
    for number in {span.context for span in spans}:
        for (start, end), rows in tables(contexts[number]):
            if any(span.context == number and start <= span.start < end for span in spans):
                yield Evidence(number, start, rows[0][0][0])


def _touching(pieces: Sequence[Piece], spans: Sequence[Evidence]) -> tuple[Piece, ...]:
    found = set()
    for span in spans:
        at = bisect_right(pieces, (span.context, span.start), key=lambda piece: (piece.source, piece.end))
        while at < len(pieces) and pieces[at].source == span.context and pieces[at].start < span.end:
            found.add(pieces[at])
            at += 1
    return tuple(sorted(found))
