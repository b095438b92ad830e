"""From settings to a judge."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from judged.judges.metrics import load_metrics
from judged.judges.protocol import Judge
from judged.judges.settings import DEFAULT_METRICS, JudgeSettings
from judged.llm.budget import Budget
from judged.store.cache import Cache


def make_judge(
    settings: JudgeSettings,
    metrics: Sequence[str],
    cache: Cache,
    budget: Budget,
    offline: bool = False,
    ray: str | None = None,
) -> Judge:
    """Any judge but `none`. `metrics` are names or paths. An `offline` judge will call nobody."""
    kind, _, model = settings.spec.partition(":")
    if kind == "local" and ray:
        from judged.judges.ray import RayJudge

        return RayJudge(partial(_local, metrics, None), ray)
    if kind == "local":
        return _local(metrics, cache)
    definitions = load_metrics(metrics, Path())
    if kind == "deepeval":
        from judged.judges.peers.deepeval import DeepevalJudge

        return DeepevalJudge(model, settings, definitions, cache, budget, offline)
    if kind == "ragas":
        from judged.judges.peers.ragas import RagasJudge

        return RagasJudge(model, settings, definitions, cache, budget, offline)
    from judged.judges.llm.judge import LlmJudge

    return LlmJudge(model, settings, definitions, cache, budget, offline)


def _local(metrics: Sequence[str], cache: Cache | None, threads: int | None = None) -> Judge:
    from judged.judges.local.judge import LocalJudge

    return LocalJudge([name for name in metrics if name in DEFAULT_METRICS], cache or Cache(False), threads)
