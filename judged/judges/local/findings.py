"""What the models and the wording show about each claim, before any of it is weighed."""

import re
from dataclasses import dataclass

from judged.judges.local.contexts import Contexts
from judged.judges.local.models import ENTAILMENT, MULTILINGUAL_ENTAILMENT, SECOND_OPINION, Reader, Reading
from judged.judges.local.statements import Statement, statements
from judged.judges.local.terms import is_number, names, terms
from judged.records.scores import Evidence, Sample
from judged.text.language import language
from judged.text.sentences import LONGEST, Span, cut

_CLOSE, _WIDE = 700, 1500
"""Characters of evidence at the first and, at most, at the second look."""
_SETTLED = 1.0
"""Log-odds of entailment above which a second look changes next to nothing."""
_CERTAIN = Reading(7.0, -7.0)
_NO_EVIDENCE = Reading(-12.0, -7.0)
_YES_OR_NO = re.compile(r"(?i)(?:(بله|آری|آره|بلی|yes|oui|ja|s[íì]|да)|خیر|نه|نخیر|no|non|nein|нет)\W*")


@dataclass(frozen=True, slots=True)
class Finding:
    entailment: float
    contradiction: float
    terms: int
    unseen: int
    """Terms that neither the contexts nor the question have."""
    unseen_number: bool
    unseen_name: bool
    copied: float
    """The share of its terms that stand in one sentence of the contexts."""
    evidence: tuple[Evidence, ...]


class Examination:
    """Of one answer."""

    def __init__(self, sample: Sample, reader: Reader) -> None:
        self._sample, self._reader = sample, reader
        self._contexts = Contexts(sample.contexts)
        self._asked = set(terms(" ".join((sample.question, *(asked for asked, _ in sample.history)))))
        # "0204" is in no language.
        spoken = language(sample.answer if len(sample.answer) > 30 else f"{sample.question} {sample.answer}")
        self._foreign = {number for number, text in enumerate(sample.contexts) if language(text) != spoken}
        self.english = spoken == "english" and not self._foreign

    def findings(self) -> list[tuple[Span, Finding | None]]:
        """None for a claim that asserts nothing."""
        found = list(statements(self._sample.answer, self._sample.question))
        distinct = {(each.text, each.setting): each for each in found if each.text}
        examined = {key: self._weakest_part(each) for key, each in distinct.items()}
        return [(each.span, examined.get((each.text, each.setting))) for each in found]

    def _weakest_part(self, statement: Statement) -> Finding:
        text = statement.text
        parts = (self._examine(text[a:b], statement.setting) for a, b in cut(text, (0, len(text)), LONGEST))
        return min(parts, key=lambda finding: finding.entailment)

    def _examine(self, text: str, setting: str) -> Finding:
        contexts = self._contexts
        own = set(terms(text))
        wanted = list(dict.fromkeys(terms(f"{text} {setting}")))
        chosen = contexts.closest(wanted, _CLOSE) or contexts.around([], wanted, _CLOSE)
        missing = min((len(own - contexts.sentences[number].terms) for number in chosen), default=len(own))
        first = second = self._read(chosen, text, setting)
        if first.yes < _SETTLED:
            # A near copy has its evidence already, and more text would only distract.
            wider = contexts.around(chosen, wanted, min(400 + 150 * missing, _WIDE) if own else _CLOSE)
            second = self._read(wider, text, setting, again=True)
            chosen = wider if first.yes < 0 < second.yes else chosen
        entailment = (first.yes + second.yes) / 2
        unseen = {term for term in own if term not in contexts.holding} - self._asked
        if self._foreign and entailment < _SETTLED:
            # Shared words cannot find evidence in another language, so all of it is read.
            for window in contexts.windows(self._foreign, _CLOSE):
                reading = self._read(window, text, setting)
                if reading.yes > entailment:
                    entailment, second, chosen = reading.yes, reading, window
                if entailment >= _SETTLED:
                    break
        places = tuple(dict.fromkeys(contexts.sentences[number].place for number in chosen))
        if any(place.context in self._foreign for place in places):
            unseen = set(filter(is_number, unseen))
        return Finding(
            entailment=entailment,
            contradiction=second.contradiction,
            terms=len(own),
            unseen=len(unseen),
            unseen_number=any(map(is_number, unseen)),
            unseen_name=not unseen.isdisjoint(names(text)),
            copied=1 - missing / len(own) if own else 1,
            evidence=places,
        )

    def _read(self, sentences: list[int], text: str, setting: str, again: bool = False) -> Reading:
        evidence = self._contexts.text(sentences)
        if not evidence:
            return _NO_EVIDENCE
        if evidence == text and not setting:
            return _CERTAIN
        if self.english:
            model = SECOND_OPINION if again else ENTAILMENT
        else:
            model = MULTILINGUAL_ENTAILMENT
            if setting and (answer := _YES_OR_NO.fullmatch(text)):
                # This model makes little of a bare yes or no, but can check the question as a statement.
                reading = self._reader.read(model, evidence, setting.removeprefix("آیا ").rstrip("?؟ ") + ".")
                return reading if answer[1] else Reading(reading.contradiction, reading.yes)
        return self._reader.read(model, evidence, f"{setting} {text}".strip())
