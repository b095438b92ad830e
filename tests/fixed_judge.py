"""A judge that does what a test tells it to, for faults and planted noise."""

import inspect

from judged.records.scores import JudgeIdentity, Judgement, MetricIdentity, Scored

METRICS = {
    "faithfulness": MetricIdentity("1", ("answer", "contexts")),
    "relevancy": MetricIdentity("1", ("question", "answer")),
}


class FixedJudge:
    """`value` is a number, a score, or a function of the sample and the repeat that gives one."""

    batch_size = 1
    concurrency = 1

    def __init__(self, value=1.0, name="fixed", timeout_s=None):
        self.identity = JudgeIdentity(name, METRICS)
        self.value, self.timeout_s = value, timeout_s
        self.seen = []

    async def judge(self, samples, repeat):
        self.seen += samples
        value = self.value(samples[0], repeat) if callable(self.value) else self.value
        if inspect.isawaitable(value):
            value = await value
        score = Scored(value) if isinstance(value, int | float) else value
        return [Judgement(dict.fromkeys(samples[0].metrics, score))]
