"""What the models and the wording show about each claim, before any of it is weighed."""

from dataclasses import dataclass
from functools import cache

from judged.judges.local.contexts import Contexts
from judged.judges.local.copies import differs, swaps_number
from judged.judges.local.models import ENTAILMENT, MULTILINGUAL_ENTAILMENT, SECOND_OPINION, Reader, Reading
from judged.judges.local.statements import Statement, statements
from judged.judges.local.terms import is_number, names, terms, yes_or_no
from judged.judges.local.times import in_twelve_hours
from judged.records.scores import Evidence, Sample
from judged.text.language import language
from judged.text.sentences import LONGEST, Span, cut

_CLOSE, _WIDE = 700, 1500
"""Characters of evidence at the first and, at most, at the second look."""
_SETTLED = 1.0
"""Log-odds of entailment above which a second look changes next to nothing."""
_SHOWN = 5
_CERTAIN = Reading(7.0, -7.0)
_NO_EVIDENCE = Reading(-12.0, -7.0)


@dataclass(frozen=True, slots=True)
class Finding:
    entailment: float
    contradiction: float
    terms: int
    unseen: int
    """Terms that neither the contexts nor the question have."""
    unseen_late: int
    """Those in its second half, where additions tend to go."""
    unseen_number: bool
    unseen_name: bool
    altered: bool
    """Whether it copies a sentence of the contexts but for a number, a name or a negation that matters."""
    evidence: tuple[Evidence, ...]


class Examination:
    """Of one answer."""

    def __init__(self, sample: Sample, reader: Reader) -> None:
        self._sample = sample
        # With short contexts, a second look is often the same look.
        self._read_pair = cache(reader.read)
        self._contexts = Contexts(sample.contexts)
        self._asked = set(terms(" ".join((sample.question, *(asked for asked, _ in sample.history)))))
        # "0204" is in no language.
        vague = len(sample.answer) < 30 and sample.answer.isascii()
        spoken = language(f"{sample.question} {sample.answer}" if vague else sample.answer)
        self._foreign = {number for number, text in enumerate(sample.contexts) if language(text) != spoken}
        self._english = spoken == "english" and not self._foreign

    def findings(self) -> list[tuple[Span, Finding | None]]:
        """None for a claim that asserts nothing."""
        found = list(statements(self._sample.answer, self._sample.question))
        distinct = {(each.text, each.setting): each for each in found if each.text}
        examined = {key: self._weakest_part(each) for key, each in distinct.items()}
        return [(each.span, examined.get((each.text, each.setting))) for each in found]

    def _weakest_part(self, statement: Statement) -> Finding:
        text = in_twelve_hours(statement.text, self._contexts.holding)
        parts = (self._examine(text[a:b], statement.setting) for a, b in cut(text, (0, len(text)), LONGEST))
        return min(parts, key=lambda finding: finding.entailment)

    def _examine(self, text: str, setting: str) -> Finding:
        contexts = self._contexts
        ordered = terms(text)
        own = set(ordered)
        wanted = list(dict.fromkeys(terms(f"{text} {setting}")))
        chosen = contexts.closest(wanted, _CLOSE) or contexts.around([], wanted, _CLOSE)
        nearest = max((contexts.sentences[n] for n in chosen), key=lambda s: len(own & s.terms), default=None)
        missing, original = (len(own - nearest.terms), nearest.text) if nearest else (len(own), "")
        is_copy = missing <= max(1, len(own) // 5)
        first = second = self._read(chosen, text, setting)
        if first.yes < _SETTLED:
            # A near copy has its evidence already, and more text would only distract.
            wider = contexts.around(chosen, wanted, min(400 + 150 * missing, _WIDE) if own else _CLOSE)
            second = self._read(wider, text, setting, again=True)
            chosen = wider if first.yes < 0 < second.yes else chosen
        entailment = (first.yes + second.yes) / 2
        unseen = {term for term in own if term not in contexts.holding} - self._asked
        # Shared words cannot find evidence in another language, so all of that is read.
        for window in contexts.windows(self._foreign, _CLOSE) if self._foreign else ():
            if entailment >= _SETTLED:
                break
            if (reading := self._read(window, text, setting)).yes > entailment:
                entailment, second, chosen = reading.yes, reading, window
        places = tuple(dict.fromkeys(contexts.sentences[number].place for number in chosen))
        if any(place.context in self._foreign for place in places):
            unseen = set(filter(is_number, unseen))
        doubted = entailment < 0 < second.contradiction
        return Finding(
            entailment=entailment,
            contradiction=second.contradiction,
            terms=len(own),
            unseen=len(unseen),
            unseen_late=len(unseen.intersection(ordered[len(ordered) // 2 :])),
            # Models know that 21 days are three weeks.
            unseen_number=entailment < _SETTLED and any(map(is_number, unseen)),
            unseen_name=not unseen.isdisjoint(names(text)),
            altered=is_copy and (swaps_number(text, original) or (doubted and differs(text, original))),
            evidence=places[:_SHOWN],
        )

    def _read(self, sentences: list[int], text: str, setting: str, again: bool = False) -> Reading:
        evidence = self._contexts.text(sentences)
        if not evidence:
            return _NO_EVIDENCE
        if evidence == text and not setting:
            return _CERTAIN
        if self._english:
            model = SECOND_OPINION if again else ENTAILMENT
        else:
            model = MULTILINGUAL_ENTAILMENT
            if setting and " " not in text and (agrees := yes_or_no(text)) is not None:
                # This model makes little of a bare yes or no, but can check the question as a statement.
                reading = self._read_pair(model, evidence, setting.removeprefix("آیا ").rstrip("?؟ ") + ".")
                return reading if agrees else Reading(reading.contradiction, reading.yes)
        reading = self._read_pair(model, evidence, f"{setting} {text}".strip())
        if setting and len(text.split()) > 2:
            # "Is it free? It is free." passes for true by itself, so a sentence must also hold alone.
            return min(reading, self._read_pair(model, evidence, text))
        return reading
