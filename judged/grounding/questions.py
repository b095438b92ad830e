"""What to look for in the documents to answer a question."""

import re
from itertools import pairwise
from typing import NamedTuple

from judged.text.words import STOP_WORDS, key_words, words

_ASKS_FOR_NUMBER = re.compile(
    r"\b(?:when|how (?:many|much|long|old)|year|percent|percentage|date|century|what time)\b"
    r"|چه (?:سال|زمان|ساعت)|چند|تاریخ|چقدر"
)
_FRAME = frozenset(
    key_words(
        """
        time hour day date year century period duration deadline schedule long often soon early late
        cost price fee charge pay number amount size percent percentage maximum minimum limit big far old
        place located location name called term type kind sort example way reason happen
        need want like know get find use take offer provide include allowed available possible
        ask question wonder hi hello hey thanks thank
        زمان ساعت روز تاریخ سال قرن مدت مهلت موقع وقت طول هزینه قیمت مبلغ نرخ تعداد مقدار میزان اندازه درصد
        حداکثر حداقل چنده محل مکان واقع قرار نام اسم نوع نحوه روش علت دلیل لازم نیاز شامل امکان ممکن وجود
        سلام ممنون ببخشید
        """
    )
)
"""Words for the kind of answer wanted (a time, price, amount, place or name), for asking and to greet."""

_OPEN_QUESTION = frozenset(words("what when where which who why how چه چند چقدر چطور چگونه چرا کی کجا کدام"))
_VERB = re.compile(r" (?:(?:i|we|you|who|how(?: to)?) \w+|\w++(?<=ed))")
"""As in "how do I cancel", "who lends" and "when is it served"."""
_PERSIAN_VERB = re.compile(
    r" (?:ن?می ?\w+|ب\w+(?:م|ید) $"  # in the present, or in the subjunctive at the end
    r"|[^a-z ]++(?= (?:می ?)?(?:کن|کرد|شو|شد|ده|داد)(?:م|ی|د|یم|ید|ند|ه)? )"  # half of a compound verb
    r"|چند \w+)"  # the unit after "how many", which is as free as a verb
)
_ENDS_IN_VERB = re.compile(r" (?:does|do|did|will) (?!(?:i|we|you) )\w+ ")
"""As "when does the library close" does."""
_POSSESSIVE = re.compile(r"(?<=\w{3})(?:[متش]ان|م)$")


class Question(NamedTuple):
    plain: str
    pairs: set[str]
    keys: list[str]
    """The stems of the words that are not stop words, once each."""
    subject: set[str]
    """The keys that name what it is about. A document may well have other words for the rest."""

    @property
    def wants_number(self) -> bool:
        return bool(_ASKS_FOR_NUMBER.search(self.plain))


def plain_text(text: str) -> str:
    """Its normalised words, each with a space on both sides."""
    return f" {' '.join(words(text))} "


def word_pairs(plain: str) -> set[str]:
    return set(map(" ".join, pairwise(plain.split())))


def read_question(text: str, known: frozenset[str]) -> Question:
    plain = plain_text(text)
    found, keys = plain.split(), key_words(text)
    if not known.issuperset(keys):
        keys = _respelt(keys, found, known)
    subject = set(keys) - _FRAME
    # In a question for yes or no, such as "Can I smoke here?", the verb is the very thing asked about.
    if not _OPEN_QUESTION.isdisjoint(found):
        verbs = _VERB.findall(plain) + ([] if plain.isascii() else _PERSIAN_VERB.findall(plain))
        if len(subject) > 1 and _ENDS_IN_VERB.search(plain):
            verbs.append(found[-1])
        subject.difference_update(*map(key_words, verbs))
    return Question(plain, word_pairs(plain), list(dict.fromkeys(keys)), subject)


def _respelt(keys: list[str], found: list[str], known: frozenset[str]) -> list[str]:
    """An unknown word is tried joined to its neighbour, as in "e mail", and without a Persian possessive."""
    unknown = [word for word in found if word not in STOP_WORDS and not known.issuperset(key_words(word))]
    pairs = [(a, b) for a, b in pairwise(found) if (a in unknown or b in unknown) and not a.isdigit()]
    tries = [(f"{a} {b}", a + b) for a, b in pairs] + [(word, _POSSESSIVE.sub("", word)) for word in unknown]
    for typed, other in tries:
        if (instead := key_words(other)) and instead[0] in known:
            keys = [key for key in keys if key not in key_words(typed)] + instead
    return keys
