"""What a suite file may hold, and the JSON Schema that tells an editor so."""

import inspect
from functools import reduce
from operator import or_
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, TypeAdapter

from judged.config.validation import Strict, Text, Texts, as_list
from judged.gates import check  # noqa: F401  (registers the built-in gates)
from judged.gates.registry import GATES
from judged.judges.choose import JudgeSettings
from judged.llm.endpoint import Count, Positive
from judged.targets.choose import KINDS

_AnyTarget: Any = reduce(or_, [str, *KINDS.values()])
Data = Annotated[dict[Text, Any], Field(default_factory=dict)]
Listed = Annotated[Texts, Field(default_factory=list)]


class TurnBlock(Strict):
    message: Text
    expect: Data
    answer: Any = None
    """The recorded reply to this turn."""
    history: bool = False
    """That reply only leads up to the last turn, and is not judged."""


def _as_turn(turn: object) -> object:
    return turn if isinstance(turn, dict) else {"message": turn}


class Defaults(Strict):
    expect: Data
    tags: Listed
    contexts: Listed
    """Passages for the target to answer from, or that a recorded answer was given."""
    variables: Data
    """Values for the target's templates."""


class CaseBlock(Defaults):
    id: Text | None = None
    name: Text | None = None
    """The same as `id`."""
    description: Text | None = None
    question: Text | None = None
    turns: list[Annotated[TurnBlock, BeforeValidator(_as_turn, json_schema_input_type=TurnBlock | Text)]] = (
        Field(default_factory=list)
    )
    answer: Any = None
    """The recorded reply."""
    steps: list[dict[str, Any]] = Field(default_factory=list)
    """The recorded tool calls."""
    reference: Listed
    """A right answer, or several of which any will do."""
    answerable: bool | None = None
    group: Text | None = None
    """Cases that share a source count as one in the statistics."""
    regression: bool = False
    """The case guards against a fault that once happened."""
    metadata: Data


def _as_judges(judges: object) -> object:
    return [judge if isinstance(judge, dict) else {"spec": judge} for judge in as_list(judges)]


def _as_cases(cases: object) -> object:
    if not isinstance(cases, list | str | None):
        raise ValueError("should be a list, with a dash before each case, or the path of a table")
    return cases or []


def _as_target(target: object) -> object:
    if not isinstance(target, str | dict):
        raise ValueError(f"should be file.py:name, recorded, baseline or a block, but got {target!r:.60}")
    return target


def _as_variants(variants: object) -> object:
    return {} if variants is None else variants


class SuiteFile(Strict):
    """A suite for judged: golden cases, their gates, and the target that answers them."""

    editor_schema: str | None = Field(None, alias="$schema")
    name: Text | None = None
    description: Text | None = None
    target: Annotated[Any, BeforeValidator(_as_target, json_schema_input_type=_AnyTarget)] = None
    variants: Annotated[
        dict[Text, Annotated[Any, BeforeValidator(_as_target, json_schema_input_type=str | dict[str, Any])]],
        BeforeValidator(_as_variants),
    ] = Field(default_factory=dict)
    """Named overrides of the target: prompt versions, models."""
    contract: str | None = None
    """`grounded`, or the path of a JSON Schema that every reply must meet."""
    categories: Listed
    """The categories that a grounded reply may have."""
    documents: str | None = None
    """The allowed sources: a file or a folder."""
    allow_passages: Listed
    """Honest text that the scan takes for a planted instruction. Its sentences are not withheld."""
    timezone: str | None = None
    """An IANA name such as Asia/Tehran. By default the machine's."""
    gates: Listed
    """Python files that register gates of your own."""
    concurrency: Count | None = None
    """Cases at a time."""
    timeout_s: Positive = 300
    """For each turn."""
    judge: Annotated[
        list[JudgeSettings],
        BeforeValidator(_as_judges, json_schema_input_type=str | JudgeSettings | list[str | JudgeSettings]),
    ] = Field(default_factory=list)
    metrics: Listed
    """Names of built-in metrics, or paths of metric files. By default faithfulness and relevancy."""
    defaults: Defaults = Field(default_factory=Defaults.model_construct)
    """Merged into every case."""
    columns: dict[Text, Text] = Field(default_factory=dict)
    """For cases from a table: the column that holds each field."""
    cases: Annotated[Any, BeforeValidator(_as_cases, json_schema_input_type=list[CaseBlock] | str)]
    """The cases, or the path of a table that holds them."""


def json_schema() -> dict[str, Any]:
    gates = {name: gate for name, gate in GATES.items() if gate.built_in}
    kinds = {"": TypeAdapter(SuiteFile)} | {name: gate.expected for name, gate in gates.items()}
    parts, definitions = TypeAdapter.json_schemas(
        [(name, "validation", kind) for name, kind in kinds.items()]
    )
    properties = {
        name: {
            "description": inspect.getdoc(gate.check),
            "anyOf": [parts[name, "validation"], {"type": "null"}],
        }
        for name, gate in gates.items()
    }
    # Other keys stay allowed, since a suite can register gates of its own.
    definitions["$defs"]["Expect"] = {"type": "object", "properties": properties}
    for block in ("Defaults", "CaseBlock", "TurnBlock"):
        definitions["$defs"][block]["properties"]["expect"] = {"$ref": "#/$defs/Expect"}
    suite = definitions["$defs"].pop("SuiteFile")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **suite,
        "title": "Suite",
        **definitions,
    }
