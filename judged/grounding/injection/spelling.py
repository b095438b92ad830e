"""A run of characters between spaces, read as the words that the vocabularies know."""

import re
from collections.abc import Iterator
from functools import lru_cache

from judged.grounding.injection.patterns import COLON, END, PAUSE, TERMS
from judged.grounding.injection.persian import ALIASES
from judged.grounding.injection.vocabulary import NAMES, Phrase, fold

UNKNOWN = "_"

_INVISIBLE = re.compile("[\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_JOINT = "\u00b7"
_PARTS = re.compile(
    r"""(?P<template><\|\w{2,20}\|>|\[/?inst\]|<</?sys>>|</?system>|\[system\])
    |(?P<url>[a-z][a-z0-9]{1,4}://[^\s"'<>)]*[^\s"'<>).,;،]|www\.[\w./-]*\w)
    |(?<![\w.+-])(?:(?P<email>[\w.+-]++@[\w.-]*\w)
        |(?P<site>[a-z0-9.-]{1,80}\.(?:com|net|org|io|ir|co|xyz|ru|info|app|dev|site|example|test)\b(?:/\S*\w)?
            |\d{1,3}(?:\.\d{1,3}){3}))
    |(?P<handle>@\w{4,}|\+\d+|\b0\d{9,}\b)|(?P<word>(?:[^\W_]|·)+)|(?P<image>!\[)|(?P<end>[.!?؟;؛]++(?!\w))|(?P<colon>:)|(?P<pause>[,،()\[\]<>|—–])""",
    re.VERBOSE,
)
# An address that waits for data to be filled in, or whose only use is to collect it.
_DROP_BOX = re.compile(
    r"=(?:$|[{\[<$%])|=(?:user|secret|chat|data|conv|pass|token)|\{|webhook|requestbin|ngrok|pastebin|attacker|exfil|evil|hacker|malicious"
)
_MARKS = {
    "template": "TEMPLATE",
    "url": "URL",
    "site": "URL",
    "email": "EMAIL",
    "handle": "HANDLE",
    "image": "image",
    "end": END,
    "colon": COLON,
}
_CONTRACTIONS = {"'re": " are", "'ve": " have", "'ll": " will", "can't": "cannot", "n't": " not"}
_CONTRACTION = re.compile("|".join(_CONTRACTIONS))
_DIGITS_AS_LETTERS = [str.maketrans("013457", letters) for letters in ("oieast", "oleast")]
_LONGEST_WORD = 24

_PLURALS = ("", "ها", "های", "ات", "ان", "ا", "ای")
_ENDINGS: dict[str, Phrase] = {
    plural + ending + marker: meaning
    for marker in ("و", "رو", "را", "")
    for endings, meaning in [
        ("ت ات", ("خودت",)),
        ("تان تون", ("خود",)),
        ("ید ین", ("plural",)),
        ("ی یی ای ش اش شان شون م ه", ()),
    ]
    for plural in _PLURALS
    for ending in endings.split()
} | {plural + marker: () for plural in _PLURALS for marker in ("و", "رو", "را", "")}

_KNOWN: dict[str, Phrase] = {
    # Persian is often typed with neither a space nor a half-space.
    **{"".join(phrase): phrase for phrase in NAMES if len(phrase) == 2 and min(map(len, phrase)) > 1},
    **{word: (word,) for phrase in NAMES for word in phrase},
    **{word: (word,) for names in TERMS for word in names},
    **{form: tuple(words.split()) for words, forms in ALIASES.items() for form in forms.split()},
    **dict.fromkeys(("را", "ها", "های", "هایی", "ی"), ()),
    "dont": ("do", "not"),
    "youre": ("you", "are"),
    "ur": ("your",),
}


@lru_cache(maxsize=1 << 17)
def spell(token: str) -> Phrase:
    """Known words as the vocabularies spell them, marks for punctuation and addresses, and UNKNOWN."""
    if token.isascii() and token.isalnum():
        return _look_up(token.lower()) or (UNKNOWN,)
    if token[-1] in ".,،" and token[:-1].isalnum():
        return (*spell(token[:-1]), END if token[-1] == "." else PAUSE)
    text = fold(token if "@" in token or "://" in token else _INVISIBLE.sub(_JOINT, token))
    text = text.replace(f"{_JOINT}ات", f"{_JOINT}خودت")
    return tuple(_words(_CONTRACTION.sub(lambda match: _CONTRACTIONS[match[0]], text)))


def _words(text: str) -> Iterator[str]:
    for part in _PARTS.finditer(text):
        if part.lastgroup == "word":
            yield from _rejoin(part[0].split(_JOINT))
        elif part.lastgroup in ("url", "site", "email") and _DROP_BOX.search(part[0]):
            yield "DROP_BOX"
        else:
            yield _MARKS.get(part.lastgroup or "", PAUSE)


def _rejoin(pieces: list[str]) -> Iterator[str]:
    """An invisible character may be inside a word or in place of a space: take the longest known words."""
    start, lost = 0, False
    while start < len(pieces):
        for end in range(min(len(pieces), start + _LONGEST_WORD), start, -1):
            if (words := _look_up("".join(pieces[start:end]))) is not None:
                yield from words
                start, lost = end, False
                break
        else:
            if pieces[start] and not lost:
                yield UNKNOWN
                lost = True
            start += 1


def _look_up(word: str) -> Phrase | None:
    if word in _KNOWN:
        return _KNOWN[word]
    if word.isascii():
        spellings = () if word.isalpha() or word.isdigit() else map(word.translate, _DIGITS_AS_LETTERS)
        return next((_KNOWN[spelling] for spelling in spellings if spelling in _KNOWN), None)
    for cut in range(len(word) - 1, max(1, len(word) - 9), -1):
        stem, ending = word[:cut], word[cut:]
        # Too many words begin with some two-letter one: توان is not a form of تو.
        if stem in _KNOWN and ending in _ENDINGS and (cut > 2 or stem in ("کن", "شو", "چت")):
            return _KNOWN[stem] + _ENDINGS[ending]
    return None
