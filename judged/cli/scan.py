"""`judged scan`."""

from pathlib import Path

from judged.cli.output import print_json, show


def scan(docs: Path, /, *, all: bool = False, check: bool = False, json: bool = False) -> int:
    """List the sections that hold planted instructions, with the matching words.

    Args:
        docs: A folder or file of text, Markdown or tables.
        all: List the clean sections too, to see their ids.
        check: Exit with 1 if any section is tainted.
        json: Print one JSON document, with every section, and nothing else.
    """
    from judged.api.scan import scan
    from judged.playground.grounded import scan_document, scan_view

    documents = scan(docs)
    if json:
        print_json(scan_document(documents))
    else:
        show(scan_view(documents, clean_too=all))
    return int(check and any(section.tainted for section in documents.sections))
