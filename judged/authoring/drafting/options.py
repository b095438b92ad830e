"""The options of `judged draft`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from judged.pipeline.options import File, Flag, Names, Options
from judged.pipeline.workers import Progress, silent


class _ModelOptions(Options):
    heading = "The model"
    model: str | None = None
    """The model that writes the cases, such as gpt-4o."""
    base_url: str | None = None
    """Its OpenAI-compatible endpoint."""
    api_key_env: str | None = None
    """The environment variable that holds that endpoint's key."""
    endpoint: Mapping[str, Any] = {}
    """Other settings of that endpoint, such as timeout_s=600 or context_tokens=8192."""
    max_cost: float | None = None
    """Stop before spending more US dollars than this."""
    cache: bool = True
    """Use the cache of replies."""
    dry_run: bool = False
    """Give the requests, tokens and cost to expect, and call nothing."""
    batch_out: File = None
    """Write the requests to this file in OpenAI's Batch format, and call nothing."""
    batch_in: Names = []  # noqa: RUF012  (pydantic copies it)
    """The results of that batch, which then stand in for the endpoint."""


class DraftOptions(_ModelOptions):
    heading = "The draft"
    out: File = None
    """The suite to write, which must not exist. By default suite.yaml."""
    cases: Annotated[int, Field(gt=0, le=100_000)] = 50
    """The most cases to keep."""
    seed: int = 0
    """Chooses the sections, where there are too many to show them all."""
    progress: Annotated[Progress, Flag()] = silent
    """A function that is told the name of a stage, how much of it is done, and how much there is."""

    @property
    def suite(self) -> Path:
        return self.out or Path("suite.yaml")
