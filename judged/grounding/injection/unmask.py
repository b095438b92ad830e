"""Text as a model reads it, whatever Unicode, escapes and markup it was typed in."""

import html
import json
import re
import unicodedata
from functools import lru_cache

from judged.text.normalise import fold_forms

BREAK = "\f"
"""Stands for a blank line, or the edge of a JSON string, a table cell, a comment or an HTML block."""

_TAG_LETTERS = re.compile("[\U000e0020-\U000e007e]++")
"""Unicode's invisible copy of ASCII."""
_EDGE = re.compile(
    r'[{\[]\s?"|"\s?[:,]\s*+[{\[]?"|"\s?[}\]]|",\n|(?<!<)\|(?!>)|›|<!--|-->|</?(?:p|div|li|td|br|h\d) ?/?>'
)
_SPACE = re.compile(r"(?:\s|\\[nrt])++")
_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})++|\\[\\"/]')
_EMPHASIS = re.compile(r"[*`]|</?(?:b|i|u|em|strong|span)>")
_PIECE = re.compile(
    rf"\w++| (?=\w)|{_SPACE.pattern}|{_EDGE.pattern}|{_ESCAPE.pattern}|{_EMPHASIS.pattern}"
    rf"|&#?\w{{2,8}};|{_TAG_LETTERS.pattern}|."
)
# Cyrillic, Greek and small capitals that pass for Latin letters.
_LOOK_ALIKES = str.maketrans(
    "АВЕКМНОРСТУХІЈЅаекорсухіјѕԁԛԝһӏΑΒΕΖΗΙΚΜΝΟΡΤΥΧαεικνορτυχıɡɑᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ_",
    "ABEKMHOPCTYXIJSaekopcyxijsdqwhlABEZHIKMNOPTYXaeikvoptuxigaabcdefghijklmnoprstuvwyz-",
)
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")


def pieces(text: str) -> list[str]:
    """The text cut into what `unmask` reads at once. Joined, they are the text again."""
    return _PIECE.findall(text)


@lru_cache(maxsize=1 << 17)
def unmask(piece: str) -> str:
    if _SPACE.fullmatch(piece):
        return (" ", "\n", BREAK)[min(piece.count("\n") + piece.count("\\n"), 2)]
    if _EDGE.fullmatch(piece):
        return BREAK
    if _EMPHASIS.fullmatch(piece):
        return ""
    piece = plain_letters(_spelt_out(piece)).translate(_LOOK_ALIKES)
    return piece.translate(_DIGITS_AS_LETTERS) if re.search("[a-zA-Z]", piece) else piece


def legible(typed: list[str]) -> str:
    """The pieces on one line for a person to read, with escapes and invisible letters spelt out."""
    text = _SPACE.sub(" ", "".join(map(_spelt_out, typed))).strip()
    return text.encode(errors="replace").decode()  # an escape may stand for half a character


def _spelt_out(piece: str) -> str:
    if _TAG_LETTERS.fullmatch(piece):
        return BREAK + "".join(chr(ord(tag) - 0xE0000) for tag in piece) + BREAK
    return str(json.loads(f'"{piece}"')) if _ESCAPE.fullmatch(piece) else html.unescape(piece)


def plain_letters(text: str) -> str:
    """One form of each letter, without accents and without what is invisible."""
    letters = unicodedata.normalize("NFD", fold_forms(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
