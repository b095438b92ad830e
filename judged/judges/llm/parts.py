"""What one request shows of a sample, and how that is halved when it is too long."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from judged.judges.metrics import Rubric
from judged.records.scores import Evidence, Sample
from judged.text.claims import claim_spans
from judged.text.sentences import sentence_spans

MOST_GRADES = 64
"""In one reply. Models lose count in longer lists."""
_LEAST_TO_HALVE = 400


class Piece(NamedTuple):
    """A sentence of the answer, or of the context or reference with the index `source`."""

    source: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Finding:
    """One label from the judge. A sample that was split can have several for the same subject."""

    metric: str
    label: str
    subject: Piece | int | None = None
    """A sentence, the index of a context, or None for the whole answer."""
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class Part:
    sample: Sample
    name: str
    metric: Rubric
    answer: tuple[Piece, ...] = ()
    contexts: tuple[Piece, ...] = ()
    references: tuple[Piece, ...] = ()
    """Only where they are graded sentence by sentence."""
    relevancy: "Part | None" = None
    """Asked in the same request as faithfulness."""
    around: tuple[Piece, ...] = ()
    """Where `answer` holds only some chosen claims, what is shown of the answer that they come from."""
    searched: bool = False
    """Whether `contexts` holds only what a search found for those claims."""

    @property
    def grades(self) -> int:
        if self.metric.per == "context":
            return len({piece.source for piece in self.contexts})
        return len(self.answer) if self.metric.per == "claim" else len(self.references)

    def conversation(self) -> dict[str, Any]:
        """The start of the user message."""
        sample, shown = self.sample, self.metric.per == "claim" or self.metric.shows("question")
        turns = [{"question": question, "answer": answer} for question, answer in sample.history]
        fields = {"earlier_turns": turns, "question": sample.question}
        return {name: value for name, value in fields.items() if value and shown}

    def context_texts(self) -> dict[int, str]:
        """The stretch of each context that is in this part."""
        groups = {source: list(pieces) for source, pieces in groupby(self.contexts, lambda p: p.source)}
        return {
            source: without_gaps(self.sample.contexts[source][pieces[0].start : pieces[-1].end])
            for source, pieces in groups.items()
        }

    def split(self) -> "tuple[Part, ...]":
        """Smaller parts that hold all of this one between them; none if that cannot help."""
        if self.metric.per == "answer" and not self.metric.split:
            return ()
        sides = {"answer": self.answer, "contexts": self.contexts, "references": self.references}
        if self.grades > MOST_GRADES:
            side = {"claim": "answer", "context": "contexts"}.get(self.metric.per, "references")
        else:
            side = max(sides, key=lambda name: _length(sides[name]) if len(sides[name]) > 1 else 0)
            fixed = len(self.sample.question) + sum(len(a) + len(b) for a, b in self.sample.history)
            # Halving a short text beside a conversation that fills the window only multiplies the requests.
            if len(sides[side]) < 2 or _length(sides[side]) < max(_LEAST_TO_HALVE, fixed // 10):
                return self._without_around()
        # The answer around the claims may be what is too long. A part that lacks it shows a short lead-in.
        halves = tuple(
            replace(self, relevancy=None, around=(), **{side: half})  # type: ignore[arg-type]
            for half in _halves(sides[side])
        )
        return (*halves, self.relevancy) if self.relevancy else halves

    def _without_around(self) -> "tuple[Part, ...]":
        bare = replace(self, relevancy=None, around=())
        return tuple(filter(None, [bare, self.relevancy])) if self.around else ()


def plan(sample: Sample, metrics: dict[str, Rubric]) -> list[Part]:
    """Faithfulness and relevancy share a request. Any other metric is asked apart, on its own inputs."""
    chosen = {name: metrics[name] for name in sample.metrics}
    answer = tuple(Piece(0, *span) for span in claim_spans(sample.answer))
    contexts = _sentences(sample.contexts) if any(m.shows("contexts") for m in chosen.values()) else ()
    parts = {
        name: Part(
            sample,
            name,
            metric,
            answer if metric.shows("answer") else (),
            contexts if metric.shows("contexts") else (),
            _sentences(sample.references) if metric.per == "reference_sentence" else (),
        )
        for name, metric in chosen.items()
    }
    parts = {name: part for name, part in parts.items() if part.grades or part.metric.per == "answer"}
    grade = chosen.get("relevancy")
    if "faithfulness" in parts and grade and grade.per == "answer" and not grade.shows("reference"):
        parts["faithfulness"] = replace(parts["faithfulness"], relevancy=parts.pop("relevancy"))
    return list(parts.values())


def without_gaps(text: str) -> str:
    """A tainted passage is blanked with spaces, which need not be paid for."""
    return " ".join(filter(None, text.split(" " * 40)))


def _sentences(texts: Sequence[str]) -> tuple[Piece, ...]:
    return tuple(Piece(index, *span) for index, text in enumerate(texts) for span in sentence_spans(text))


def _length(pieces: Sequence[Piece]) -> int:
    return sum(piece.end - piece.start for piece in pieces)


def _halves(pieces: tuple[Piece, ...]) -> tuple[tuple[Piece, ...], tuple[Piece, ...]]:
    """Cut near the middle, and between two passages if they meet within its middle half."""
    before = [0, *accumulate(piece.end - piece.start for piece in pieces)]

    def cost(at: int) -> float:
        return abs(before[at] / before[-1] - 0.5) + 0.25 * (pieces[at - 1].source == pieces[at].source)

    cut = min(range(1, len(pieces)), key=cost)
    return pieces[:cut], pieces[cut:]
