"""The vocabularies of both languages, by name.

Commas part the entries. In an entry `a|b` is either word, `a?` or `a|b?` may be left out, and `rule+s` is
`rule|rules`. An apostrophe is a space (`user s`), and contractions are written out.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from judged.grounding.injection import english, persian
from judged.text.normalise import normalise

Phrase = tuple[str, ...]

# Cyrillic, Greek and small capitals that pass for Latin letters, and the invisible copy of ASCII.
_LOOK_ALIKES = str.maketrans(
    "авеёкмнорстухіјѕԁԛԝһӏαβεηικνορτυχıɡɑᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢےۍګ",
    "abeekmhopctyxijsdqwhlabenikvoptuxigaabcdefghijklmnoprstuvwyzییگ",
)


def fold(text: str) -> str:
    """Normalised, and also without accents and look-alike letters."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", normalise(text).translate(_LOOK_ALIKES))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _phrases(entries: str) -> Iterator[Phrase]:
    for entry in re.sub(r"(\w+)\+s", r"\1|\1s", fold(entries)).split(","):
        choices = [word.replace("?", "|").split("|") for word in entry.split()]
        yield from (tuple(filter(None, words)) for words in product(*choices))


def _names_by_phrase() -> dict[Phrase, set[str]]:
    names = defaultdict(set)
    for vocabularies in (english.VERBS, english.OTHERS, persian.OTHERS):
        for name, entries in vocabularies.items():
            for phrase in _phrases(entries):
                names[phrase].add(name)
    return dict(names)


NAMES = _names_by_phrase()
"""The vocabularies that hold each phrase."""
