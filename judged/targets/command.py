"""A program as the target: one JSON line on its standard input, the reply on its standard output."""

from pydantic import Field

from judged.text.validation import Strict, Text


class CommandSettings(Strict):
    command: list[Text] = Field(min_length=1)
    """The program and its arguments. It runs in the suite's folder, with no shell."""
