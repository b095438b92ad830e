"""A suite as YAML for a person to review, with comments, in a file that was not there before."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent, wrap
from typing import Any, NamedTuple

import yaml

from judged.records.errors import InputError
from judged.store.atomic import write_whole
from judged.text.wording import cut

_WIDTH = 110
_LONGEST_COMMENT = 1000
_NOT_YAML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


class Noted(NamedTuple):
    """Keys of a suite, or one case, under some comments. A comment may hold any text."""

    fields: dict[str, Any]
    comments: tuple[str, ...] = ()


def check_new(path: Path) -> None:
    """Call it before the work, so that nothing is paid for a suite that cannot be written."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{path}: a draft is YAML: give --out a name such as suite.yaml")
    if os.path.lexists(path):
        raise InputError(f"{path} already exists, and is left as it is: give --out another name")


def write_suite(path: Path, head: Iterable[Noted], cases: Iterable[Noted]) -> None:
    """`head` is what stands before `cases`."""
    check_new(path)
    text = suite_text(head, cases)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
        try:
            write_whole(path, [text.encode()])
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error


def suite_text(head: Iterable[Noted], cases: Iterable[Noted]) -> str:
    parts = ["".join(_comments(each)) + (_dump(each.fields) if each.fields else "") for each in head]
    listed = ["".join(_comments(case)) + _dump([case.fields]) for case in cases]
    return "\n".join([*parts, "cases:\n" + indent("\n".join(listed), "  ")])


def in_one_line(expect: dict[str, Any]) -> str:
    """Gates as they can be pasted under `expect`."""
    text = yaml.dump(expect, Dumper=_Dumper, allow_unicode=True, default_flow_style=True, width=2**30)
    return text.strip()[1:-1]


def beside(suite: Path, other: Path) -> str:
    """Relative, so that both can move, unless they have only the root in common."""
    folder, place = suite.resolve().parent, other.resolve()
    if folder.parts[:2] != place.parts[:2]:
        return place.as_posix()
    return Path(os.path.relpath(place, folder)).as_posix()


def _comments(noted: Noted) -> Iterator[str]:
    for comment in noted.comments:
        words = _NOT_YAML.sub("", " ".join(cut(comment, _LONGEST_COMMENT).split()))
        for line in wrap(words, _WIDTH, subsequent_indent="  ", break_on_hyphens=False):
            yield f"# {line}\n"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_text(self, text: str) -> yaml.Node:
        # Only double quotes keep a line break on one line. 1e3 is a number to judged, and not to PyYAML.
        quoted = re.search(r"[\n\x85\u2028\u2029]|^-?[\d.]+[eE][-+]?\d+$", text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if quoted else None)

    def represent_items(self, items: Iterable[Any]) -> yaml.Node:
        plain = all(
            isinstance(item, str) and re.fullmatch(r"[\w :.%-]{1,30}", item, re.ASCII) for item in items
        )
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=plain)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_items)
_Dumper.add_representer(tuple, _Dumper.represent_items)


def _dump(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
