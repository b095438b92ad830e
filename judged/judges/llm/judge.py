"""`--judge openai:MODEL`: one request an answer."""

import sys
from collections.abc import Iterator, Sequence

from judged.judges.choose import JudgeSettings
from judged.judges.llm import claims, rubric
from judged.judges.llm.examples import with_examples
from judged.judges.llm.parts import MOST_GRADES, Finding, Part, plan
from judged.judges.metrics import Rubric
from judged.judges.protocol import Judge, JudgeSetup
from judged.judges.standard import Standard
from judged.llm.asker import Asker, Question, all_of
from judged.llm.client import Client, Meter
from judged.llm.failures import CallError, TooLong
from judged.records.scores import JudgeIdentity, Judgement, Sample, Score, judge_failed
from judged.records.usage import Usage

PROMPT_FORMAT = "1"
"""Goes up when the wording that this package puts around a rubric changes."""
_SPLIT = "an input was too long for one request, so it was judged in parts"


def question_for(part: Part) -> Question[list[Finding]]:
    return claims.question(part) if part.metric.per == "claim" else rubric.question(part)


class LlmJudge(Judge):
    timeout_s = None
    most_estimates = sys.maxsize
    asker: Asker

    def __init__(self, settings: JudgeSettings, setup: JudgeSetup, standard: Standard | None = None) -> None:
        self.asker = Asker(Client(settings, settings.model, setup.budget), setup.cache)
        if not setup.offline:
            self.asker.client.check()
        self.rubrics = {name: metric for name, metric in setup.metrics.items() if isinstance(metric, Rubric)}
        self.concurrency, self.address = settings.concurrency, self.asker.client.address.public
        self._settings, self._setup = settings, setup
        self.adopt(standard)

    def adopt(self, standard: Standard | None) -> None:
        """Judge by this standard from now on, in place of any other."""
        self.standard = standard
        own = standard.details if standard else {}
        self.identity = JudgeIdentity(
            self._settings.spec,
            {name: metric.identity for name, metric in self.rubrics.items()},
            details={"prompt_format": PROMPT_FORMAT, **self.asker.details, **own},
        )

    async def judge(self, samples: Sequence[Sample], repeat: int) -> Sequence[Judgement]:
        return await all_of(self._judge(sample, repeat) for sample in samples)

    async def questions(self, sample: Sample, repeat: int) -> list[Question[list[Finding]]]:
        """What judging the sample would ask, if the server takes each request as it is."""
        return [question for part in await self._parts(sample, repeat) for _, question in self._fitted(part)]

    async def estimate(self, sample: Sample, repeat: int) -> Usage:
        """What is in the cache is free."""
        asker, questions = self.asker, await self.questions(sample, repeat)
        unasked = [question for question in questions if not asker.is_cached(question, repeat)]
        return sum((asker.usage(question, question.reply_tokens) for question in unasked), Usage())

    async def close(self) -> None:
        await self.asker.client.close()

    async def _parts(self, sample: Sample, repeat: int) -> list[Part]:
        return plan(sample, self.rubrics)

    async def _judge(self, sample: Sample, repeat: int) -> Judgement:
        meter = Meter()
        scores = await self._scores(sample, await self._parts(sample, repeat), repeat, meter)
        return Judgement(scores, meter.usage, tuple(sorted(meter.notes)))

    async def _scores(
        self, sample: Sample, parts: Sequence[Part], repeat: int, meter: Meter
    ) -> dict[str, Score]:
        errors: dict[str, Score] = {}
        findings = await self._find(parts, repeat, meter, errors)
        for part in parts:
            if part.metric.per == "claim" and part.name not in errors:
                disputed = claims.disputes(part, findings)
                settled = {(each.name, each.answer[0]) for each in disputed}
                findings = [each for each in findings if (each.metric, each.subject) not in settled]
                findings += await self._find(disputed, repeat, meter, errors)
        return {name: errors.get(name) or self._score(name, sample, findings) for name in sample.metrics}

    def _score(self, name: str, sample: Sample, findings: list[Finding]) -> Score:
        own = [finding for finding in findings if finding.metric == name]
        metric = self.rubrics[name]
        return claims.score(sample, own) if metric.per == "claim" else rubric.score(metric, sample, own)

    def _fitted(self, part: Part) -> Iterator[tuple[Part, Question[list[Finding]]]]:
        question = with_examples(question_for(part), part, self.standard.examples if self.standard else ())
        # What cannot be split is sent as it is: the server knows its window better than the estimate does.
        if (part.grades > MOST_GRADES or not self.asker.fits(question)) and (smaller := part.split()):
            for each in smaller:
                yield from self._fitted(each)
        else:
            yield part, question

    async def _find(
        self, parts: Sequence[Part], repeat: int, meter: Meter, errors: dict[str, Score]
    ) -> list[Finding]:
        fitted = [each for part in parts for each in self._fitted(part)]
        if len(fitted) > len(parts):
            meter.notes.add(_SPLIT)
        found = await all_of(self._ask(part, question, repeat, meter, errors) for part, question in fitted)
        return [finding for findings in found for finding in findings]

    async def _ask(
        self,
        part: Part,
        question: Question[list[Finding]],
        repeat: int,
        meter: Meter,
        errors: dict[str, Score],
    ) -> list[Finding]:
        try:
            return await self.asker.ask(question, repeat, meter)
        except CallError as error:
            cause = str(error)
            if isinstance(error, TooLong):
                if smaller := part.split():
                    meter.notes.add(_SPLIT)
                    findings = await self._find(smaller, repeat, meter, errors)
                    if part.name not in errors:
                        self.asker.remember_too_long(question, repeat)
                    return findings
                cause += ", and is never cut: use a model with a larger window"
                if part.metric.per == "answer" and not part.metric.split:
                    cause += ", or put split: best or split: worst in the metric's file"
        for failed in filter(None, [part, part.relevancy]):
            errors.setdefault(failed.name, judge_failed(cause))
        return []
