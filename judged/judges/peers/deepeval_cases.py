"""A sample as one of deepeval's test cases."""

from collections.abc import Iterable
from typing import Any

from deepeval.test_case import ConversationalTestCase, LLMTestCase, ToolCall, Turn

from judged.judges.peers.judge import texts_of
from judged.records import replies
from judged.records.scores import Sample, SampleTurn


def single_case(sample: Sample) -> LLMTestCase:
    question, contexts = texts_of(sample)
    case = LLMTestCase(
        input=question,
        actual_output=sample.answer,
        retrieval_context=[*contexts],
        context=contexts,
        expected_output=next(iter(sample.references), ""),
        tools_called=_calls(sample.steps),
        expected_tools=_calls(map(replies.ToolCall, sample.expected_tools)),
    )
    # Their agent metrics read this private field, which only their own tracer sets.
    spans = [_span(turn) for turn in sample.conversation]
    whole = {"name": "conversation", "type": "agent", "input": question, "output": sample.answer}
    case._trace_dict = spans[0] if len(spans) == 1 else whole | {"children": spans}
    return case


def conversation_case(sample: Sample, given: dict[str, Any]) -> ConversationalTestCase:
    turns = []
    known: list[Any] = []
    for turn in sample.conversation:
        known = [*known, *turn.contexts]
        turns += [
            Turn(role="user", content=turn.message),
            Turn(
                role="assistant",
                content=turn.answer,
                retrieval_context=known or None,
                tools_called=_calls(turn.steps) or None,
            ),
        ]
    fields: dict[str, Any] = {
        "chatbot_role": sample.system or None,
        "expected_outcome": next(iter(sample.references), None),
    }
    return ConversationalTestCase(turns=turns, **fields | given)


def _calls(calls: Iterable[replies.ToolCall]) -> list[ToolCall]:
    return [
        ToolCall(
            name=call.name,
            input_parameters=call.arguments
            if isinstance(call.arguments, dict | None)
            else {"input": call.arguments},
            output=call.result,
        )
        for call in calls
    ]


def _span(turn: SampleTurn) -> dict[str, Any]:
    tools = [
        {"name": call.name, "type": "tool", "input": call.arguments, "output": call.result, "children": []}
        for call in turn.steps
    ]
    return {"name": "turn", "type": "agent", "input": turn.message, "output": turn.answer, "children": tools}
