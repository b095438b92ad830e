"""Email addresses."""

import re
from collections.abc import Iterator

from judged.gates.personal.finding import Finding

_LETTER = r"a-z\dà-öø-ɏ"
_SPELLED = re.compile(r" ?[\[({<] ?(at|dot) ?[\])}>] ?")
_ADDRESS = re.compile(
    rf"(?<![{_LETTER}])(?P<name>[{_LETTER}](?:[{_LETTER}._%+-]|'(?=[a-z])){{0,63}}+)"
    rf"@(?P<domain>(?:[{_LETTER}-]{{1,63}}+\.){{1,8}}[a-z]{{2,24}})(?![a-z\d])"
)
_NO_MAILBOX = re.compile(r"git@.*|.*@\d(?:\.\d)?x\.\w+")
"""A repository's address, and an image such as logo@2x.png."""
_PART_OF_SOMETHING = re.compile(r"(?:[^\W_][*•…]+|://[^\s/?]*)\Z")
"""What comes before the rest of a name that was starred out, or before a URL's host."""


def emails(text: str) -> Iterator[Finding]:
    text = _SPELLED.sub(lambda word: "@" if word[1] == "at" else ".", text.lower())
    for match in _ADDRESS.finditer(text) if "@" in text else ():
        before = text[max(0, match.start() - 100) : match.start()]
        if not (_NO_MAILBOX.fullmatch(match[0]) or _PART_OF_SOMETHING.search(before)):
            yield Finding("email", match[0])
