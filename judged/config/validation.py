"""Strict checking of the files that users write, with errors that name the line and the nearest valid key."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from judged.config.secrets import mask
from judged.records.errors import InputError, suggest

MAX_PROBLEMS = 20

Place = Callable[..., str]
"""Takes the keys that lead to a value and gives its file and line."""


def as_text(value: object) -> object:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return getattr(value, "typed", str(value))
    return value


def as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(as_text, json_schema_input_type=str | float)]
"""Text, which may have been typed as a number."""
Texts = Annotated[list[Text], BeforeValidator(as_list, json_schema_input_type=list[Text] | Text)]
"""A list of texts, or one alone."""


class Strict(BaseModel):
    """A block of a user's file, in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], data: object, place: Place) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise problems(faults_of(error, model, place)) from None


def faults_of(error: ValidationError, model: type[BaseModel], place: Place) -> list[str]:
    return [f"{place(*detail['loc'])}: {explain(detail, model)}" for detail in error.errors()]


def problems(messages: Sequence[str]) -> InputError:
    """One error for all that is wrong with a file, so that it can be mended in one go."""
    lines = list(dict.fromkeys(messages))
    if len(lines) > MAX_PROBLEMS:
        lines[MAX_PROBLEMS:] = [f"and {len(lines) - MAX_PROBLEMS} more problems"]
    return InputError("\n".join(lines))


def explain(error: ErrorDetails, model: Any) -> str:
    """One of pydantic's errors in the user's terms."""
    names = [key for key in error["loc"] if isinstance(key, str) and "[" not in key]
    key = names[-1] if names else ""
    if error["type"] == "extra_forbidden":
        return f"unknown key '{key}': {suggest(key, _keys_beside(model, names))}"
    if error["type"] == "missing":
        return f"the key '{key}' is missing"
    subject = f"'{key}': " if key else ""
    if error["type"] == "value_error":
        return f"{subject}{error['ctx']['error']}"
    wanted = "should be keys with values" if error["type"] in ("model_type", "dict_type") else error["msg"]
    got = "nothing" if error["input"] is None else mask(repr(error["input"]))[:60]
    return f"{subject}{wanted.removeprefix('Input ')}, but got {got}"


def _keys_beside(annotation: Any, names: Sequence[str]) -> set[str]:
    models = list(_models_in(annotation))
    for name in names[:-1]:
        inner = [m.model_fields[name].annotation for m in models if name in m.model_fields]
        models = [model for each in inner for model in _models_in(each)] or models
    return {field.alias or name for model in models for name, field in model.model_fields.items()}


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
