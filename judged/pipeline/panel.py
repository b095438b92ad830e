"""The judges of one command, from its options and its suite."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypedDict, Union, get_args, get_origin

from judged.config.secrets import notice_environment_keys
from judged.config.validation import as_list, validate
from judged.judges.choose import make_judge
from judged.judges.metrics import load_metrics
from judged.judges.protocol import Judge
from judged.judges.settings import DEFAULT_METRICS, JudgeSettings
from judged.llm.address import OPENAI, Address
from judged.llm.budget import Budget
from judged.records.errors import InputError, suggest
from judged.records.scores import JudgeIdentity
from judged.store.cache import Cache

Choice = str | Mapping[str, Any] | Judge

_KINDS: dict[Any, tuple[Any, str]] = {
    str: (str, "text"),
    int: (int, "a whole number"),
    float: (int | float, "a number"),
    bool: (bool, "True or False"),
    Mapping: (Mapping, "a dict"),
    Sequence: (list | tuple, "a list"),
    PathLike: (PathLike, "a path"),
    Callable: (Callable, "a function"),
}
"""For a type in an option's annotation: what fits it, and what to call it."""


class JudgeOptions(TypedDict, total=False):
    judge: Choice | Sequence[Choice] | None
    """A spec, a block as in a suite or a Judge object; several make a panel. By default `local`."""
    base_url: str | None
    api_key_env: str | None
    endpoint: Mapping[str, Any] | None
    """Further settings of the judge's endpoint, such as `timeout_s`."""
    metrics: Sequence[str | PathLike[str]] | str | None
    cache: bool
    max_cost: float | None
    ray: str | None


@dataclass(frozen=True)
class Panel:
    judges: tuple[Judge, ...]
    metrics: tuple[str, ...]
    budget: Budget
    settings: tuple[JudgeSettings, ...]
    """Of the judges that were named by a spec."""

    @property
    def identities(self) -> tuple[JudgeIdentity, ...]:
        return tuple(judge.identity for judge in self.judges)

    @property
    def endpoints(self) -> dict[str, str]:
        """By judge, its address if that is not OpenAI's."""
        addresses = {each.spec: Address(each, each.spec).public for each in self.settings if ":" in each.spec}
        return {name: address for name, address in addresses.items() if address != OPENAI}


@asynccontextmanager
async def open_panel(
    options: JudgeOptions,
    suite_judges: Sequence[JudgeSettings] = (),
    suite_metrics: Sequence[str] = (),
    offline: bool = False,
    inherited: Sequence[str] = (),
) -> AsyncIterator[Panel]:
    """Options win over the suite. An `offline` panel will call nobody, and needs no key.

    `inherited` metrics are those of an earlier run: a judge scores as many of them as it can.
    """
    notice_environment_keys()
    asked = tuple(map(str, as_list(options.get("metrics") or ())))
    metrics = asked or tuple(suite_metrics or inherited) or DEFAULT_METRICS
    names = load_metrics(metrics, Path())
    cache, budget = Cache(options.get("cache", True)), Budget(options.get("max_cost"))
    async with AsyncExitStack() as stack:
        stack.callback(cache.close)
        judges: list[Judge] = []
        endpoints: list[JudgeSettings] = []
        ray = options.get("ray")
        for choice in as_list(options.get("judge") or suite_judges or "local"):
            if not isinstance(choice, str | Mapping | JudgeSettings):
                judges.append(_checked(choice))
            elif (settings := judge_settings(choice, options, suite_judges)).spec != "none":
                spread = ray if settings.spec == "local" and not offline else None
                judges.append(make_judge(settings, metrics, cache, budget, offline, spread))
                endpoints.append(settings)
                stack.push_async_callback(judges[-1].close)
        _check_panel(judges, list(names) if asked or suite_metrics else [])
        if ray and "local" not in [judge.identity.name for judge in judges]:
            raise InputError("--ray spreads only the local judge: for an endpoint, raise its `concurrency`")
        yield Panel(tuple(judges), metrics, budget, tuple(endpoints))


def judge_settings(
    choice: str | Mapping[str, Any] | JudgeSettings,
    options: JudgeOptions,
    suite_judges: Sequence[JudgeSettings] = (),
) -> JudgeSettings:
    if isinstance(choice, str):
        # Another model at the suite's endpoint keeps that endpoint, and is not sent to OpenAI instead.
        blocks = sorted(suite_judges, key=lambda block: (block.spec != choice, ":" not in block.spec))
        block = (blocks[0].model_dump(exclude_unset=True) if blocks else {}) | {"spec": choice}
        if blocks and blocks[0].spec.partition(":")[2] != choice.partition(":")[2]:
            block.pop("price", None)
    else:
        block = choice.model_dump(exclude_unset=True) if isinstance(choice, JudgeSettings) else dict(choice)
    if (url := options.get("base_url")) and url != block.get("base_url"):
        # The suite's key and headers were meant for the suite's endpoint.
        for name in ("api_key_env", "headers") if block.get("base_url") else ():
            block.pop(name, None)
        block["base_url"] = url
    if variable := options.get("api_key_env"):
        block["api_key_env"] = variable
    return validate(JudgeSettings, block | dict(options.get("endpoint") or {}), lambda *_: "judge")


def check_options(options: Mapping[str, Any], kind: type) -> None:
    for name, value in options.items():
        if name not in kind.__annotations__:
            raise InputError(f"unknown option '{name}': {suggest(name, kind.__annotations__)}")
        if value is not None or name in ("margin", "progress", "on_start", "seed", "trials", "command"):
            _check_type(name, value, kind.__annotations__[name])
    if isinstance(target := options.get("target"), int | float | list | tuple):
        raise InputError(f"target must be a function, a class, text or a dict, not {target!r:.60}")
    for name in ("repeats", "trials", "concurrency", "timeout_s"):
        if options.get(name) is not None and not options[name] > 0:
            raise InputError(f"{name} must be above 0, not {options[name]}")


def _check_type(name: str, value: Any, annotation: Any) -> None:
    """An option that also takes objects, such as a judge or a run, is checked where it is used."""
    members = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    kinds = {get_origin(member) or member: member for member in members if member is not NoneType}
    if not kinds.keys() <= _KINDS.keys():
        return
    if not any(isinstance(value, _KINDS[kind][0]) for kind in kinds):
        raise InputError(
            f"{name} must be {' or '.join(_KINDS[kind][1] for kind in kinds)}, not {value!r:.60}"
        )
    for item in value if isinstance(value, list | tuple) else ():
        _check_type(f"each of {name}", item, get_args(kinds[Sequence])[0])
    for key, item in value.items() if isinstance(value, Mapping) else ():
        _check_type(f"a key of {name}", key, str)
        _check_type(f"{name}[{key!r}]", item, get_args(kinds[Mapping])[1])


def _checked(judge: Any) -> Judge:
    if lacking := [name for name in (*Judge.__annotations__, "judge") if not hasattr(judge, name)]:
        raise InputError(f"a judge is a spec such as 'local', or an object that has {', '.join(lacking)}")
    checked: Judge = judge
    return checked


def _check_panel(judges: Sequence[Judge], asked: Sequence[str]) -> None:
    names = [judge.identity.name for judge in judges]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"the judge {name} is given twice: use --repeats to hear it more than once")
    for metric in asked if judges else ():
        if not any(metric in judge.identity.metrics for judge in judges):
            peer = metric.partition(":")[0] if ":" in metric else "openai"
            raise InputError(
                f"the metric '{metric}' is not one that {' or '.join(names)} can score: "
                f"add --judge {peer}:MODEL, or choose others with --metric"
            )
