"""`--judge local`: the local judge alone, which also notes what a cascade would ask of an LLM."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judged.judges.cascade.routing import audit, doubts
from judged.judges.llm.judge import question_for
from judged.judges.local.judge import LocalJudge
from judged.judges.local.thresholds import USUAL, Thresholds
from judged.judges.metrics import Rubric, load_metrics
from judged.records.scores import Judgement, Sample, Triage
from judged.records.usage import Usage
from judged.store.cache import Cache


class ForecastingJudge(LocalJudge):
    def __init__(
        self,
        metrics: Sequence[str],
        cache: Cache,
        seed: int,
        threads: int | None = None,
        thresholds: Thresholds = USUAL,
    ) -> None:
        super().__init__(metrics, cache, threads, thresholds)
        self._seed = seed
        own = load_metrics(list(self.identity.metrics), Path())
        self._rubrics = {name: metric for name, metric in own.items() if isinstance(metric, Rubric)}

    def _judge(self, sample: Sample) -> Judgement:
        judgement = super()._judge(sample)
        if any(score.state == "error" for score in judgement.scores.values()):
            return judgement
        doubted = doubts(sample, judgement.scores, self.thresholds)
        referral = doubted or audit(sample, judgement.scores, self._seed)
        if not referral:
            return replace(judgement, triage=(Triage("sure"),))
        questions = map(question_for, referral.parts(self._rubrics))
        used = sum((Usage(1, each.prompt_tokens, each.reply_tokens, None) for each in questions), Usage())
        return replace(judgement, triage=(Triage("doubtful" if doubted else "audit", used),))
