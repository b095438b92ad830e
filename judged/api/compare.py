"""`judged.compare`: can later runs ship in place of the first?"""

import gc
import shlex
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from judged.api.result import RunReference, run_of
from judged.api.sync import sync
from judged.api.viewed import Viewed
from judged.comparison import folder as comparison_folder
from judged.comparison.baseline import AgainstBaseline
from judged.comparison.calls import Stability
from judged.comparison.commands import DEFAULT_MARGIN, compare_flags
from judged.comparison.document import case_rows, comparison_document, metric_rows
from judged.comparison.pairwise.judge import PairwiseJudge
from judged.comparison.pairwise.pairs import judge_pairs
from judged.comparison.pairwise.preferences import with_preferences
from judged.comparison.records import Advice, Comparison
from judged.comparison.runs import compare_runs
from judged.config.secrets import notice_environment_keys
from judged.config.validation import as_list
from judged.judges.settings import JudgeSettings
from judged.llm.address import OPENAI, Address
from judged.llm.asker import Asker
from judged.llm.budget import Budget
from judged.llm.client import Client
from judged.pipeline.panel import JudgeOptions, check_options, judge_settings
from judged.pipeline.workers import Progress, silent
from judged.records.errors import InputError, suggest
from judged.records.runs import Run
from judged.reports.files import write_comparison_reports
from judged.store.cache import Cache
from judged.store.run_folder import adapter, load_run

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import RenderableType


class CompareOptions(TypedDict, total=False):
    margin: float
    """The drop in a score that still counts as no worse."""
    metrics: Sequence[str] | str | None
    """By default all that both runs have. The answer rate always counts."""
    require_no_worse: bool
    out: str | PathLike[str] | None
    pairwise: bool
    judge: str | Mapping[str, Any] | JudgeSettings | None
    """The pairwise judge: `openai:MODEL`, or a block as in a suite."""
    base_url: str | None
    api_key_env: str | None
    endpoint: Mapping[str, Any] | None
    cache: bool
    max_cost: float | None
    budget: Budget
    """In place of `max_cost`, when the runs spend from the same one."""
    rechecks: Sequence[Mapping[str, Stability]]
    """For each candidate, what came of trying its broken cases again."""
    against_baseline: Sequence[AgainstBaseline]
    """For each candidate, when the first run is the BM25 baseline."""
    command: str
    progress: Progress


@dataclass(frozen=True, repr=False)
class ComparisonResult(Viewed):
    comparison: Comparison
    folder: Path

    @property
    def advice(self) -> Advice:
        """With several candidates, that of the one that fared worst."""
        return self.comparison.deciding.advice

    @property
    def exit_code(self) -> int:
        return self.comparison.exit_code

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return comparison_document(self.comparison, self.folder)

    def to_pandas(self, rows: Literal["cases", "metrics"] = "cases") -> "pd.DataFrame":
        """A row for each candidate and paired case, or for each candidate and metric. No score is <NA>."""
        import pandas as pd

        tables = {"cases": case_rows, "metrics": metric_rows}
        if rows not in tables:
            raise InputError(f"there are no rows of '{rows}': {suggest(rows, tables)}")
        frame = pd.DataFrame(tables[rows](self.comparison))
        return frame.astype(dict.fromkeys(frame.select_dtypes("float"), "Float64"))

    def view(self) -> "RenderableType":
        """The comparison as the terminal shows it."""
        from judged.comparison.terminal import comparison_view

        return comparison_view(self.comparison, self.folder)

    def __fspath__(self) -> str:
        return str(self.folder)


async def acompare(
    *runs: RunReference | list[RunReference] | tuple[RunReference, ...], **options: Unpack[CompareOptions]
) -> ComparisonResult:
    """Compare each later run with the first. A run is a result, a folder, an id, a label or `latest`."""
    check_options(options, CompareOptions)
    settings = _pairwise_settings(options)
    references = [run for given in runs for run in (given if isinstance(given, list | tuple) else [given])]
    async with _pairwise_judge(settings, options) as judge:
        with _collector_paused():
            loaded = [run_of(run) for run in references]
            comparison = compare_runs(
                loaded,
                margin=options.get("margin", DEFAULT_MARGIN),
                metrics=as_list(options.get("metrics") or ()),
                require_no_worse=options.get("require_no_worse", False),
                rechecks=options.get("rechecks", ()),
                against_baseline=options.get("against_baseline", ()),
                command=options.get("command") or _command(loaded, options, settings),
            )
        out = options.get("out")
        folder = comparison_folder.start_folder(Path(out) if out else None, loaded[0].info.suite)
        if judge:
            preferences = await judge_pairs(
                dict(zip(comparison.names, loaded, strict=True)),
                judge,
                partial(comparison_folder.add_preference, folder),
                options.get("progress", silent),
            )
            comparison = with_preferences(comparison, judge.name, preferences)
    result = ComparisonResult(comparison, folder)
    with comparison_folder.writing(folder), _collector_paused():
        comparison_folder.write_document(folder, result.to_dict())
        write_comparison_reports(comparison, folder)
    return result


compare = sync(acompare)


def _pairwise_settings(options: CompareOptions) -> JudgeSettings | None:
    choice = options.get("judge")
    if not options.get("pairwise"):
        if choice:
            raise InputError(
                "here --judge names the pairwise judge: add --pairwise, or score the runs anew with "
                "`judged rejudge RUN --judge SPEC`"
            )
        return None
    reach: JudgeOptions = {
        "base_url": options.get("base_url"),
        "api_key_env": options.get("api_key_env"),
        "endpoint": options.get("endpoint"),
    }
    settings = judge_settings(choice or "local", reach)
    if not settings.spec.startswith("openai:"):
        raise InputError("--pairwise needs a judge that reads two answers at once: add --judge openai:MODEL")
    return settings


@asynccontextmanager
async def _pairwise_judge(
    settings: JudgeSettings | None, options: CompareOptions
) -> AsyncIterator[PairwiseJudge | None]:
    if settings is None:
        yield None
        return
    notice_environment_keys()
    model = settings.spec.partition(":")[2]
    client = Client(settings, model, options.get("budget") or Budget(options.get("max_cost")))
    cache = Cache(options.get("cache", True))
    try:
        client.check()
        yield PairwiseJudge(Asker(client, cache))
    finally:
        await client.close()
        cache.close()


def load_comparison(folder: Path) -> Comparison:
    """A stored comparison, worked out again from its runs and its stored replies. Nobody is called."""
    stored, preferences = comparison_folder.read_folder(folder)
    sides = [stored.baseline, *(each.candidate for each in stored.candidates)]
    runs = [load_run(folder / side.folder) for side in sides]
    for side, run in zip(sides, runs, strict=True):
        if run.info.id != side.run:
            raise InputError(f"{run.folder} no longer holds the run that {folder} compared: compare again")
    with comparison_folder.reading(folder):
        against = adapter(list[AgainstBaseline | None]).validate_python(
            [each.against_baseline for each in stored.candidates]
        )
    comparison = compare_runs(
        runs,
        margin=stored.margin,
        metrics=stored.chosen_metrics,
        require_no_worse=stored.require_no_worse,
        rechecks=[each.rechecks for each in stored.candidates],
        against_baseline=against,
        command=stored.command,
    )
    return with_preferences(comparison, preferences[0].judge, preferences) if preferences else comparison


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Large runs are a million records without a cycle, and searching them for one takes half the time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def _command(runs: Sequence[Run], options: CompareOptions, pairwise: JudgeSettings | None) -> str:
    words = ["judged", "compare", *(str(run.folder) for run in runs)]
    words += compare_flags(
        options.get("margin", DEFAULT_MARGIN),
        as_list(options.get("metrics") or ()),
        bool(options.get("require_no_worse")),
    )
    if pairwise:
        address = Address(pairwise, pairwise.spec.partition(":")[2]).public
        words += ["--pairwise", "--judge", pairwise.spec] + ["--base-url", address] * (address != OPENAI)
        words += ["--api-key-env", pairwise.api_key_env] if pairwise.api_key_env else []
    return shlex.join(words)
