"""The shape that every reply must have: the grounded contract, or a JSON Schema."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from judged.config.secrets import mask
from judged.config.yaml_file import read_yaml
from judged.gates.patterns import search
from judged.gates.values import show
from judged.records.errors import InputError
from judged.records.replies import Reply

STATUSES = ("answered", "not_found", "needs_clarification")
_GROUNDED = {"status": str, "category": str, "answer": str, "items": list, "missing": list, "sources": list}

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
    from jsonschema import Draft202012Validator, SchemaError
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
    # A reference back to a root that names its `$schema` would return to the validator without a time limit.
    schema = {key: value for key, value in file.data.items() if key != "$schema"}
    timed = extend(kind, _timed_keywords(kind.VALIDATORS))  # type: ignore[no-untyped-call]
    # Without a registry of its own, jsonschema fetches remote references.
    validator = timed(schema, registry=Registry())

    def faults(reply: Reply) -> list[str]:
        try:
            errors = validator.iter_errors(reply.text if reply.data is None else reply.data)
            return [f"{error.json_path}: {mask(error.message):.300}" for error in errors]
        except TimeoutError as error:
            return [str(error)]
        except Unresolvable as error:
            raise InputError(f"{path}: '{error.ref}' is not in this file: move it under $defs") from None

    return faults


def _timed_keywords(usual: dict[str, Any]) -> dict[str, Any]:
    """The keywords that run a schema's regular expressions, which jsonschema does with no time limit."""
    from jsonschema import ValidationError

    def pattern(_: Any, wanted: str, value: Any, schema: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not search(wanted, value):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    def matched(value: Any, patterns: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for each, rule in patterns.items() if isinstance(value, dict) else ():
            yield {name: rule for name in value if search(each, name)}

    def by_pattern(validator: Any, patterns: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
        for properties in matched(value, patterns):
            yield from usual["properties"](validator, properties, value, schema)

    def additional(validator: Any, rule: Any, value: Any, schema: Any) -> Any:
        known = ChainMap(schema.get("properties", {}), *matched(value, schema.get("patternProperties", {})))
        return usual["additionalProperties"](validator, rule, value, {"properties": known})

    return {"pattern": pattern, "patternProperties": by_pattern, "additionalProperties": additional}
