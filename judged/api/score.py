"""`judged.score`: one answer, with no suite and no run folder."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from judged.api.arguments import takes
from judged.api.sync import sync
from judged.pipeline.evidence import evidence
from judged.pipeline.options import ScoreOptions
from judged.pipeline.panel import open_panel
from judged.pipeline.scoring import score_one
from judged.records.cases import Case
from judged.records.errors import InputError
from judged.records.replies import Reply, Turn
from judged.records.scores import Score, Unscored
from judged.records.verdicts import Attempt
from judged.tables.values import plain
from judged.transcripts.data import encodable
from judged.transcripts.replies import with_steps


@takes(ScoreOptions)
async def ascore(
    *,
    answer: str,
    question: str | None = None,
    contexts: Sequence[str] | str | None = None,
    reference: Sequence[str] | str | None = None,
    history: Sequence[tuple[str, str]] = (),
    steps: Sequence[Any] = (),
    **options: Any,
) -> dict[str, Score]:
    """Score one answer on each metric, with no suite and no run folder.

    Args:
        answer: The text to score.
        question: What it answers.
        contexts: The passages that it may rest on.
        reference: A right answer, or several of which any will do.
        history: The earlier turns, each a message and its answer.
        steps: The tool calls that led to the answer, with their results, as a reply's `steps`.
    """
    reply = with_steps(Reply(_text("answer", answer)), plain(_items(steps)))
    if reply.unread:
        raise InputError(f"steps: a tool call cannot be read: {reply.unread[0]:.200}")
    earlier = [Turn(message, Reply(text), history=True) for message, text in _turns(history)]
    turns = (*earlier, Turn(_text("question", question), reply))
    case = Case("", tuple(turn.message for turn in turns), references=_texts("reference", reference))
    given, origins = evidence(turns, _texts("contexts", contexts), None)
    if not reply.text.strip():
        raise InputError("the answer is empty: there is nothing to score")
    async with open_panel(ScoreOptions.of(options)) as panel:
        if len(panel.judges) != 1:
            raise InputError("score takes exactly one judge")
        return await score_one(panel.judges[0], case, Attempt(turns, contexts=given, origins=origins))


score = sync(ascore)


async def score_for_peer(metric: str, answer: Any, **rest: Any) -> Score:
    """Another tool's evaluation would end at an exception, so an empty answer only goes without a score."""
    if not _text("answer", answer).strip():
        return Unscored("abstained", "the answer is empty", "no_answer")
    (only,) = (await ascore(answer=answer, metrics=metric, **rest)).values()
    return only


def _text(name: str, given: Any) -> str:
    """An empty cell of a DataFrame, which is NaN or NA, is no text."""
    if isinstance(given, str):
        return encodable(given)
    if plain(given) is None:
        return ""
    raise InputError(f"{name} takes text, not {type(given).__name__}")


def _items(given: Any) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping):
        return list(given)
    return [] if plain(given) is None else [given]


def _texts(name: str, given: Any) -> tuple[str, ...]:
    return tuple(text for each in _items(given) if (text := _text(name, each)).strip())


def _turns(history: Any) -> tuple[tuple[str, str], ...]:
    turns = list(map(_items, _items(history)))
    if any(len(turn) != 2 for turn in turns):
        raise InputError("history takes a list of pairs, each a message and its answer")
    return tuple((_text("history", message), _text("history", reply)) for message, reply in turns)
