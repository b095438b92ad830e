"""Which language a text is in, as far as it matters for choosing a model or a stemmer."""

import re

from judged.text.normalise import normalise

_WORD = re.compile(r"[^\W\d_]+")
_ARABIC_SCRIPT = re.compile(r"[\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]")
_BEYOND_LATIN = re.compile(r"[^\u0000-\u036f\u1e00-\u1eff]")

ENGLISH_FUNCTION_WORDS = frozenset(
    """a about above after again all also although am an and another any are as at be because been before being
    below between both but by can could did do does doing down during each either for from further had has have
    having he her here hers him his how however i if in into is it its itself just may me might more most much
    must my of off on once one only onto or other others our out over own s same shall she should since so some
    such than that the their them themselves then there therefore these they this those though through thus to
    too under until up upon us very was we were what when where whereas whether which while who whom whose why
    will with within would you your yours""".split()  # noqa: SIM905
)
# Spelt the same in other languages, so they are no sign of English.
_SHARED = frozenset(
    "a also am an are as at be by did do for had has have he her i in is me most of on once or over s so to under us was we will".split()
)  # noqa: SIM905
_ONLY_ENGLISH = ENGLISH_FUNCTION_WORDS - _SHARED
_OTHER_LATIN = frozenset(
    """le la les des du un une est sont et dans pour pas que qui sur avec ce cette il elle nous vous je ne au aux
    de der die das den dem ein eine einen ist sind und nicht von zu mit auf für im um ich sie wir bis wie wird
    el los las una es son y en del al por para con se su lo está qué cuál hay
    gli di che non è sono della nel alle per os um uma não são em da dos das ao com
    het een van niet zijn op voor och att är det som på av inte og er ikke til
    ve bir bu için ile değil nie się jest na w z yang dan ini untuk dengan tidak adalah ja ei și este""".split()  # noqa: SIM905
)
_SAMPLE = 2000


def is_persian(text: str) -> bool:
    """Whether a good part of it is in Persian script. Persian text often names things in English."""
    words = _words(text)
    return 3 * sum(bool(_ARABIC_SCRIPT.match(word)) for word in words) >= max(len(words), 1)


def is_english(text: str) -> bool:
    """Whether an English model can read it. Names, numbers and JSON count as English."""
    words = _words(text)
    # Counted in letters, since Chinese, Japanese and Thai have no spaces.
    other_script = sum(len(word) for word in words if _BEYOND_LATIN.search(word))
    if 8 * other_script > sum(map(len, words)):
        return False
    english = sum(1 if word in _ONLY_ENGLISH else 0.4 * (word in _SHARED) for word in words)
    # A capital marks a name (Los Angeles, José), which says nothing of the language around it.
    other = sum(word in _OTHER_LATIN or (word.islower() and not word.isascii()) for word in words)
    return other <= english or 12 * other < len(words)


def _words(text: str) -> list[str]:
    """A sample from both ends and the middle. Only the first word loses its capital."""
    if len(text) > 3 * _SAMPLE:
        middle = len(text) // 2
        text = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]} {text[-_SAMPLE:]}"
    words = _WORD.findall(text)
    return [*map(normalise, words[:1]), *words[1:]]
