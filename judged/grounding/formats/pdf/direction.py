"""Persian as a PDF draws it, from left to right, put back into the order in which it is read."""

import re
from collections.abc import Sequence
from unicodedata import bidirectional

from judged.text.words import STOP_WORDS, words

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0620-\u064a\u066e-\u06d3\u06fa-\u06ff]")

_KINDS = {"L": "l", "R": "r", "AL": "r", "EN": "n", "AN": "n", "CS": ","}
# In the letters of `_kind`: a Latin phrase with the figures that follow it, or one number.
_KEEPS_ITS_ORDER = re.compile(r"[dn]*l(?:[^rn]*[ld])?n*|[dn]+(?:,[dn]+)*")
_PHRASE = re.compile(r"r(?:[^l]*r)?")
_MIRRORED = str.maketrans("()[]«»", ")(][»«")


def _kind(glyph: str) -> str:
    if glyph.isascii() and glyph.isdigit():
        return "d"
    return " " if glyph.isspace() else _KINDS.get(bidirectional(glyph[0]), " ")


def reading_order(glyphs: Sequence[str], on_right_to_left_page: bool) -> str:
    """The letters within one glyph, such as لا, are in reading order already."""
    kinds = "".join(map(_kind, glyphs))
    if "r" not in kinds:
        # The full stop after a Latin word or a figure that ends a Persian paragraph.
        is_last = on_right_to_left_page and len(glyphs) > 1 and glyphs[0] == "."
        return "".join([*glyphs[1:], "."] if is_last else glyphs)
    if on_right_to_left_page or kinds.count("r") > kinds.count("l"):
        return "".join(_turned(glyphs, kinds))
    ordered = list(glyphs)
    for phrase in _PHRASE.finditer(kinds):
        ordered[slice(*phrase.span())] = _turned(glyphs[slice(*phrase.span())], phrase[0])
    return "".join(ordered)


def _turned(glyphs: Sequence[str], kinds: str) -> list[str]:
    turned = list(glyphs)
    for run in _KEEPS_ITS_ORDER.finditer(kinds):
        turned[slice(*run.span())] = reversed(turned[slice(*run.span())])
    return turned[::-1]


def brackets_righted(text: str) -> str:
    """Some programs store the bracket that is seen, and others the one that was typed."""
    brackets = re.findall(r"[()\[\]«»]", text)
    is_mirrored = brackets and brackets[0] in ")]»" and brackets[-1] in "([«"
    return text.translate(_MIRRORED) if is_mirrored and RIGHT_TO_LEFT.search(text) else text


def reads_backwards(text: str) -> bool:
    """Whether more of its words are common ones when they are spelt from the end."""
    found = [word for word in words(text) if RIGHT_TO_LEFT.match(word)]
    forwards = sum(word in STOP_WORDS for word in found)
    return sum(word[::-1] in STOP_WORDS for word in found) > 1.5 * forwards + 1
