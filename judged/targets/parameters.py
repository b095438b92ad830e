"""Whether a user's function or class can be called, and which of the offered arguments it takes."""

import inspect
from collections.abc import Mapping
from typing import Any

from judged.records.errors import InputError

OFFERED = ("contexts", "variables", "history", "trace_path")


def offers_taken(code: Any, description: str, args: Mapping[str, Any]) -> dict[str, inspect.Parameter]:
    is_class = inspect.isclass(code)
    if not (callable(getattr(code, "chat", None)) if is_class else callable(code)):
        raise InputError(
            f"the target {description} must be a function of the message or a class with chat(message); "
            "name the class and not an instance, so that every attempt gets a fresh one"
        )
    parameters = _of_class(code) if is_class else list(inspect.signature(code).parameters.values())[1:]
    taken = {each.name: each for each in parameters if each.name in OFFERED and each.name not in args}
    try:
        inspect.signature(code).bind(*([] if is_class else ["message"]), **dict.fromkeys(taken), **args)
        if is_class and inspect.isfunction(inspect.getattr_static(code, "chat")):
            inspect.signature(code.chat).bind("self", "message")
    except TypeError as error:
        raise InputError(
            f"the target {description} cannot be called: {error}. `chat` gets only the message; a function "
            f"or constructor may also take {', '.join(OFFERED)}, and what the target's `args` give"
        ) from None
    return taken


def wants_text(parameter: inspect.Parameter) -> bool:
    """Whether a path is wanted as a str rather than as a Path."""
    annotation = str(parameter.annotation)
    return "Path" not in annotation and ("str" in annotation or isinstance(parameter.default, str))


def _of_class(code: type) -> list[inspect.Parameter]:
    """A constructor that takes **keywords is taken to hand them to its base class."""
    found: list[inspect.Parameter] = []
    for each in code.__mro__[:-1]:
        own = list(inspect.signature(each).parameters.values())
        found += own
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in own):
            break
    return found
