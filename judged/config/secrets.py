"""Keys: read from the environment, and masked in everything that is stored or shown."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from judged.records.errors import InputError

_KEY_NAME = re.compile(
    r"(KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|_PASS|_PAT)S?(?![A-Z])|API_?KEY|AUTHORIZATION$"
)
_SURELY_A_KEY = re.compile(r"API_?KEY|(TOKEN|SECRET|SECRET_KEY|PASS[A-Z]*)$")
_WORD_WITH_KEY = re.compile(r"[A-Z]KEY")
_ABOUT_A_KEY = re.compile(r"_(PATH|FILE|DIR|NAME|ENV|TYPE|MODEL)$")
# Base64 may begin with a slash too, but is unlike a path in its mix of capitals and digits.
_PLACE = re.compile(r"(~|\.\.?|\w:)[/\\].*|/(?!(?=.*[A-Z])(?=.*\d)[A-Za-z0-9+/=]+$).*|https?://[^@?]*")
_WORDS = re.compile(r"[^\W\d_]{1,12}([_ ][^\W\d_]{1,12}[.,!?]?)+")
_RANDOM = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z\d]{8}|[A-Za-z]{16}")
_CREDENTIAL = re.compile(r"KEY|TOKEN|SECRET|PASS|AUTH|CRED|COOKIE", re.IGNORECASE)
_SECRET_FIELD = re.compile(
    r"(^token|(api|access|auth|private|refresh|secret|session|subscription).?(key|token)"
    r"|secret|password|authorization|cookie)$",
    re.IGNORECASE,
)
"""Narrower than the names of variables: data has a `sort_key` and a `page_token`."""
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_masks: dict[str, str] = {}
"""The asterisks for each spelling of each key, longest first: one key may hold another."""


def secret(variable: str) -> str:
    """The value of an environment variable, which `mask` hides from now on."""
    value = _value_of(variable)
    # Local servers take placeholder keys such as "none", which are ordinary words in an answer.
    if len(value) >= 8 and not (value.isalpha() and len(value) < 16):
        hide(value)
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
    """Hide the keys that a target may read by itself and then quote."""
    notice_keys(os.environ)


def notice_keys(values: Mapping[str, str]) -> None:
    """Hide what is named like a key and looks like one, among variables, headers or a URL's parameters."""
    for name, value in values.items():
        name, value = name.upper().replace("-", "_"), value.strip()
        if not _KEY_NAME.search(name) or _ABOUT_A_KEY.search(name) or _PLACE.fullmatch(value):
            continue
        # Such as SORT_KEY=customer_account_id, and HOTKEY=ctrl+shift+space.
        ordinary = _WORDS.fullmatch(value) or (_WORD_WITH_KEY.search(name) and not _RANDOM.search(value))
        if ordinary and not _SURELY_A_KEY.search(name):
            continue
        # A variable may list several keys, or put a word such as Bearer before one.
        for each in {value, *re.split(r"[\s,;]+", value)}:
            if _is_long_enough(each):
                hide(each)


def _is_long_enough(key: str) -> bool:
    return len(key) >= 16 or (len(key) >= 12 and bool(re.search(r"\d[A-Za-z]|[A-Za-z][-_]?\d", key)))


def without_credentials(data: Any, everywhere: bool = False, name: str = "") -> Any:
    """A copy of JSON data with asterisks for fields such as `api_key` and headers such as `Cookie`.

    Each key that is hidden `everywhere` slows `mask`, and a log may have another in every row.
    """
    if isinstance(data, dict):
        return {key: without_credentials(part, everywhere, str(key)) for key, part in data.items()}
    if isinstance(data, list):
        return [without_credentials(part, everywhere, name) for part in data]
    is_key = isinstance(data, str) and _is_long_enough(data) and _SECRET_FIELD.search(name)
    if not is_key or _WORDS.fullmatch(data):
        return data
    if everywhere:
        notice_keys({"SECRET": data})
    return "*" * len(data)


def hide(key: str) -> None:
    global _masks
    if key not in _masks:
        spellings = key, json.dumps(key, ensure_ascii=False)[1:-1], quote(key, safe="", errors="replace")
        masks = _masks | dict.fromkeys(spellings, "*" * len(key))
        _masks = dict(sorted(masks.items(), key=lambda each: -len(each[0])))


def mask(text: str) -> str:
    """Replace known keys with as many asterisks, so that spans keep their places."""
    for spelling, asterisks in _masks.items():
        text = text.replace(spelling, asterisks)
    return text


def mask_json(text: str) -> str:
    """Only within strings: a key made of digits may also stand as a number, which must stay one."""
    return text if mask(text) == text else _JSON_STRING.sub(lambda match: mask(match[0]), text)


notice_environment_keys()
