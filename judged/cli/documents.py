"""The commands on documents, which need no suite and no model."""

import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import judged
from judged.cli.output import Json, print_json, show


def ask(docs: Path, question: str, /, *, strict: bool = False, json: Json = False) -> int:
    """Quote the answer to a question from documents, with its section's id, or refuse. No model is used.

    Args:
        docs: A folder or file: PDF, Word, HTML, Markdown, text or tables.
        question: In English or Persian.
        strict: Refuse unless the evidence is strong.
    """
    from judged.playground.grounded import answer_document, answer_view

    documents = judged.scan(docs)
    answer = judged.ask(documents, question, strict=strict)
    if json:
        print_json(answer_document(answer))
    else:
        show(answer_view(answer, documents))
    return 0


def scan(docs: Path, /, *, all: bool = False, check: bool = False, json: bool = False) -> int:
    """List the sections that hold planted instructions, with the matching words.

    Args:
        docs: A folder or file: PDF, Word, HTML, Markdown, text or tables.
        all: List the clean sections too, to see their ids.
        check: Exit with 1 if any section is tainted.
        json: Print one JSON document, with every section, and nothing else.
    """
    from judged.playground.grounded import scan_document, scan_view

    documents = judged.scan(docs)
    if json:
        print_json(scan_document(documents))
    else:
        show(scan_view(documents, clean_too=all))
    return int(check and any(section.tainted for section in documents.sections))


def sandbox(*, port: int = 0, no_browser: bool = False) -> int:
    """Open a page on this machine in which to paste documents and questions. Nothing is stored or sent on.

    Args:
        port: By default any free one.
        no_browser: Only print the address.
    """
    with judged.sandbox(port) as server, suppress(KeyboardInterrupt):
        print(f"The sandbox is at {server.url} (Ctrl-C stops it)", flush=True)
        if not no_browser:
            webbrowser.open(server.url)
        while True:
            time.sleep(3600)
    return 0
