"""YAML read by the rules of version 1.2, with the line of every value at hand for error messages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

import yaml

from judged.records.errors import InputError

MAX_BYTES = 200_000_000
MAX_DEPTH = 100
MAX_VALUES = 5_000_000
"""Counted with every alias expanded."""

_HINTS = {
    "mapping values are not allowed": "quote text that holds ': ', or check the indentation and the spaces",
    "found character that cannot start": "indent with spaces, not tabs; quote text that starts with ` @ %",
    "found unhashable key": "put text that starts with '{' in quotes",
    "but found another document": "remove this '---': the file may hold only one document",
}
_TAG = "tag:yaml.org,2002:"


class Decimal(float):
    """A number that remembers how it was typed, so that `3.10` is still "3.10" where text is wanted."""

    typed: str

    @classmethod
    def of(cls, typed: str) -> "Decimal":
        number = cls(typed)
        number.typed = typed
        return number


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


# No dates, no `yes` and `no`, no octal or sexagesimal numbers: `0204` and `8:30` stay text.
for _name, _pattern, _first in [
    ("null", "~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("bool", "true|True|TRUE|false|False|FALSE", "tTfF"),
    ("int", "0|-?[1-9][0-9]{0,30}", "-0123456789"),
    ("float", r"-?((0|[1-9][0-9]*)?\.[0-9]+([eE][-+]?[0-9]{1,2})?|[1-9][eE][-+]?[0-9]{1,2})", "-.0123456789"),
    ("merge", "<<", "<"),
]:
    _Loader.add_implicit_resolver(_TAG + _name, re.compile(f"(?:{_pattern})$"), list(_first))
_Loader.add_constructor(_TAG + "float", lambda _, node: Decimal.of(node.value))


@dataclass(frozen=True)
class YamlFile:
    path: Path
    data: Any
    root: yaml.Node | None

    def place(self, *keys: str | int) -> str:
        """`file:line` of the value under these keys, or of the nearest value above it."""
        return f"{self.path}:{_line(self.root, keys)}"


def read_yaml(path: Path) -> YamlFile:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: a YAML file may have {MAX_BYTES // 10**6} MB at most: use JSONL")
        content = path.read_bytes()
        _check_size(path, content)
        loader = _Loader(content)
        root = loader.get_single_node()
        if root is None:
            return YamlFile(path, None, None)
        _check_keys(path, root)
        return YamlFile(path, loader.construct_document(root), root)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        cause = " ".join(filter(None, [error.problem, error.context]))
        cause = next((hint for start, hint in _HINTS.items() if cause.startswith(start)), cause)
        raise InputError(f"{path}:{mark.line + 1 if mark else 1}: not valid YAML: {cause}") from error
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise InputError(f"{path}:{line}: {error.reason}: save the file as plain UTF-8 text") from error
    except ValueError as error:
        raise InputError(f"{path}: not valid YAML: {error}") from error


def read_value(text: str) -> Any:
    """One value as it was typed on the command line."""
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError:
        return text


def _check_size(path: Path, content: bytes) -> None:
    """Refuse from the event stream, before anything is built, what would exhaust the stack or the memory."""
    total = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            total += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            sizes[event.anchor] = MAX_VALUES  # an alias inside its own anchor never ends
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        elif isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 1)
        if total > MAX_VALUES or len(opened) > MAX_DEPTH:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError(
                f"{path}:{line}: a YAML file may nest {MAX_DEPTH} deep "
                f"and hold {MAX_VALUES:,} values, with its aliases expanded"
            )


def _check_keys(path: Path, root: yaml.Node) -> None:
    """A repeated key would silently replace the first, and with it perhaps a gate."""
    nodes = [root]
    while nodes:
        node = nodes.pop()
        if isinstance(node, yaml.SequenceNode):
            nodes += node.value
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if str(key.value) in seen:
                    raise InputError(
                        f"{path}:{key.start_mark.line + 1}: the key '{key.value}' is given twice"
                    )
                seen.add(str(key.value))
                nodes.append(value)
                if "contain" in str(key.value):
                    _check_commas(path, value)


def _check_commas(path: Path, node: yaml.Node) -> None:
    """In a gate's list of texts, YAML parts `[$1,500]` and does not part at a Persian comma."""
    if isinstance(node, yaml.MappingNode):
        for _, value in node.value:
            _check_commas(path, value)
    elif isinstance(node, yaml.SequenceNode) and node.flow_style:
        bare = [each for each in node.value if isinstance(each, yaml.ScalarNode) and not each.style]
        joined = (f"{a.value},{b.value}" for a, b in pairwise(bare) if _touch(a, b))
        unclear = [each.value for each in bare if re.search(r"\D[،؛]|[،؛]\D", each.value)]
        if unclear := unclear + [text for text in joined if re.search(r"\d,\d{3}(?!\d)", text)]:
            raise InputError(
                f"{path}:{node.start_mark.line + 1}: is {unclear[0]} one text or two? "
                'Put each text in quotes, as in ["$1,500", "b"]'
            )


def _touch(a: Any, b: Any) -> bool:
    return bool(a.end_mark.index + 1 == b.start_mark.index)


def _line(node: yaml.Node | None, keys: Sequence[str | int]) -> int:
    line = node.start_mark.line if node else 0
    for key in keys:
        if isinstance(node, yaml.MappingNode):
            for name, value in node.value:
                if name.value == str(key):
                    line, node = name.start_mark.line, value
        elif isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
            node = node.value[key]
            line = node.start_mark.line
    return int(line) + 1
