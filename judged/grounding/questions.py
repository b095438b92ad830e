"""What to look for in the documents to answer a question."""

import re
from collections.abc import Container
from itertools import pairwise

from judged.text.normalise import normalise
from judged.text.words import key_words, words

_ASKS_FOR_NUMBER = re.compile(
    r"\b(?:when|how (?:many|much|long|old)|year|percent|percentage|date|century|what time)\b"
    r"|چه (?:سال|زمان|ساعت)|چند|تاریخ|چقدر"
)


def question_keys(question: str, known: Container[str]) -> list[str]:
    """Its key words, once each. Two words count as one where only that one is `known`, as "e mail" may."""
    keys = key_words(question)
    if not all(key in known for key in keys):
        for first, second in pairwise(words(question)):
            apart = key_words(f"{first} {second}")
            if not all(key in known for key in apart) and not first.isdigit():
                together = key_words(first + second)
                if together and together[0] in known:
                    keys = [key for key in keys if key not in apart] + together
    return list(dict.fromkeys(keys))


def asks_for_number(question: str) -> bool:
    return bool(_ASKS_FOR_NUMBER.search(normalise(question)))
