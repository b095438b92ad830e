"""`judged ask`."""

from pathlib import Path

from judged.cli.output import print_json, show


def ask(docs: Path, question: str, /, *, strict: bool = False, json: bool = False) -> int:
    """Quote the answer to a question from documents, with its section's id, or refuse. No model is used.

    Args:
        docs: A folder or file of text, Markdown or tables.
        question: In English or Persian.
        strict: Refuse unless the evidence is strong.
        json: Print one JSON document and nothing else.
    """
    from judged.api.ask import ask
    from judged.api.scan import scan
    from judged.playground.grounded import answer_document, answer_view

    documents = scan(docs)
    answer = ask(documents, question, strict=strict)
    if json:
        print_json(answer_document(answer))
    else:
        show(answer_view(answer, documents))
    return 0
