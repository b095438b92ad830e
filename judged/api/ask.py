"""`judged.ask`: an answer quoted from documents, with no model."""

from os import PathLike
from pathlib import Path

from judged.grounding.answers import Answer, Baseline
from judged.grounding.documents import Documents, read_documents
from judged.records.errors import InputError


def ask(documents: Documents | str | PathLike[str], question: str, *, strict: bool = False) -> Answer:
    """Answer from a folder or file, or refuse. `strict` wants stronger evidence."""
    if not question.strip():
        raise InputError("the question is empty: give it after the documents, in quotes")
    read = documents if isinstance(documents, Documents) else read_documents(Path(documents))
    return Baseline(read, strict).answer(question)
