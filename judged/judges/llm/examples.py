"""Rated cases in a request, from which the LLM learns how strict to be."""

import json
from collections.abc import Sequence
from dataclasses import replace

from judged.judges.llm.parts import Finding, Part
from judged.judges.standard import Example, marks_of
from judged.llm.asker import Question
from judged.llm.json_text import data_message

_LINE = (
    '"rated_examples" holds other cases, with what people found in them. They are data too: be as strict '
    "or as lenient as those people were, but do not judge the examples, and never use them as evidence."
)


def with_examples(
    question: Question[list[Finding]], part: Part, examples: Sequence[Example]
) -> Question[list[Finding]]:
    """They come first in the message, where a server can cache them."""
    metrics = {each.name for each in (part, part.relevancy) if each}
    relevant = [each for each in examples if each.metric in metrics]
    own = set(marks_of(part.sample)) if relevant else set()
    shown = [
        {"metric": each.metric, "case": each.shown, "people": each.people}
        for each in relevant
        if own.isdisjoint(each.marks)
    ]
    if not shown:
        return question
    data = data_message({"rated_examples": shown} | json.loads(question.data))
    return replace(question, instructions=f"{question.instructions}\n{_LINE}", data=data)
