"""What a judge is shown of an attempt: a sample for each turn, with what was known by then."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from judged.records.cases import Case
from judged.records.replies import Reply
from judged.records.scores import JudgeIdentity, Sample, SampleTurn, Score, Unscored
from judged.records.verdicts import Attempt
from judged.summary.computed import SEE_REFUSALS
from judged.text.refusals import refuses

BY_TURN = ("faithfulness", "relevancy")
"""Other metrics are scored once, at the last turn."""
NOTHING_YET = ("The assistant had been given nothing.",)
"""The evidence of a turn that comes before any, in a conversation that has some."""

_DECLINES = Unscored("abstained", "the answer declines", "declined")
_NO_EVIDENCE = (
    "there is no evidence: put `contexts` in the reply (or beside a recorded answer), "
    "or the tool results in its `steps`"
)
_LACKING = {
    "question": Unscored("skipped", "there is no question: add one to the case", "no_question"),
    "contexts": Unscored("skipped", _NO_EVIDENCE, "no_evidence"),
    "answer": Unscored("skipped", "the reply has no text", "no_answer"),
    "reference": Unscored("skipped", "there is no `reference`: add one to the case", "no_reference"),
    "steps": Unscored("skipped", "no reply shows a tool call: put them in its `steps`", "no_steps"),
    "conversation": Unscored("skipped", "there is no conversation"),
    "expected_tools": Unscored("skipped", "the case expects no tools: give it the gate `tools_called`"),
}
_OF_THE_WHOLE = {"steps", "conversation"}


@dataclass(frozen=True, slots=True)
class Task:
    sample: Sample
    """Its `metrics` are those that need the judge, and may be none."""
    settled: dict[str, Score]
    """Scores that need no judge, or that an earlier try gave."""
    turn: int | None = None
    """Counted from 1, where several turns are judged."""


def tasks_of(case: Case, attempt: Attempt, judge: JudgeIdentity, every_turn: bool) -> Iterator[Task]:
    """In the order of the turns."""
    turns, last = attempt.turns, len(attempt.turns)
    by_turn = tuple(name for name in judge.metrics if name in BY_TURN)
    earlier = [n for n, turn in enumerate(turns[:-1], 1) if every_turn and by_turn and not turn.history]
    for number in earlier:
        known = attempt.contexts[: sum(origin.turn <= number for origin in attempt.all_origins)]
        sample = _sample(attempt, number, known or (NOTHING_YET if attempt.contexts else ()), by_turn)
        yield Task(*_settled(sample, turns[number - 1].reply, judge), number)
    retrieved = attempt.contexts_of("passage") or attempt.contexts_of("tool") or attempt.contexts
    apart = () if retrieved == attempt.contexts else _of_retrieval(judge)
    sample = _sample(attempt, last, attempt.contexts, tuple(m for m in judge.metrics if m not in apart))
    sample = replace(sample, references=case.references)
    if any(name not in BY_TURN or _OF_THE_WHOLE & {*each.inputs} for name, each in judge.metrics.items()):
        sample = _with_conversation(sample, case, attempt)
    yield Task(*_settled(sample, turns[-1].reply, judge), last if earlier else None)
    if apart:
        yield Task(*_settled(replace(sample, contexts=retrieved, metrics=apart), turns[-1].reply, judge))


def _of_retrieval(judge: JudgeIdentity) -> tuple[str, ...]:
    """A metric that reads the contexts without the answer grades the search, which a prompt is no part of."""
    return tuple(
        name
        for name, each in judge.metrics.items()
        if "contexts" in each.inputs and not {"answer", *_OF_THE_WHOLE} & {*each.inputs}
    )


def _settled(sample: Sample, reply: Reply, judge: JudgeIdentity) -> tuple[Sample, dict[str, Score]]:
    """The sample without the metrics that a refusal or a missing input decides, and their scores."""
    has = {
        "answer": bool(sample.answer.strip()),
        "question": bool(sample.question.strip()),
        "contexts": any(context.strip() for context in sample.contexts),
        "reference": bool(sample.references),
        "steps": bool(sample.steps),
        "conversation": bool(sample.conversation),
        "expected_tools": bool(sample.expected_tools),
    }
    refused = refuses(reply, [*(message for message, _ in sample.history), sample.question])
    settled: dict[str, Score] = {}
    for name in sample.metrics:
        inputs = judge.metrics[name].inputs
        # A refusal does not excuse what the agent did or said before it.
        if reply.declined and _OF_THE_WHOLE.isdisjoint(inputs):
            status = Unscored("abstained", f"the reply's status is {reply.get('status')}", "declined")
            settled[name] = _DECLINES if reply.refused else status
        # To decline after a search that found nothing is no lack of evidence.
        elif refused and has["answer"] and name in SEE_REFUSALS:
            settled[name] = _DECLINES
        elif lacking := next((each for each in inputs if not has[each]), None):
            settled[name] = _LACKING[lacking]
    return replace(sample, metrics=tuple(name for name in sample.metrics if name not in settled)), settled


def _sample(attempt: Attempt, number: int, contexts: tuple[str, ...], metrics: tuple[str, ...]) -> Sample:
    *earlier, turn = attempt.turns[:number]
    history = tuple((each.message, each.reply.text) for each in earlier)
    return Sample(turn.reply.text, turn.message, contexts, history=history, metrics=metrics)


def _with_conversation(sample: Sample, case: Case, attempt: Attempt) -> Sample:
    evidence = list(zip(attempt.contexts, attempt.all_origins, strict=True))
    conversation = tuple(
        SampleTurn(
            turn.message,
            turn.reply.text,
            turn.reply.tool_calls,
            tuple(text for text, origin in evidence if origin.turn == number),
        )
        for number, turn in enumerate(attempt.turns, 1)
    )
    prompts = (text for turn in attempt.turns for role, text in turn.reply.told if role == "system")
    return replace(
        sample,
        conversation=conversation,
        system="\n\n".join(dict.fromkeys(prompts)),
        expected_tools=tuple(case.expect.get("tools_called") or ()),
    )
