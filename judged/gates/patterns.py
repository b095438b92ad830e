"""A user's regular expressions, which may not run for ever."""

import re

from judged.text.readings import fold, fold_signs, numbers_apart, readings

LIMIT_S = 1

_ESCAPE = re.compile(r"\\u(?!00[0-7])([0-9a-fA-F]{4})")
_FORBIDS = re.compile(r"(?:\(\?\w+\))?(?:\^|\\A).*(?:\(\?!|\[\^)", re.DOTALL)


def search(pattern: str, text: str, flags: int = 0) -> bool:
    """Raises TimeoutError rather than answer, so that no negation can turn a time-out into a pass."""
    import regex

    try:
        # If the GIL were given up, the wait to get it back would count against the limit.
        return regex.search(pattern, text, flags, concurrent=False, timeout=LIMIT_S) is not None
    except regex.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    except TimeoutError:
        raise TimeoutError(
            f"/{pattern}/ was stopped after {LIMIT_S} s: rewrite it without one repeat inside another"
        ) from None


def matches(pattern: str, text: str) -> bool:
    """Whether it is found in the text as typed or as shown, whatever the case and the letter forms."""
    # Only the pattern's non-ASCII characters are folded: lower-casing would turn \D into \d.
    meant = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), pattern)
    folded = re.sub(r"[^\x00-\x7f]", lambda match: re.escape(fold_signs(match[0])), numbers_apart(meant))
    # Rendering takes away the very marks that ^[^*]+$ forbids.
    texts = [text] if _FORBIDS.match(pattern) else readings(text)
    return any(search(folded, fold(each), re.IGNORECASE) for each in texts)
