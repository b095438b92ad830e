"""JSON and JSON Lines, a record at a time, with the line on which each starts."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import Any

from judged.records.errors import InputError
from judged.tables.values import MAX_DEPTH, TOO_DEEP, plain

AHEAD = 1_000_000
"""A value of up to this many characters is always read whole."""

_GAP = re.compile(r"[\s,\ufeff]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_CUT = object()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key '{key}' is given twice")
    return record


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_constant=lambda _: None, parse_float=lambda text: plain(float(text))
)
_QUICK = json.JSONDecoder()


def _checked(text: str, start: int) -> tuple[Any, int]:
    value, end = _DECODER.raw_decode(text, start)
    brackets = text.count("[", start, end) + text.count("{", start, end)
    return plain(value) if brackets > MAX_DEPTH or _SURROGATE.search(text, start, end) else value, end


def read_json(name: str, text: str) -> tuple[list[Any], list[int]]:
    """The items of one array, or values that follow each other, and their lines."""
    records = list(_Reader(name, text.rstrip(), lambda _: "", _checked, ()).records())
    return [value for _, value in records], [line for line, _ in records]


def stream_json(
    name: str, read: Callable[[int], str], wrappers: Collection[str]
) -> Iterator[tuple[int, Any]]:
    """The same for a file of any size that a program wrote. Its values are not yet `plain`.

    In place of a large object come the items of its lists that are named among the `wrappers`.
    """
    return _Reader(name, "", read, _QUICK.raw_decode, wrappers).records()


class _Reader:
    def __init__(
        self,
        name: str,
        text: str,
        read: Callable[[int], str],
        decode: Callable[[str, int], tuple[Any, int]],
        wrappers: Collection[str],
    ) -> None:
        self._name, self._text, self._read = name, text, read
        self._decode, self._wrappers = decode, wrappers
        self._at, self._line, self._ended = 0, 1, False

    def records(self) -> Iterator[tuple[int, Any]]:
        if self._next() == "[":
            yield from self._items()
            if self._next():
                raise self._fault("more follows the list: write one list, or one object a line")
        while self._next():
            yield from self._record()

    def _items(self) -> Iterator[tuple[int, Any]]:
        self._move(self._at + 1)
        while self._is_open("]"):
            yield from self._record()

    def _record(self) -> Iterator[tuple[int, Any]]:
        line = self._line
        if (value := self._value(whole=self._text[self._at] != "{")) is not _CUT:
            yield line, value
            return
        record, wraps = {}, False
        self._move(self._at + 1)
        while self._is_open("}"):
            key = self._value()
            if not isinstance(key, str) or self._next() != ":":
                raise self._fault("a key in quotes and a colon should come next")
            self._move(self._at + 1)
            if self._next() == "[" and key in self._wrappers:
                wraps = True
                yield from self._items()
            else:
                record[key] = self._value()
        if not wraps:
            yield line, record

    def _is_open(self, closing: str) -> bool:
        if not (mark := self._next()):
            raise self._fault("it is cut off")
        self._move(self._at + (mark == closing))
        return mark != closing

    def _value(self, whole: bool = True) -> Any:
        """Unless it is wanted `whole`, `_CUT` stands for a value that goes on beyond the text at hand."""
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if self._ended or not (error.pos > len(self._text) - 20 or "Unterminated" in error.msg):
                    raise self._fault(self._explained(error)) from error
                if not whole:
                    return _CUT
                self._extend(len(self._text))
            except (ValueError, RecursionError) as error:
                cause = error if isinstance(error, ValueError) else TOO_DEEP
                raise InputError(f"{self._name}:{self._line}: {cause}") from None
            else:
                self._move(end)
                return value

    def _next(self) -> str:
        """Go on to the first character of the next value, if there is one."""
        while True:
            if gap := _GAP.match(self._text, self._at):
                self._move(gap.end())
            if self._ended or len(self._text) - self._at >= AHEAD:
                return self._text[self._at : self._at + 1]
            self._extend(3 * AHEAD)

    def _extend(self, size: int) -> None:
        if more := self._read(size):
            self._text, self._at = self._text[self._at :] + more, 0
        self._ended = not more

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _explained(self, error: json.JSONDecodeError) -> str:
        line = self._line + self._text.count("\n", self._at, error.pos)
        near = self._text[max(self._at, error.pos - 20) : error.pos + 20]
        return f"{error.msg.removesuffix(' at').lower()} at line {line}, column {error.colno}, near {near!r}"

    def _fault(self, cause: str) -> InputError:
        return InputError(f"{self._name}:{self._line}: not valid JSON: {cause}")
