"""Amazon Bedrock's evaluation jobs, of models and of RAG: their data sets with answers, and their output.

Also its log of model invocations.
"""

from typing import Any

from judged.tables.cells import dig
from judged.transcripts.names import Node
from judged.transcripts.results.format import ResultFormat


def _rows(record: Node) -> list[Node]:
    if "conversationTurns" in record:
        return [_conversation([_asked(turn) for turn in record["conversationTurns"]])]
    asked = _asked(record)
    row = {key: asked.get(key) for key in ("prompt", "referenceResponse")} | {"tags": asked.get("category")}
    row |= _scores(dig(record, "automatedEvaluationResult.scores"))
    return [row | response for response in asked.get("modelResponses") or [{}]]


def _asked(record: Node) -> Node:
    """The output repeats each record of the data set."""
    return {**record.get("inputRecord", {}), **record}


def _conversation(turns: list[Node]) -> Node:
    *earlier, last = turns
    row = {"referenceResponse": [_text(each) for each in last.get("referenceResponses") or ()]}
    row |= _scores(last.get("results"))
    if earlier and all(dig(turn, "output.text") for turn in turns):
        return row | {"prompt": [message for turn in turns for message in _messages(turn)]}
    # Bedrock answers only the last turn, and takes the references of the others for its history.
    history = [message for turn in earlier for message in _messages(turn)]
    answer = {"response": last["output"]["text"]} if "text" in last.get("output", ()) else {}
    return (
        row
        | answer
        | {"history": history or None, "prompt": _text(last["prompt"]), "passages": _passages(last)}
    )


def _messages(turn: Node) -> list[Node]:
    answer = dig(turn, "output.text") or _text(dig(turn, "referenceResponses.0") or {})
    return [
        {"role": "user", "content": _text(turn["prompt"])},
        {"role": "assistant", "content": answer, "contexts": _passages(turn)},
    ]


def _text(message: Node) -> str:
    return "\n".join(part["text"] for part in message.get("content", ()))


def _passages(turn: Node) -> list[Any]:
    found = dig(turn, "output.retrievedPassages") or dig(turn, "output.retrievedResults") or {}
    cited = [
        each for citation in dig(turn, "output.citations") or () for each in citation["retrievedReferences"]
    ]
    return [dig(each, "content.text") for each in found.get("retrievalResults") or cited]


def _scores(scores: Any) -> Node:
    return {score["metricName"]: score.get("result") for score in scores or ()}


BEDROCK = ResultFormat(
    "Bedrock evaluation",
    matches=lambda record: (
        not record.keys().isdisjoint(("conversationTurns", "modelResponses", "inputRecord"))
    ),
    fields={
        "question": ("prompt",),
        "answer": ("response",),
        "contexts": ("passages",),
        "reference": ("referenceResponse",),
    },
    rows=_rows,
)
BEDROCK_LOG = ResultFormat(
    "Bedrock invocation",
    matches=lambda record: record.get("schemaType") == "ModelInvocationLog",
    fields={"id": ("requestId",), "question": ("input.inputBodyJson",), "answer": ("output.outputBodyJson",)},
    rows=lambda record: [record],
    hidden=("input", "output"),
)
