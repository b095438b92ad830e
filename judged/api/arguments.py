"""Options as the named arguments of a function."""

import inspect
from collections.abc import Callable, Iterable
from inspect import Parameter
from textwrap import fill
from typing import Any, TypeVar

from judged.pipeline.options import Options

Function = TypeVar("Function", bound=Callable[..., Any])


def takes(model: type[Options]) -> Callable[[Function], Function]:
    """Show each option in help(), in place of `**options`. The docstring must end in its `Args:`."""

    def document(function: Function) -> Function:
        fields = model.model_fields.items()
        lines = [
            fill(f"{name}: {field.description}", 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
            for name, field in fields
        ]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", *lines])
        named = [Parameter(name, Parameter.KEYWORD_ONLY, default=field.default) for name, field in fields]
        return with_keywords(function, named)

    return document


def with_keywords(function: Function, keywords: Iterable[Parameter]) -> Function:
    """Give the function a signature in which these stand for its last parameter, the `**` one."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords])
    return function
