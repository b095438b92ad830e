"""Which language a text is in, as far as it matters for choosing a model or a stemmer."""

import re
from typing import Literal

from judged.text.words import words

_WORD = re.compile(r"[^\W\d_]+")
_ARABIC_SCRIPT = re.compile(r"[\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]")
_BEYOND_LATIN = re.compile(r"[^\u0000-\u036f\u1e00-\u1eff]")
_SAMPLE = 2000

_ENGLISH = frozenset(
    words(
        """the and that with this these those from you your they their there what when where which who how why
        it its not but can could would should were been does about into than then if our she his any yes"""
    )
)
_ENGLISH_AND_OTHERS = frozenset(
    words("a an are as at be by do for has have he i in is of on or to was we will")
)
COMMON_ENGLISH = _ENGLISH | _ENGLISH_AND_OTHERS
_OTHER_LATIN = frozenset(
    words(
        """le la les des du un une est sont et dans pour pas que qui sur avec ce cette il elle nous vous je
        ne au aux de der die das den dem ein eine einen ist sind und nicht von zu mit auf im um ich sie wir
        bis wie wird wann el los las una es y en del al por para con se su lo hay gli di che sono della nel
        alle um uma em da dos ao het een van niet zijn op voor och att det som av inte og er ikke til ve bir
        bu ile nie jest na yang dan ini untuk dengan tidak adalah ja ei este"""
    )
)


def language(text: str) -> Literal["english", "persian", "other"]:
    return "english" if is_english(text) else "persian" if is_persian(text) else "other"


def is_persian(text: str) -> bool:
    """Whether a good part of it is in Persian script. Persian text often names things in English."""
    sample = _sample(text)
    return 3 * sum(bool(_ARABIC_SCRIPT.match(word)) for word in sample) >= max(len(sample), 1)


def is_english(text: str) -> bool:
    """Whether an English model can read it. Names, numbers and JSON count as English."""
    sample = _sample(text)
    # Counted in letters, since Chinese, Japanese and Thai have no spaces.
    other_script = sum(len(word) for word in sample if _BEYOND_LATIN.search(word))
    if 8 * other_script > sum(map(len, sample)):
        return False
    english = sum(1 if word in _ENGLISH else 0.6 * (word in _ENGLISH_AND_OTHERS) for word in sample)
    # A capital marks a name (Los Angeles, José), which says nothing of the language around it.
    other = sum(word in _OTHER_LATIN or (word.islower() and not word.isascii()) for word in sample)
    return other <= english or 12 * other < len(sample)


def _sample(text: str) -> list[str]:
    """Words from both ends and the middle. Only the first loses its capital."""
    if len(text) > 3 * _SAMPLE:
        middle = len(text) // 2
        text = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]} {text[-_SAMPLE:]}"
    found = _WORD.findall(text)
    return [*map(str.lower, found[:1]), *found[1:]]
