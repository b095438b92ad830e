"""A prompt and a model as the target."""

from judged.llm.endpoint import Endpoint
from judged.text.validation import Text


class PromptSettings(Endpoint):
    prompt: str
    """The path of a Jinja template, relative to the suite."""
    model: Text
