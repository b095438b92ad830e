"""The kinds of expected value, and how they compare with what a reply holds."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo
from pydantic_core import to_jsonable_python

from judged.config.validation import Text, Texts, as_list
from judged.gates.clock import work_out
from judged.gates.patterns import matches
from judged.text.normalise import normalise
from judged.text.readings import fold, readings, spellings
from judged.text.wording import cut

# A leading zero marks a code, not a number: "0204" is not 204.
_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]*)(\.[0-9]+)?")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


def _visible(phrase: str) -> str:
    if not normalise(phrase):
        raise ValueError("an empty text is found in every answer")
    return phrase.strip("\r\n")  # a YAML block ends in a line break


def _regular_expression(pattern: str) -> str:
    matches(pattern, "")
    return pattern


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, but got {show(value)}")
    return value


def _as_json(value: Any, info: ValidationInfo) -> Any:
    """With clock values worked out at any depth, and Python's dates and tuples as JSON has them."""
    value = work_out(value, info)
    if isinstance(value, dict):
        return {str(key): _as_json(part, info) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(part, info) for part in value]
    return to_jsonable_python(value, fallback=str)


def _one_or_more(kind: Any) -> BeforeValidator:
    return BeforeValidator(as_list, json_schema_input_type=list[kind] | kind)


Number = BeforeValidator(_not_a_flag)
Phrase = Annotated[
    Text, BeforeValidator(work_out, json_schema_input_type=Text | dict[str, Any]), AfterValidator(_visible)
]
Phrases = Annotated[list[Phrase], Field(min_length=1), _one_or_more(Phrase)]
Pattern = Annotated[Text, AfterValidator(_regular_expression)]
Value = Annotated[Any, BeforeValidator(work_out)]
Values = Annotated[list[Value], Field(min_length=1), _one_or_more(Any)]
Arguments = Annotated[dict[Text, Annotated[Any, BeforeValidator(_as_json)]], Field(min_length=1)]
Calls = Annotated[list[Arguments], Field(min_length=1), _one_or_more(Arguments)]
Names = Annotated[Texts, Field(min_length=1)]


def as_number(value: object) -> Decimal | None:
    if isinstance(value, str):
        text = fold(value).strip()
        return Decimal(text) if _NUMBER.fullmatch(text) else None
    return Decimal(str(value)) if isinstance(value, int | float) and not isinstance(value, bool) else None


def same(expected: Any, actual: Any) -> bool:
    """Equality as a person reads it: 2 equals "2" and "۲", and never 12, 2.9 or true."""
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        return expected.keys() == actual.keys() and all(same(v, actual[k]) for k, v in expected.items())
    if (number := as_number(expected)) is not None:
        return number == as_number(actual)
    return not set(_spellings(_spelled(expected))).isdisjoint(_spellings(_spelled(actual)))


def found_in(phrases: list[str], *texts: str) -> list[str]:
    """The phrases that stand in any of the texts, as typed or as shown."""
    lacking = phrases
    for spelling in (each for text in texts for reading in readings(text) for each in _spellings(reading)):
        padded = f" {spelling} "
        lacking = [phrase for phrase in lacking if not any(part in padded for part in _needles(phrase))]
        if not lacking:
            break
    return [phrase for phrase in phrases if phrase not in lacking]


def _needles(phrase: str) -> list[str]:
    """A space at either end is kept, so that " no " is not found in "know"."""
    before = " " if phrase[:1].isspace() else ""
    after = " " if phrase[-1:].isspace() else ""
    return [f"{before}{spelling}{after}" for spelling in _spellings(phrase)]


def _spellings(text: str) -> Iterator[str]:
    return (" ".join(spelling.split()) for spelling in spellings(text))


def texts_of(data: Any) -> Iterator[str]:
    """Every key and value in JSON data, however deep, as text."""
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list):
        for part in data:
            yield from texts_of(part)
    elif data is not None:
        yield (text := _spelled(data))
        if "\\u" in text:  # JSON within a string, as json.dumps leaves Persian
            yield _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


def show(value: Any) -> str:
    """A value as it is quoted in a failure's message."""
    return "nothing" if value is None else cut(json.dumps(value, ensure_ascii=False, default=str), 200)


def _spelled(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
