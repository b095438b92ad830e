"""How directly an answer addresses its question."""

from judged.judges.local.calibration import FITTED, Signals, probability
from judged.judges.local.models import ANSWERING, ENTAILMENT, MULTILINGUAL_RANKING, RANKING, Reader
from judged.records.scores import Sample, Score, Scored
from judged.text.language import is_english
from judged.text.sentences import cut


def relevancy(sample: Sample, reader: Reader) -> Score:
    kind, signals = relevancy_signals(sample, reader)
    return Scored(probability(FITTED[kind], signals))


def relevancy_signals(sample: Sample, reader: Reader) -> tuple[str, Signals]:
    question, answer = sample.question, " ".join(sample.answer.split())
    if not (is_english(question) and is_english(answer)):
        return "multilingual_relevancy", {"ranking": reader.read(MULTILINGUAL_RANKING, question, answer).yes}
    return "english_relevancy", {
        "ranking": reader.read(RANKING, question, answer).yes,
        "answering": reader.read(ANSWERING, question, answer).yes,
    }
