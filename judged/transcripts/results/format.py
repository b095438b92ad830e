"""What judged has to know of another tool's results."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from judged.transcripts.names import Node


class ResultFormat(NamedTuple):
    name: str
    matches: Callable[[Node], object]
    """Whether a file's first record is of this format."""
    fields: Mapping[str, tuple[str, ...]]
    """For a part of a case, the paths in a row that may hold it; the first that has values counts.
    A path that ends in `*` stands for any of a table's usual names for that part."""
    rows: Callable[[Node], Iterable[Node]] | None = None
    """The rows of a record, which may be the whole file. By default the file is a table as it stands."""
    facts: Callable[[Node], Mapping[str, Any]] = lambda row: {}
    """What a row says of its reply besides the text, as fields of `Reply`. Empty ones do not count."""
    hidden: tuple[str, ...] = ()
    """Columns that are not kept as metadata."""
