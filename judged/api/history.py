"""`judged.history`: a suite's runs over time."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from judged.api.viewed import Viewed, frame_of
from judged.records.errors import InputError
from judged.render.blocks import Block
from judged.trends.blocks import history_blocks
from judged.trends.document import history_document, history_rows
from judged.trends.history import SuiteHistory, suite_histories

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class History(Viewed):
    suites: tuple[SuiteHistory, ...]

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return history_document(self.suites)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each run, with a column of means for each metric and judge."""
        return frame_of(history_rows(self.suites))

    def _blocks(self) -> list[Block]:
        return history_blocks(self.suites)


def history(suite: str | os.PathLike[str] | None = None, *, limit: int = 20) -> History:
    """The last `limit` runs of a suite, given by its name or path, or of every suite."""
    if not isinstance(suite, str | os.PathLike | None):
        raise InputError(f"name a suite by its name or path, not by a value of type {type(suite).__name__}")
    return History(tuple(suite_histories(None if suite is None else os.fspath(suite), limit)))
