"""Flags, made from the options' model."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, get_args

from cyclopts import Parameter

from judged.api.arguments import Function, with_keywords
from judged.config.yaml_file import read_value
from judged.pipeline.options import Options
from judged.records.errors import InputError


def has_flags(model: type[Options]) -> Callable[[Function], Function]:
    """The command gets the flags that were typed as its `**flags`."""
    return lambda command: with_keywords(command, _parameters(model))


def as_options(model: type[Options], flags: Mapping[str, Any]) -> dict[str, Any]:
    options = dict(flags)
    for name, value in flags.items():
        field = model.model_fields[name]
        if field.default is True:
            options[name] = not value
        elif field.default == {}:
            read = str if get_args(field.annotation)[1] is str else read_value
            options[name] = {key: read(text) for key, text in pairs(model.flags()[name][0], value).items()}
    return options


def pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise InputError(f"{flag} {pair}: write it as NAME=VALUE")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in given or ())}


def _parameters(model: type[Options]) -> Iterator[inspect.Parameter]:
    for name, flags in model.flags().items():
        field = model.model_fields[name]
        kind: Any = str | None if field.annotation is Any else field.annotation
        text, default = " ".join(str(field.description).split()), field.default
        if default is True:
            text, default = f"Do not {text[0].lower()}{text[1:]}", False
        elif isinstance(default, list | dict):
            kind, default = list[str] | None, None
        elif type(default) in (int, float):
            text = f"{text} By default {default}."
        owner: Any = next(base for base in model.__mro__ if name in inspect.get_annotations(base))
        flag = Annotated[kind, Parameter(name=flags, help=text, group=owner.heading)]
        yield inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=flag)
