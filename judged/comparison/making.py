"""Making a comparison and its folder, and making a stored one again."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from judged.comparison import folder as comparison_folder
from judged.comparison.baseline import AgainstBaseline
from judged.comparison.calls import Stability
from judged.comparison.commands import compare_command
from judged.comparison.pairwise.judge import PairwiseJudge
from judged.comparison.pairwise.pairs import judge_pairs
from judged.comparison.pairwise.preferences import with_preferences
from judged.comparison.records import Comparison
from judged.comparison.runs import compare_runs
from judged.llm.asker import Asker
from judged.pipeline.options import CompareOptions, JudgeOptions, ScoreOptions
from judged.pipeline.panel import open_panel
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.store.collector import collector_paused
from judged.store.run_folder import adapter, load_run


async def make_comparison(
    runs: Sequence[Run],
    options: CompareOptions,
    asker: Asker | None,
    rechecks: Sequence[Mapping[str, Stability]] = (),
    against_baseline: Sequence[AgainstBaseline] = (),
) -> tuple[Comparison, Path]:
    """The comparison and its folder. With an `asker`, the answers also go before it in pairs."""
    command = compare_command([run.folder for run in runs], options, asker)
    with collector_paused():
        comparison = compare_runs(runs, options, rechecks, against_baseline, command)
    folder = comparison_folder.start_folder(options.out, runs[0].info.suite)
    if asker:
        judge, store = PairwiseJudge(asker), partial(comparison_folder.add_preference, folder)
        named = dict(zip(comparison.names, runs, strict=True))
        preferences = await judge_pairs(named, judge, store, options.progress)
        comparison = with_preferences(comparison, judge.name, preferences)
    return comparison, folder


@asynccontextmanager
async def pairwise_asker(options: CompareOptions) -> AsyncIterator[Asker | None]:
    if options.judge and not options.pairwise:
        raise InputError(
            "here --judge names the pairwise judge: add --pairwise, or score the runs anew with "
            "`judged rejudge RUN --judge SPEC`"
        )
    reach = ScoreOptions.of({name: getattr(options, name) for name in JudgeOptions.model_fields})
    async with open_panel(reach.but(judge=options.judge or ["none"])) as panel:
        if options.pairwise and not panel.asker:
            raise InputError(
                "--pairwise needs a judge that reads two answers at once: add --judge openai:MODEL"
            )
        yield panel.asker


def load_comparison(folder: Path) -> Comparison:
    """A stored comparison, worked out again from its runs and its stored replies. Nobody is called."""
    stored, preferences = comparison_folder.read_folder(folder)
    runs = [load_run(folder / side.folder) for side in stored.sides]
    for side, run in zip(stored.sides, runs, strict=True):
        if run.info.id != side.run:
            raise InputError(f"{run.folder} no longer holds the run that {folder} compared: compare again")
    with comparison_folder.reading(folder):
        against = adapter(list[AgainstBaseline | None]).validate_python(
            [each.against_baseline for each in stored.candidates]
        )
        options = CompareOptions(
            margin=stored.margin, metrics=stored.chosen_metrics, require_no_worse=stored.require_no_worse
        )
    rechecks = [each.rechecks for each in stored.candidates]
    comparison = compare_runs(runs, options, rechecks, against, stored.command)
    return with_preferences(comparison, preferences[0].judge, preferences) if preferences else comparison
