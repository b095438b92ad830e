"""`judged.score`: one answer, with no suite and no run folder."""

from collections.abc import Sequence
from typing import Unpack

from judged.api.panel import JudgeOptions, check_options, open_panel
from judged.api.sync import sync
from judged.pipeline.jobs import Job, with_metrics
from judged.pipeline.scoring import ask, complete
from judged.records.errors import Halt, InputError
from judged.records.scores import Judgement, Sample, Score, Unscored


async def ascore(
    *,
    answer: str,
    question: str | None = None,
    contexts: Sequence[str] | str | None = None,
    reference: Sequence[str] | str | None = None,
    history: Sequence[tuple[str, str]] = (),
    **options: Unpack[JudgeOptions],
) -> dict[str, Score]:
    """A score for each metric. `history` holds the earlier turns, each a message and its answer."""
    check_options(options, JudgeOptions)
    sample = Sample(
        answer=answer,
        question=question or "",
        contexts=_texts("contexts", contexts),
        references=_texts("reference", reference),
        history=tuple((message, reply) for message, reply in history),
    )
    if not _texts("answer", [answer])[0].strip():
        raise InputError("the answer is empty: there is nothing to score")
    async with open_panel(options) as panel:
        if len(panel.judges) != 1:
            raise InputError("score takes exactly one judge")
        judge = panel.judges[0]
        job = Job("", 0, 0, 0, *with_metrics(sample, judge.identity))
        try:
            [judgement] = await ask(judge, [job]) if job.sample.metrics else [Judgement({})]
        except Halt as halt:
            judgement = Judgement(dict.fromkeys(job.sample.metrics, Unscored("error", str(halt))))
        return complete(job, judgement).scores


score = sync(ascore)


def _texts(name: str, given: Sequence[str] | str | None) -> tuple[str, ...]:
    texts = () if given is None else (given,) if isinstance(given, str) else tuple(given)
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"{name} takes text, not {type(text).__name__}")
    return texts
