"""Keys: read from the environment, and masked in everything that is stored or shown."""

import os
import re

from judged.records.errors import InputError

_KEY_NAME = re.compile(r"API_?KEY|ACCESS_KEY|TOKEN$|SECRET$|SECRET_KEY", re.IGNORECASE)
_CREDENTIAL = re.compile(r"KEY|TOKEN|SECRET|PASS|AUTH|CRED|COOKIE", re.IGNORECASE)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_known: set[str] = set()


def secret(variable: str) -> str:
    """The value of an environment variable, which `mask` hides from now on."""
    value = _value_of(variable)
    # Local servers take placeholder keys such as "none", which are ordinary words in an answer.
    if len(value) >= 8 and not (value.isalpha() and len(value) < 16):
        _known.add(value)
    return value


def expand(text: str) -> str:
    """Fill in each ${NAME} from the environment. A plain name or number, such as a tenant, is no key."""

    def fill(match: re.Match[str]) -> str:
        value = _value_of(match[1])
        plain = re.fullmatch(r"[A-Za-z._-]{,15}|[0-9.]{,15}", value) and not _CREDENTIAL.search(match[1])
        return value if plain else secret(match[1])

    return re.sub(r"\$\{(\w+)\}", fill, text)


def _value_of(variable: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    raise InputError(f"the environment variable {variable} is not set: export it and run again")


def notice_environment_keys() -> None:
    """Hide the keys that a Python target may read by itself and then quote in an error."""
    _known.update(value for name, value in os.environ.items() if _KEY_NAME.search(name) and len(value) >= 16)


def mask(text: str) -> str:
    """Replace known keys with as many asterisks, so that spans keep their places."""
    for value in tuple(_known):
        text = text.replace(value, "*" * len(value))
    return text


def mask_json(text: str) -> str:
    """Only within strings: a key made of digits may also stand as a number, which must stay one."""
    return text if mask(text) == text else _JSON_STRING.sub(lambda match: mask(match[0]), text)
