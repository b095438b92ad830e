"""How directly an answer addresses its question."""

import re

from judged.judges.local.calibration import FITTED, Calibration, Signals, probability
from judged.judges.local.models import ANSWERING, ENTAILMENT, MULTILINGUAL_RANKING, RANKING, Reader
from judged.judges.local.statements import asking
from judged.judges.local.terms import terms, yes_or_no
from judged.records.scores import Sample, Score, Scored, Unscored
from judged.text.claims import claim_spans
from judged.text.language import is_english
from judged.text.refusals import asserting
from judged.text.sentences import cut
from judged.text.words import STOP_WORDS

_OPEN = re.compile(
    r"(?i)\b(?:wh(?:at|en|ere|ich|o|om|ose|y)|how|چه|چی\w*|چ[قط]\w+|چند\w*|چرا|چگونه|کی|کیست|کجا\w*"
    r"|کدام\w*)\b"
)
_CLOSED = re.compile(
    r"(?i)(?:is|are|was|were|do|does|did|can|could|will|would|should|may|must|ha(?:s|ve))\b|.*؟"
)
_ASKS_NUMBER = re.compile(
    r"(?i)\b(?:how (?:many|much|old)|wh(?:ich|at)\b.*\b(?:number|room|code|year)|چند|چقدر|شماره)"
)
_FIGURE = re.compile(r"\W*\d[\d\W]*(?:\w+\W*)?")
_LEANS_BACK = re.compile(
    r"(?i)\b(?:it|its|that|this|they|them|those|there|he|she|one|what about|آن|این|اون)\b"
)
_IN_KIND = 0.9
"""For a yes to a closed question or a figure to "how many", where models have no words to go by."""


def relevancy(sample: Sample, reader: Reader) -> Score:
    if not _asserts(sample.answer):
        if not _asserts(sample.question) and not sample.question.rstrip().endswith(("?", "؟")):
            return Unscored("abstained", "nothing is asked and nothing asserted")
        return Scored(0.0, reason="the answer asserts nothing")
    questions = [sample.question]
    if sample.history and (_LEANS_BACK.search(sample.question) or len(terms(sample.question)) < 3):
        # The earlier topic without its question word, or the earlier answer would do for this question too.
        topic = [
            word
            for word in re.findall(r"\w+", asking(sample.history[-1][0]))
            if word.lower() not in STOP_WORDS
        ]
        questions.append(f"{' '.join(topic)}: {sample.question}")
    signals = (relevancy_signals(question, sample.answer, reader) for question in questions)
    return Scored(max(weigh(sample, *each, FITTED) for each in signals))


def weigh(sample: Sample, kind: str, signals: Signals, calibration: Calibration) -> float:
    least = _IN_KIND if _answers_in_kind(asking(sample.question), sample.answer) else 0
    return round(max(probability(calibration[kind], signals), least), 6)


def relevancy_signals(question: str, answer: str, reader: Reader) -> tuple[str, Signals]:
    """The calibration to use, and its signals. The longer the answer, the more its topic counts."""
    english = is_english(question) and is_english(answer)
    ranking = RANKING if english else MULTILINGUAL_RANKING
    length = len(answer) / (len(answer) + 100)
    passages = _pieces(answer, 1100)
    question, *rest = _pieces(question, 400)
    if rest:
        question = max(question, *rest, key=lambda piece: reader.read(ranking, piece, passages[0]))
    rank, best = max((reader.read(ranking, question, passage).yes, passage) for passage in passages)
    if not english:
        # A bare "Tehran" shares no word with its question, but reads better after it than a wrong one does.
        restated = reader.read(ranking, question, f"{question} {best[:200]}").yes
        gain = restated - reader.read(ranking, question, question).yes
        return "multilingual_relevancy", {
            "ranking": rank,
            "gain_if_short": gain * (1 - length),
            "length": length,
        }
    pieces = _pieces(answer, 400)
    if len(pieces) > 2:
        pieces = sorted(pieces, key=lambda piece: reader.read(RANKING, question, piece), reverse=True)[:2]
    answers = max(reader.read(ANSWERING, question, piece).yes for piece in pieces)
    opening = reader.read(ENTAILMENT, _pieces(answer, 600)[0], f"This answers the question: {question}").yes
    return "english_relevancy", {
        "answers": answers,
        "answers_if_long": answers * length,
        "ranking_if_long": rank * length,
        "opening_if_long": opening * length,
        "length": length,
    }


def _answers_in_kind(question: str, answer: str) -> bool:
    if yes_or_no(answer) is not None:
        return bool(_CLOSED.match(question)) and not _OPEN.search(question)
    return len(answer) < 30 and bool(_FIGURE.fullmatch(answer) and _ASKS_NUMBER.search(question))


def _asserts(text: str) -> bool:
    return any(asserting([text[start:end] for start, end in claim_spans(text)]))


def _pieces(text: str, longest: int) -> list[str]:
    text = " ".join(text.split())
    return [text[start:end] for start, end in cut(text, (0, len(text)), longest)] or [""]
