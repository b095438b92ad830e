"""How directly an answer addresses its question."""

import math
from collections.abc import Iterator, Sequence

from judged.judges.local.fitted import chance
from judged.judges.local.models import Model, Models, model_for
from judged.judges.local.terms import terms
from judged.judges.local.windows import relevancy_window
from judged.records.scores import Sample, Score, Scored, Unscored
from judged.text.sentences import sentence_spans

_PIECE, _OVERLAP = 192, 32
"""Tokens of the answer that are read at a time."""
_SETTLED = 2.0
"""Log-odds of relevancy above which the rest of the answer is not read."""


def relevancy(sample: Sample, models: Models) -> Score:
    """An answer is as relevant as its best piece, and declines only if every piece does."""
    model = model_for([sample.question, sample.answer])
    best, declines = -math.inf, True
    for window in _windows(sample, model, models):
        relevant, declining = models[model].relevancy(window)
        best, declines = max(best, relevant), declines and declining > 0
        if best > _SETTLED:
            break
    if declines:
        return Unscored("abstained", "the answer declines", "declined")
    return Scored(round(chance(best), 6))


def _windows(sample: Sample, model: Model, models: Models) -> Iterator[Sequence[int]]:
    """A follow-up is read by itself, and with the question before it."""
    encode = models[model].encode
    question, answer = encode(sample.question), encode(sample.answer)
    pieces = [answer[at : at + _PIECE] for at in range(0, max(len(answer) - _OVERLAP, 1), _PIECE - _OVERLAP)]
    if len(pieces) > 1:
        # One sentence that answers is easily lost among many that do not.
        sentences = (sample.answer[start:end] for start, end in sentence_spans(sample.answer))
        asked = terms(sample.question)
        pieces.append(encode(max(sentences, key=lambda each: len(asked & terms(each))))[:_PIECE])
    for piece in pieces:
        for earlier in ("", *(message for message, _ in sample.history[-1:])):
            yield relevancy_window(encode(earlier), question, piece)
