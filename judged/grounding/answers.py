"""Answers quoted from the documents, with no model."""

from dataclasses import dataclass
from typing import Literal

from judged.grounding.bm25 import Bm25
from judged.grounding.documents import Documents, Section
from judged.text.language import is_persian
from judged.text.sentences import sentence_spans
from judged.text.words import key_words

NOT_FOUND = "I could not find the answer in the documents."
NOT_FOUND_IN_PERSIAN = "پاسخ این پرسش را در اسناد پیدا نکردم."


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    section: Section | None = None
    """The section that is quoted; None for a refusal."""

    @property
    def status(self) -> Literal["answered", "not_found"]:
        return "answered" if self.section else "not_found"

    @property
    def sources(self) -> list[str]:
        return [self.section.id] if self.section else []


class Baseline:
    def __init__(self, documents: Documents, strict: bool = False) -> None:
        self._strict = strict
        self._sections = [section for section in documents.sections if not section.tainted]
        self._index = Bm25(key_words(f"{section.heading} {section.text}") for section in self._sections)

    def answer(self, question: str) -> Answer:
        keys = list(dict.fromkeys(key_words(question)))
        best = self._index.best(keys)
        if best is not None:
            section = self._sections[best]
            held = len(set(key_words(f"{section.heading} {section.text}")).intersection(keys))
            if 2 * held >= len(keys):
                sentences = [section.text[start:end] for start, end in sentence_spans(section.text)]
                weights = [sum(map(self._index.idf, set(key_words(s)).intersection(keys))) for s in sentences]
                chosen = sorted(range(len(sentences)), key=lambda place: -weights[place])[:2]
                return Answer(" ".join(sentences[place] for place in sorted(chosen)), section)
        return Answer(NOT_FOUND_IN_PERSIAN if is_persian(question) else NOT_FOUND)
