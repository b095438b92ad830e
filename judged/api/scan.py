"""`judged.scan`: the sections of documents, each with the instructions planted in it."""

from os import PathLike
from pathlib import Path

from judged.grounding.documents import Documents, read_documents


def scan(documents: str | PathLike[str]) -> Documents:
    """Read a folder or file. Each of its `sections` has `tainted`, `kinds` and `findings`."""
    return read_documents(Path(documents))
