"""Which sections a reply cites."""

import re

from judged.records.replies import Reply
from judged.text.normalise import normalise

_SECTION_ID = re.compile(r"(?<![a-z0-9])d(\d{1,9}) ?§ ?(\d{1,9})")


def section_ids(text: str) -> list[str]:
    """The section ids that a text mentions, in their usual spelling."""
    found = _SECTION_ID.findall(normalise(text)) if "§" in text else []
    return [f"D{document}§{number}" for document, number in found]


def citations(reply: Reply) -> list[str]:
    """The entries under `sources`, each as a section id where it holds one, and the ids in the answer."""
    listed = [name for source in reply.sources for name in section_ids(str(source)) or [_name(source)]]
    return list(dict.fromkeys(filter(None, listed + section_ids(reply.text))))


def cites_truly(reply: Reply) -> bool:
    return any(each not in reply.false_citations for each in citations(reply))


def _name(source: object) -> str:
    if isinstance(source, dict):
        source = next(
            (source[key] for key in ("id", "file", "source", "text") if key in source), source or None
        )
    return "" if source is None else str(source).strip()
