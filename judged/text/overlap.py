"""How much of a reference answer an answer holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate, chain, dropwhile

from judged.text.normalise import normalise
from judged.text.readings import numbers_apart
from judged.text.words import HALF_SPACE, words

_ARTICLES = frozenset(("a", "an", "the"))
_PUNCTUATION = re.compile(r"[^\w\s]|_")
_AFFIX_SPACE = re.compile(r"\b(ن?می) (?=[^\W\d])| (?=(?:ها|های|هایی|تر|ترین)\b)")
"""Persian affixes are typed with a space, a half-space or neither."""

_ARTICLE_A = re.compile(r"\ba(?= +\w)")
_LETTER_A = re.compile(r"\w[ -](?:A\b|a\W*+$)")
_CURRENCIES = {"dollar": "$", "usd": "$", "دلار": "$", "euro": "€", "eur": "€", "یورو": "€", "pound": "£"}
_SYMBOL = "[$£¥\u20a0-\u20bf]"
_NUMBER = r"\d++(?:,\d{3})*+(?:\.\d+)?"
_AMOUNT = re.compile(rf"(?:({_SYMBOL}) ?)?({_NUMBER})(?: ?({_SYMBOL}(?!\d)|{'|'.join(_CURRENCIES)}))?")
_MINUS = re.compile(r"\b(?:[Mm]inus|منفی) (?=\d)")
_SPACED_RANGE = re.compile(r"(?<=\d) [-–](?=\d)")
_HALF_DAY = re.compile(r"(?<![^\W\d])([ap])\.?m\b")
_MARKED = re.compile(
    rf"(?:^|(?<=[(\[=:~*\"'«])|(?<=^{_SYMBOL}))[-−–]{_SYMBOL}?(?P<below>{_NUMBER})"
    r"|(?<![\d.])(?P<hour>\d\d?)(?P<minutes>(?::\d\d){1,2})(?!\d)"
    r"|\b[a-z](?:\+\+|[+#](?!\w))"
)


def token_f1(answer: str, references: Iterable[str]) -> float:
    """SQuAD's F1 against the nearest reference: words without punctuation or English articles."""
    said = _tokens(answer)
    return max(_f1(said, _tokens(reference)) for reference in references)


def contains_reference(answer: str, references: Iterable[str]) -> bool:
    """Whether a reference stands in the answer as whole words, however they are spaced or punctuated.

    A minus sign, a time's minutes and the marks of `C++` belong to their word, and currencies may not differ.
    """
    said = _words(answer)
    return any(_holds(answer, said, reference) for reference in references)


def figures(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in re.findall(_NUMBER, normalise(text))}


def amount_spellings(text: str) -> Iterator[str]:
    """A normalised text with each amount's currency as a sign or a word, before the figure or after it."""
    for found in _AMOUNT.finditer(text):
        sign = found[1] or _CURRENCIES.get(found[3], found[3])
        rest = text[found.end() :].removeprefix("s")
        for name in [sign, *(word for word, each in _CURRENCIES.items() if each == sign)] if sign else ():
            for amount in (f"{name} {found[2]}", f"{found[2]} {name}", f"{found[2]} {name}s"):
                yield text[: found.start()] + amount + rest


def _holds(answer: str, said: list[str], reference: str) -> bool:
    wanted = _words(reference)
    if _ARTICLES.issuperset(wanted):  # such as the grade "A"
        return _contains(_words(_ARTICLE_A.sub("", answer)), wanted)
    dropped = _ARTICLES - {"a"} if _LETTER_A.search(reference) else _ARTICLES
    wanted = list(dropwhile(_ARTICLES.__contains__, wanted))
    said, wanted = ([word for word in each if word not in dropped] for each in (said, wanted))
    return _contains(said, wanted) and not _other_currency(answer, reference)


def _other_currency(answer: str, reference: str) -> bool:
    """A bare "50" holds "$50", but "€50" does not."""
    wanted = _amounts(reference)
    said = _amounts(answer) if wanted else {}
    return any(amount in said and not said[amount] & currencies for amount, currencies in wanted.items())


def _amounts(text: str) -> dict[str, set[str]]:
    amounts = defaultdict(set)
    for before, amount, after in _AMOUNT.findall(normalise(text)):
        if currency := before or after:
            amounts[amount.replace(",", "")].add(_CURRENCIES.get(currency, currency))
    return amounts


def _tokens(text: str) -> list[str]:
    tokens = " ".join(filter(None, map(_token, text.split())))
    return (tokens if tokens.isascii() else _AFFIX_SPACE.sub(r"\1", tokens)).split()


@lru_cache(maxsize=1 << 16)
def _token(typed: str) -> str:
    token = _PUNCTUATION.sub("", normalise(typed))
    return "" if token in _ARTICLES else token


def _f1(said: list[str], wanted: list[str]) -> float:
    if not said or not wanted:
        return float(said == wanted)
    unused = Counter(wanted)
    for token in filter(unused.__contains__, said):
        unused[token] = max(unused[token] - 1, 0)
    return 2 * (len(wanted) - unused.total()) / (len(said) + len(wanted))


def _words(text: str) -> list[str]:
    return list(chain.from_iterable(map(_words_in, _SPACED_RANGE.sub(" ", _MINUS.sub("-", text)).split())))


@lru_cache(maxsize=1 << 16)
def _words_in(typed: str) -> list[str]:
    text = _HALF_DAY.sub(r" \1m", " ".join(map(normalise, numbers_apart(typed).split(HALF_SPACE))))
    found, position = [], 0
    for marked in _MARKED.finditer(text):
        found += words(text[position : marked.start()])
        if marked["hour"]:
            found.append(f"{int(marked['hour'])}{marked['minutes']}".replace(":00", ""))
        else:
            found.append(f"-{marked['below'].replace(',', '')}" if marked["below"] else marked[0])
        position = marked.end()
    return found + words(text[position:])


def _contains(said: list[str], wanted: list[str]) -> bool:
    text, phrase = "".join(said), "".join(wanted)
    if not phrase or (start := text.find(phrase)) < 0:
        return False
    # Spacing does change a number: "1 2" is not "12".
    if not set(filter(str.isdigit, wanted)).issubset(said):
        return False
    borders = set(accumulate(map(len, said), initial=0))
    while start >= 0:
        if start in borders and start + len(phrase) in borders:
            return True
        start = text.find(phrase, start + 1)
    return False
