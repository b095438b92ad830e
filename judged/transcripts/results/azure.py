"""The results of `azure.ai.evaluation.evaluate`. A target's outputs take the place of the inputs."""

from judged.tables.columns import field_of
from judged.transcripts.names import Node
from judged.transcripts.results.format import ResultFormat


def _matches(row: Node) -> bool:
    return any(name.startswith("inputs.") for name in row) and "answer" not in map(field_of, row)


_EITHER = ("outputs.*", "inputs.*")
AZURE = ResultFormat(
    "Azure AI evaluation",
    _matches,
    fields={
        "id": ("inputs.*",),
        "question": ("inputs.*", "outputs.*"),
        "history": ("inputs.*",),
        "answer": _EITHER,
        "contexts": _EITHER,
        "reference": ("inputs.*", "inputs.truth"),
        "steps": _EITHER,
    },
)
