"""Which spans of a trace play which part. Their parents may be missing from the file."""

from collections.abc import Sequence

from judged.transcripts.spans.span import Span


class Tree:
    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans
        by_id = {span.id: span for span in spans if span.id}
        self._above = {span: _ancestors(span, by_id) for span in spans}

        self.requests = self._requests()
        """Every call of a model."""
        self.models = [span for span in self.requests if self._is_own(span)]
        """Those that speak as the assistant, and not for a tool, a search or a check."""
        tools = [span for span in spans if span.kind == "tool" and not self._repeats_tool(span)]
        self.tools = [span for span in tools if not self._serves_check(span)]
        self.retrievers = [span for span in self._retrievers() if not self._serves_check(span)]

    def path_to(self, span: Span | None) -> list[Span]:
        return [*self._above[span], span] if span else []

    def last_step(self) -> Span | None:
        """The one that answers where no model is recorded. A wrapper around one step stands for that step."""
        steps = [span for span in self._spans if span.kind == "step"]
        tops = [span for span in steps if all(each.kind == "plain" for each in self._above[span])]
        step = tops[-1] if tops else None
        while step and step.output is None:
            inner = [span for span in steps if self._above[span][-1:] == [step]]
            if len(inner) != 1:
                break
            step = inner[0]
        return step

    def _requests(self) -> list[Span]:
        """Two instrumentors may record one request, one around the other. The innermost with texts counts."""
        models = [span for span in self._spans if span.kind == "model"]
        outer = {each for span in models if span.input for each in self._above[span]}
        kept = {span for span in models if span not in outer}
        return [span for span in models if span in kept and kept.isdisjoint(self._above[span])]

    def _retrievers(self) -> list[Span]:
        # Before Langfuse had kinds, only the name showed a retriever. A chain of that name calls a model.
        chains = {each for span in self.requests for each in self._above[span]}
        found = {
            span: None
            for span in self._spans
            if span.kind == "retriever"
            or (span.kind == "step" and chains and span not in chains and "retriev" in span.name.lower())
            if span.output
        }
        # One retriever around another has filtered what that one found.
        return [span for span in found if found.keys().isdisjoint(self._above[span])]

    def _is_own(self, span: Span) -> bool:
        return all(each.kind in ("step", "plain", "model") for each in self._above[span])

    def _serves_check(self, span: Span) -> bool:
        """What an evaluator looks up never reaches the assistant, unless it is wrapped around all models."""
        return bool(self.models) and any(each.kind == "aside" for each in self._above[span])

    def _repeats_tool(self, span: Span) -> bool:
        """As when both the client and the server of a tool record its call."""
        return any(each.kind == "tool" and each.name == span.name for each in self._above[span])


def _ancestors(span: Span, by_id: dict[str, Span]) -> list[Span]:
    """The outermost first."""
    found = {span: None}
    while (parent := by_id.get(span.parent)) and parent not in found:
        found[span := parent] = None
    return list(found)[:0:-1]
