"""One spelling for text that people would call the same."""

import re
import unicodedata

_DROPPED = (
    "\u00ad\u034f\u061c\u0640\u0670\u180e\ufeff"  # soft hyphen, joiners, tatweel, dagger alef
    "\u200b-\u200f\u202a-\u202e\u2060-\u2069"  # zero-width and direction marks
    "\u064b-\u065f\u06d6-\u06ed"  # Arabic diacritics
    "\ufe00-\ufe0f"  # variation selectors
)
_LETTERS = dict(zip("يىئېكڪةۀہھأإٱؤ٫٬‘’“”‐‑", "ییییککههههاااو.,''\"\"--", strict=True))
_IRREGULAR = re.compile(f"[{_DROPPED}{''.join(_LETTERS)}]|[^\\D0-9]")
FOLDING = {"dropped": _DROPPED, "letters": _LETTERS}
"""For a page's search, which must match what the gates match."""


def _regular(match: re.Match[str]) -> str:
    character = match[0]
    return str(int(character)) if character.isdecimal() else _LETTERS.get(character, "")


def fold_forms(text: str) -> str:
    """Fold Arabic into Persian letter forms and all digits into ASCII; drop what is invisible.

    The half-space (U+200C) is dropped too.
    """
    return text if text.isascii() else _IRREGULAR.sub(_regular, unicodedata.normalize("NFKC", text))


def normalise(text: str) -> str:
    """As `fold_forms`, in lower case and with each run of white space as one space."""
    return " ".join(fold_forms(text).casefold().split())
