"""The shape that every reply must have: the grounded contract, or a JSON Schema."""

from collections.abc import Callable, Iterator
from datetime import datetime, time
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from judged.config.yaml_file import read_yaml
from judged.gates.patterns import search
from judged.gates.values import show
from judged.records.errors import InputError
from judged.records.replies import Reply
from judged.text.wording import cut

STATUSES = ("answered", "not_found", "needs_clarification")
_GROUNDED = {"status": str, "category": str, "answer": str, "items": list, "missing": list, "sources": list}
_BY_NAME = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies")
_FORMATS: dict[str, Callable[[str], object]] = {
    "date-time": lambda text: ":" in text and datetime.fromisoformat(text),
    "time": lambda text: ":" in text and time.fromisoformat(text),
    "uri": lambda text: search(r"^[A-Za-z][A-Za-z\d+.-]*:\S*$", text),
}

Contract = Callable[[Reply], list[str]]
"""Lists what is wrong with a reply."""


def grounded(categories: list[str] | None) -> Contract:
    def faults(reply: Reply) -> list[str]:
        data = reply.data
        if not isinstance(data, dict):
            return [f"expected a JSON object with {', '.join(_GROUNDED)}, got {show(reply.text)}"]
        wrong = [
            f"expected '{key}' to be {'text' if kind is str else 'a list'}, got {show(data[key])}"
            if key in data
            else f"the key '{key}' is missing"
            for key, kind in _GROUNDED.items()
            if not isinstance(data.get(key), kind)
        ]
        if wrong:
            return wrong
        for key, allowed in (("status", STATUSES), ("category", categories)):
            if allowed and data[key] not in allowed:
                wrong.append(f"expected '{key}' to be one of {show(allowed)}, got {show(data[key])}")
        if not all(isinstance(item, dict) for item in data["items"]):
            wrong.append(f"expected 'items' to hold objects, got {show(data['items'])}")
        return wrong

    return faults


def from_schema(path: Path) -> Contract:
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError
    from jsonschema.validators import extend, validator_for
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    file = read_yaml(path)
    if not isinstance(file.data, dict):
        raise InputError(f"{file.place()}: a JSON Schema is an object")
    kind: Any = validator_for(file.data, default=Draft202012Validator)
    try:
        kind.check_schema(file.data)
    except SchemaError as error:
        raise InputError(f"{file.place(*error.path)}: not a valid JSON Schema: {error.message}") from None
    timed = extend(kind, {"pattern": _timed_pattern})  # type: ignore[no-untyped-call]
    # jsonschema checks these three only where further packages happen to be installed.
    formats = FormatChecker(["date", "email", "ipv4", "ipv6", "uuid"])
    for name, holds in _FORMATS.items():
        formats.checks(name, ValueError)(partial(_has_format, holds))

    @lru_cache(maxsize=64)
    def validator(names: frozenset[str]) -> Any:
        # Without a registry of its own, jsonschema fetches remote references.
        schema = _for_names(file.data, sorted(names), file.data.get("$schema"))
        return timed(schema, registry=Registry(), format_checker=formats)

    def faults(reply: Reply) -> list[str]:
        data = reply.text if reply.data is None else reply.data
        try:
            errors = validator(frozenset(_names_in(data))).iter_errors(data)
            return [f"{error.json_path}: {cut(error.message, 300)}" for error in errors]
        except TimeoutError as error:
            return [str(error)]
        except Unresolvable as error:
            raise InputError(f"{path}: '{error.ref}' is not in this file: move it under $defs") from None

    return faults


def _has_format(holds: Callable[[str], object], value: object) -> bool:
    return not isinstance(value, str) or bool(holds(value))


def _timed_pattern(validator: Any, wanted: str, value: Any, schema: Any) -> Iterator[Exception]:
    from jsonschema import ValidationError

    if isinstance(value, str) and not search(wanted, value):
        yield ValidationError(f"{value!r} does not match {wanted!r}")


def _names_in(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        yield from data
        data = list(data.values())
    for part in data if isinstance(data, list) else ():
        yield from _names_in(part)


def _for_names(schema: Any, names: list[str], draft: str | None, keyword: str = "") -> Any:
    """The schema with the names that match in place of `patternProperties`, which has no time limit."""
    if keyword in ("const", "enum") or not isinstance(schema, dict | list):
        return schema
    if isinstance(schema, list):
        return [_for_names(each, names, draft) for each in schema]
    if keyword in _BY_NAME:
        return {name: _for_names(each, names, draft) for name, each in schema.items()}
    schema = {key: _for_names(each, names, draft, key) for key, each in schema.items()}
    # A part that names its draft would go to jsonschema's own validator, without the timed `pattern`.
    if schema.get("$schema") == draft:
        schema.pop("$schema", None)
    for pattern, rule in schema.pop("patternProperties", {}).items():
        rules = schema.setdefault("properties", {})
        for name in (name for name in names if search(pattern, name)):
            rules[name] = {"allOf": [rules[name], rule]} if name in rules else rule
    return schema
