"""How a judge is named and reached: a suite's `judge` block."""

from pydantic import field_validator

from judged.llm.endpoint import Endpoint
from judged.records.errors import suggest

ENDPOINT_KINDS = ("openai", "deepeval", "ragas")
DEFAULT_METRICS = ("faithfulness", "relevancy")


class JudgeSettings(Endpoint):
    spec: str
    """`local`, `none`, `openai:MODEL`, `deepeval:MODEL` or `ragas:MODEL`."""

    @field_validator("spec")
    @classmethod
    def _known(cls, spec: str) -> str:
        kind, _, model = spec.partition(":")
        if spec in ("local", "none") or (kind in ENDPOINT_KINDS and model):
            return spec
        known = ["local", "none", *(f"{kind}:MODEL" for kind in ENDPOINT_KINDS)]
        raise ValueError(f"'{spec}' is not a judge: {suggest(spec, known)}")
