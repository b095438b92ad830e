"""The judges of one command, from its options and its suite."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judged.config.secrets import notice_environment_keys
from judged.config.validation import validate
from judged.judges.choose import JudgeSettings
from judged.judges.metrics import DEFAULT_METRICS, is_defined, load_metrics, unknown_metric
from judged.judges.own import OwnJudge
from judged.judges.protocol import Judge, JudgeSetup
from judged.judges.standard import read_standard, suits
from judged.llm.budget import Budget
from judged.pipeline.options import JudgeOptions, ScoreOptions, ScoringOptions
from judged.records.errors import InputError
from judged.store.cache import Cache

if TYPE_CHECKING:
    from judged.llm.asker import Asker


@dataclass(frozen=True)
class Panel:
    judges: tuple[Judge, ...]
    specs: tuple[str, ...]
    """For each judge, what --judge would say."""
    metrics: tuple[str, ...]
    budget: Budget

    @property
    def asker(self) -> "Asker | None":
        """For judging answers in pairs."""
        return next((judge.asker for judge in self.judges if judge.asker), None)


@asynccontextmanager
async def open_panel(
    options: ScoreOptions,
    suite_judges: Sequence[JudgeSettings] = (),
    suite_metrics: Sequence[str] = (),
    offline: bool = False,
    inherited: Sequence[str] = (),
) -> AsyncIterator[Panel]:
    """Options win over the suite. An `offline` panel will call nobody, and needs no key.

    `inherited` metrics are those of an earlier run: a judge scores as many of them as it can.
    """
    notice_environment_keys()
    chosen = options.metrics or suite_metrics
    metrics = tuple(chosen or inherited) or DEFAULT_METRICS
    defined = load_metrics([name for name in metrics if is_defined(name)], Path())
    asked = [*defined, *(name for name in metrics if not is_defined(name))] if chosen else []
    cache, budget = Cache(options.cache), Budget(options.max_cost)
    seed = options.seed if isinstance(options, ScoringOptions) else 0
    setup = JudgeSetup(defined, asked, cache, budget, offline, options.ray, seed)
    async with AsyncExitStack() as stack:
        stack.callback(setup.cache.close)
        judges: list[Judge] = []
        specs: list[str] = []
        choices = [
            _settings(each, options, suite_judges)
            if isinstance(each, str | Mapping | JudgeSettings)
            else each
            for each in options.judge or suite_judges or ["local"]
        ]
        for choice in _calibrated(choices, options.calibration) if options.calibration else choices:
            if not isinstance(choice, JudgeSettings):
                judges.append(OwnJudge(choice, asked))
                specs.append(judges[-1].identity.name)
            elif judge := choice.make(setup):
                stack.push_async_callback(judge.close)
                judges.append(judge)
                specs.append(choice.spec)
        _check(judges, setup)
        yield Panel(tuple(judges), tuple(specs), metrics, setup.budget)


def _settings(
    choice: str | Mapping[str, Any] | JudgeSettings,
    options: JudgeOptions,
    suite_judges: Sequence[JudgeSettings],
) -> JudgeSettings:
    if isinstance(choice, str):
        # Another model at the suite's endpoint keeps that endpoint, and is not sent to OpenAI instead.
        blocks = sorted(suite_judges, key=lambda block: (block.spec != choice, not block.model))
        block = (blocks[0].model_dump(exclude_unset=True) if blocks else {}) | {"spec": choice}
        if blocks and blocks[0].model != choice.partition(":")[2]:
            block.pop("price", None)
        if blocks and not suits(blocks[0].spec, choice):
            block.pop("calibration", None)
    else:
        block = choice.model_dump(exclude_unset=True) if isinstance(choice, JudgeSettings) else dict(choice)
    flags = {"base_url": options.base_url, "api_key_env": options.api_key_env}
    given = {name: value for name, value in flags.items() if value} | dict(options.endpoint)
    if (meant := block.get("base_url")) and given.get("base_url", meant) != meant:
        # The suite's key and headers were meant for the suite's endpoint.
        block = {name: value for name, value in block.items() if name not in ("api_key_env", "headers")}
    return validate(JudgeSettings, block | given, lambda *_: "judge")


def _calibrated(choices: Sequence[object], path: Path) -> list[object]:
    """In a panel, the file goes to the judges that it was made for."""
    made_for = read_standard(path).judge
    calibrated = [
        each.model_copy(update={"calibration": path})
        if isinstance(each, JudgeSettings) and suits(made_for, each.spec)
        else each
        for each in choices
    ]
    if not any(isinstance(each, JudgeSettings) and suits(made_for, each.spec) for each in choices):
        raise InputError(
            f"{path} was made for the judge {made_for}, which this command does not use: add --judge "
            f"{made_for}, or make a file for your judge with `judged calibrate --save`"
        )
    return calibrated


def _check(judges: Sequence[Judge], setup: JudgeSetup) -> None:
    names = [judge.identity.name for judge in judges]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"the judge {name} is given twice: use --repeats to hear it more than once")
    scored = {metric for judge in judges for metric in judge.identity.metrics}
    for metric in (metric for metric in setup.asked if metric not in scored):
        if metric not in setup.metrics:
            raise unknown_metric(metric)
        if judges:
            peer = metric.partition(":")[0] if ":" in metric else "openai"
            raise InputError(
                f"the metric '{metric}' is not one that {' or '.join(names)} can score: "
                f"add --judge {peer}:MODEL, or choose others with --metric"
            )
    if setup.ray and "local" not in names:
        raise InputError("--ray spreads only the local judge: for an endpoint, raise its `concurrency`")
