"""A web service as the target."""

from typing import Any, Literal

from pydantic import Field

from judged.llm.endpoint import Pace
from judged.text.validation import Text


class HttpSettings(Pace):
    url: str
    method: Literal["POST", "GET", "PUT"] = "POST"
    headers: dict[str, Text] = Field(default_factory=dict)
    body: Any = None
