"""JSON, such as a tool's result, put into words that an entailment model can read."""

import json
import re
from collections.abc import Iterator

from judged.text.sentences import LONGEST, Span, sentence_spans

_LOOKS_LIKE_DATA = re.compile(r"""[{,]\s*+(["'])[^"'\n]{1,80}+\1\s*+:""")
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|(?<!\w)'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(rf"""(?P<string>{_STRING})(?P<key>\s*+:)?|[{{}}\[\]]|[^"'{{}}\[\]]+|["']""")
_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_LITERALS = {"true": "yes", "false": "no", "null": "unknown", "none": "unknown"}
_LITERAL = re.compile(rf"\b(?:{'|'.join(_LITERALS)})\b", re.IGNORECASE)
_BREAK = re.compile(r"(?:\\[nr])+")
_RECORD = 100
_PROSE = 200


def is_data(text: str) -> bool:
    return bool(_LOOKS_LIKE_DATA.search(text, 0, 300))


def data_sentences(text: str) -> Iterator[tuple[Span, str]]:
    """Each stretch of the text with its wording. The short fields of one record stay together."""
    start, wording = 0, ""
    for token in _TOKEN.finditer(text):
        is_prose = not token["key"] and len(token[0]) > _PROSE
        if is_prose or len(wording) > (_PROSE if token["key"] else LONGEST):
            yield (start, token.start()), wording
            start, wording = token.start(), ""
        if is_prose:
            lines = _BREAK.sub(lambda found: "\n" * len(found[0]), token[0])
            for left, right in sentence_spans(lines):
                yield (start + left, start + right), _unescaped(lines[left:right].strip('"'))
            start = token.end()
        elif token["key"]:
            wording += _JOINT.sub(" ", _unescaped(token["string"][1:-1])) + ":"
        elif token["string"]:
            wording += " " + _unescaped(token["string"][1:-1])
        elif token[0] == "}" and len(wording) > _RECORD:
            yield (start, token.end()), wording + "."
            start, wording = token.end(), ""
        elif token[0] in "{}[]":
            wording += ";" if token[0] == "}" else " "
        else:
            wording += _LITERAL.sub(
                lambda found: _LITERALS.get(found[0].lower(), ""), _JOINT.sub(" ", token[0])
            )
    yield (start, len(text)), wording


def _unescaped(string: str) -> str:
    try:
        return str(json.loads(f'"{string}"', strict=False))
    except ValueError:
        return string
