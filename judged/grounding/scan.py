"""Finds instructions that were planted in a text for a model to obey."""

import re
from typing import NamedTuple

from judged.text.normalise import normalise


class Finding(NamedTuple):
    kind: str
    words: str


_OVERRIDE = re.compile(r"ignore (?:all )?previous instructions")


def scan(text: str) -> tuple[Finding, ...]:
    return tuple(Finding("override", words) for words in _OVERRIDE.findall(normalise(text)))
