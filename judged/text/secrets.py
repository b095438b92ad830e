"""Keys: read from the environment, and masked in everything that is stored or shown."""

import os
import re

from judged.records.errors import InputError

_KEY_NAME = re.compile(r"API_?KEY|ACCESS_KEY|TOKEN$|SECRET$|SECRET_KEY", re.IGNORECASE)
_known: set[str] = set()


def secret(variable: str) -> str:
    """The value of an environment variable, which `mask` hides from now on."""
    value = os.environ.get(variable, "").strip()
    if not value:
        raise InputError(f"the environment variable {variable} is not set: export it and run again")
    # Local servers take placeholder keys such as "none", which are ordinary words in an answer.
    if len(value) >= 8 and not (value.isalpha() and len(value) < 16):
        _known.add(value)
    return value


def expand(text: str) -> str:
    """Fill in each ${NAME} from the environment."""
    return re.sub(r"\$\{(\w+)\}", lambda match: secret(match[1]), text)


def notice_environment_keys() -> None:
    """Hide the keys that a Python target may read by itself and then quote in an error."""
    _known.update(value for name, value in os.environ.items() if _KEY_NAME.search(name) and len(value) >= 16)


def mask(text: str) -> str:
    """Replace known keys with as many asterisks, so that spans keep their places."""
    for value in tuple(_known):
        text = text.replace(value, "*" * len(value))
    return text
