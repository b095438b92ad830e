"""What a judge could learn from people's labels on one metric, and whether that beats its default."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from judged.judges.cascade.judge import finds_fault
from judged.judges.local.thresholds import USUAL, Thresholds
from judged.judges.metrics import Rubric
from judged.judges.standard import Example, Standard
from judged.llm.asker import USUAL_WINDOW
from judged.people.calibration.lines import Readings
from judged.people.calibration.mistakes import ROOM, choose, lessons
from judged.people.calibration.rated import Key, Rated, are_enough
from judged.people.calibration.records import Gain
from judged.people.calibration.trial import Trial
from judged.records.scores import JudgeIdentity
from judged.stats.classification import accuracy, gain
from judged.text.wording import count

Calls = Mapping[Key, bool]
"""Whether each answer is called good."""


@dataclass
class Learner:
    """Each step is measured on answers that it did not learn from, and kept only if it gains."""

    judge: JudgeIdentity
    readings: Mapping[str, Readings]
    trial: Trial | None
    """None unless the user has asked for new calls."""
    threshold: float
    thresholds: Thresholds = USUAL
    examples: list[Example] = field(default_factory=list)
    gains: list[Gain] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    untried: bool = False
    """Whether there is something that only new calls could measure."""

    async def learn(self, metric: str, rated: Sequence[Rated]) -> None:
        if not are_enough(rated):
            self.notes.append(
                f"Nothing is learnt of {metric}: it takes five good and five bad answers, in several groups."
            )
            return
        calls: Calls = {each.key: not finds_fault(metric, each.score, self.threshold) for each in rated}
        by_fold = dict.fromkeys(sorted({each.fold for each in rated}), self.thresholds)
        if metric in self.readings:
            calls, by_fold = await self._thresholds(metric, rated, by_fold)
        if self.judge.name != "local":
            await self._examples(metric, rated, calls, by_fold)

    def doubted(self, thresholds: Thresholds, but: str = "") -> set[Key]:
        return {
            key for name, each in self.readings.items() if name != but for key in each.doubted(thresholds)
        }

    def standard(self, thresholds: Thresholds, more: Sequence[Example] = ()) -> Standard:
        taught = {each.metric for each in self.gains if each.kept}
        versions = {name: each.version for name, each in self.judge.metrics.items() if name in taught}
        examples = (*self.examples, *more)
        return Standard(judge=self.judge.name, versions=versions, thresholds=thresholds, examples=examples)

    async def _thresholds(
        self, metric: str, rated: Sequence[Rated], usual: dict[int, Thresholds]
    ) -> tuple[Calls, dict[int, Thresholds]]:
        """The calls that now stand, and the thresholds by which each fold got them."""
        readings, sent = self.readings[metric], self.doubted(self.thresholds, but=metric)
        read = [each for each in rated if each.key in readings.marks]
        if not are_enough(read):
            return {each.key: not finds_fault(metric, each.score) for each in rated}, usual
        fitted = {
            fold: readings.fitted([each for each in read if each.fold != fold], self.thresholds, sent)
            for fold in usual
        }
        before = {each.key: readings.passes(each.key, USUAL) for each in read}
        if self.trial:
            after = await self._asked(metric, read, {f: self.standard(each) for f, each in fitted.items()})
        else:
            after = {each.key: readings.passes(each.key, fitted[each.fold]) for each in read}
            self.untried |= self.judge.name != "local"
        if not self._measure(metric, "thresholds", read, before, after):
            return before, usual
        self.thresholds = readings.fitted(read, self.thresholds, sent)
        return after, fitted

    async def _examples(
        self, metric: str, rated: Sequence[Rated], before: Calls, by_fold: Mapping[int, Thresholds]
    ) -> None:
        wrong = list(self._llm_mistakes(metric, rated))
        if not wrong:
            self.notes.append(f"The LLM got no rated answer wrong on {metric}, so there is no example.")
            return
        if not self.trial:
            self.untried = True
            self.notes.append(
                f"The LLM got {count(len(wrong), 'rated answer')} wrong on {metric}. None is saved as an "
                "example: stored scores cannot show whether examples help."
            )
            return
        rubric: Rubric = self.trial.judge.rubrics[metric]
        room = min(ROOM, int(self.judge.details.get("context_tokens", USUAL_WINDOW)) // 8)
        candidates = lessons(wrong, self.judge, metric, rubric)
        if not (chosen := choose(candidates, room)):
            self.notes.append(
                f"No mistake on {metric} can be an example: that needs one judged turn, "
                f"in at most {room:,} tokens."
            )
            return
        standards = {}
        for fold, thresholds in by_fold.items():
            others = choose([each for each in candidates if each[0].fold != fold], room)
            standards[fold] = self.standard(thresholds, [example for _, example in others])
        # These were picked for being wrong, so they are no evidence that examples mend anything.
        picked = {each.key for each, _ in chosen}
        rest = [each for each in rated if each.key in before and each.key not in picked]
        if self._measure(metric, "examples", rest, before, await self._asked(metric, rest, standards)):
            self.examples += [example for _, example in chosen]

    def _llm_mistakes(self, metric: str, rated: Sequence[Rated]) -> Iterator[Rated]:
        for each in rated:
            if finds_fault(metric, each.score, self.threshold) == each.good:
                marks = self.readings[metric].marks.get(each.key) if metric in self.readings else None
                if marks is None or any(mark.llm_fault == each.good for mark in marks):
                    yield each

    async def _asked(self, metric: str, rated: Sequence[Rated], standards: Mapping[int, Standard]) -> Calls:
        assert self.trial
        scores = await self.trial.scores(rated, metric, standards)
        threshold = 0.5 if metric in self.readings else self.threshold
        return {key: not finds_fault(metric, score, threshold) for key, score in scores.items()}

    def _measure(
        self,
        metric: str,
        change: Literal["thresholds", "examples"],
        rated: Sequence[Rated],
        before: Calls,
        after: Calls,
    ) -> bool:
        both = [each for each in rated if each.key in after]
        truth, groups = [each.good for each in both], [each.group for each in both]
        if len(set(truth)) < 2:
            self.notes.append(f"Too few answers are left to measure the {change} for {metric}.")
            return False
        old, new = ([calls[each.key] for each in both] for calls in (before, after))
        was, now = (accuracy(truth, said, groups).balanced_accuracy for said in (old, new))
        difference = gain(truth, old, new, groups)
        # Where labels are noise, a default that is worse than chance is easy to beat.
        kept = difference.low > 0 and now.low > 0.5
        self.gains.append(Gain(metric, change, was, now, difference, kept))
        return kept
