"""The local judge's threshold and the cascade's band that suit people's labels, from stored scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean

import numpy as np

from judged.judges.local.fitted import chance
from judged.judges.local.thresholds import LINE, USUAL, Band, Thresholds, centred, within, worth_asking
from judged.people.calibration.rated import Key, Rated
from judged.records.scores import JudgeIdentity, Judgement, Scored

FIELDS = {"faithfulness": ("flag", "band"), "relevancy": ("relevant", "relevancy_band")}
"""By metric, the names of its threshold and of its band in Thresholds."""
_EDGES = [round(LINE + step / 50, 2) for step in range(-24, 25)]
_BANDS = list(product([e for e in _EDGES if e <= LINE], [e for e in _EDGES if e >= LINE]))
_LLM_RIGHT, _LLM_PRIOR = 0.8, 10
"""How often an LLM is taken to be right until its verdicts are seen, and how many verdicts that is worth."""
_LEAST = 1e-4
_BLUR = 2


@dataclass(frozen=True, slots=True)
class Mark:
    """A claim's risk or an answer's relevancy, as the local model gave it."""

    number: float
    llm_fault: bool | None = None
    """None where no LLM was asked."""
    always_sent: bool = False


@dataclass(frozen=True, slots=True)
class Readings:
    """What the local judge, and any LLM behind it, made of each answer on one metric."""

    metric: str
    marks: dict[Key, list[Mark]]

    def lines(self, thresholds: Thresholds) -> tuple[float, Band]:
        line, band = (getattr(thresholds, name) for name in FIELDS[self.metric])
        return line, band

    def doubted(self, thresholds: Thresholds) -> set[Key]:
        line, band = self.lines(thresholds)
        return {key for key, marks in self.marks.items() if _goes(marks, line, band)}

    def passes(self, key: Key, thresholds: Thresholds) -> bool:
        """No verdict of the LLM is made up: where it has given none, the local judge's stands."""
        marks, (line, band) = self.marks[key], self.lines(thresholds)
        goes = _goes(marks, line, band)
        for mark in marks:
            number = centred(mark.number, line)
            decided = mark.llm_fault is not None and goes and (mark.always_sent or worth_asking(band, number))
            if mark.llm_fault if decided else (number >= LINE) == (self.metric == "faithfulness"):
                return False
        return True

    def fitted(self, rated: Sequence[Rated], kept: Thresholds, sent: set[Key]) -> Thresholds:
        """`sent` holds the answers that take a request for another metric's sake."""
        line_name, band_name = FIELDS[self.metric]
        faults = self.metric == "faithfulness"
        numbers = [_telling(self.marks[each.key]) for each in rated]
        line = _steady_threshold([each.good != faults for each in rated], numbers)
        moved = replace(kept, **{line_name: round(line, 4)})  # type: ignore[arg-type]
        return replace(moved, **{band_name: self._band(rated, moved, sent)})  # type: ignore[arg-type]

    def _band(self, rated: Sequence[Rated], moved: Thresholds, sent: set[Key]) -> Band:
        """Where an LLM would mend most, for no more requests on these runs than the usual band takes."""
        (line, _), (_, usual) = self.lines(moved), self.lines(USUAL)
        free = [
            _highest(marks)
            for key, marks in self.marks.items()
            if key not in sent and not any(mark.always_sent for mark in marks)
        ]
        room = sum(within(usual, number) for number in free)
        bands = np.array(sorted(_BANDS, key=lambda band: abs(band[0] - usual[0]) + abs(band[1] - usual[1])))

        def totals(numbers: Sequence[float], weights: Sequence[float]) -> "np.typing.NDArray[np.float64]":
            reported = np.array([centred(number, line) for number in numbers])
            below = {edge: float(np.dot(reported < edge, weights)) for edge in _EDGES}
            return np.array([below[high] - below[low] for low, high in bands])

        merit = totals([_highest(self.marks[each.key]) for each in rated], self._mended(rated, moved))
        merit[totals(free, [1] * len(free)) > room] = -np.inf
        low, high = bands[merit.round(9).argmax()].tolist()
        return low, high

    def _mended(self, rated: Sequence[Rated], moved: Thresholds) -> list[float]:
        """For each answer, the balanced accuracy that asking the LLM about it is expected to add."""
        alone = replace(moved, band=(LINE, LINE), relevancy_band=(LINE, LINE))
        right = {
            each.key: said != each.good
            for each in rated
            if (said := max(self.marks[each.key], key=lambda mark: mark.number).llm_fault) is not None
        }
        usually = (sum(right.values()) + _LLM_RIGHT * _LLM_PRIOR) / (len(right) + _LLM_PRIOR)
        good = sum(each.good for each in rated)
        return [
            (right.get(each.key, usually) - (self.passes(each.key, alone) == each.good))
            / (good if each.good else len(rated) - good)
            for each in rated
        ]


def _steady_threshold(belongs_above: Sequence[bool], numbers: Sequence[float]) -> float:
    """For the highest balanced accuracy, with each answer's log-odds blurred; the fewer answers, the more.

    The very best threshold follows a few answers near it, and does worse on new ones.
    """
    above, chances = np.array(belongs_above), np.clip(numbers, _LEAST, 1 - _LEAST)
    odds = np.log(chances / (1 - chances))
    spread = np.sqrt((odds[above].var() + odds[~above].var()) / 2)
    blur = max(_BLUR * spread * min(above.sum(), (~above).sum()) ** -0.2, np.ptp(odds) / 20, _LEAST)
    cuts = np.linspace(odds.min(), odds.max(), 200)
    weights = np.where(above, 1 / above.sum(), -1 / (~above).sum())
    return chance(cuts[(np.tanh((odds - cuts[:, None]) / blur) @ weights).argmax()])


def _highest(marks: Sequence[Mark]) -> float:
    return max(mark.number for mark in marks)


def _telling(marks: Sequence[Mark]) -> float:
    """The number that a threshold is held against. What the LLM always decides, no threshold moves."""
    return max(m.llm_fault if m.always_sent and m.llm_fault is not None else m.number for m in marks)


def _goes(marks: Sequence[Mark], line: float, band: Band) -> bool:
    return within(band, centred(_highest(marks), line)) or any(mark.always_sent for mark in marks)


def readings_of(judge: JudgeIdentity, judgements: Mapping[Key, Judgement]) -> dict[str, Readings]:
    """For each metric that the local judge read."""
    found = {}
    for metric, (line_name, _) in FIELDS.items():
        undo = 1 - float(judge.details.get(line_name, LINE))
        marks = {
            key: [replace(mark, number=centred(mark.number, undo)) for mark in own]
            for key, judgement in judgements.items()
            if (own := _marks(judge.name == "local", judgement, metric))
        }
        if marks:
            found[metric] = Readings(metric, marks)
    return found


def _marks(alone: bool, judgement: Judgement, metric: str) -> list[Mark]:
    score = judgement.scores.get(metric)
    if not isinstance(score, Scored):
        return []
    if metric == "faithfulness":
        return [
            Mark(risk, claim.failed if by_llm else None, claim.unconfirmed)
            for claim in score.claims
            for by_llm in [claim.decided_by == "llm"]
            if (risk := claim.local_risk if by_llm else claim.risk) is not None
        ]
    if alone:
        return [Mark(score.value)]
    own = [each.relevancy for each in judgement.triage if each.relevancy is not None]
    asked = any(within(USUAL.relevancy_band, each) for each in own)
    return [Mark(fmean(own), score.value < LINE if asked else None)] if own else []
