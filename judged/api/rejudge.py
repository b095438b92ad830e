"""`judged.rejudge`: the stored answers and verdicts, scored by another judge."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from judged.api.result import Result, RunReference, finish, run_of
from judged.api.sync import sync
from judged.config.validation import as_list
from judged.pipeline.panel import Panel, check_options, open_panel
from judged.pipeline.plan import ScoringOptions, folder_for, with_scoring
from judged.pipeline.scoring import run_judge
from judged.pipeline.start import check_not_misdirected
from judged.pipeline.workers import silent
from judged.records.errors import InputError
from judged.records.runs import RunInfo
from judged.store.run_writer import new_run_id, open_run

if TYPE_CHECKING:
    from judged.pipeline.estimate import Estimate


async def arejudge(
    run: RunReference,
    *,
    batch_in: Sequence[str | PathLike[str]] | str | PathLike[str] | None = None,
    **options: Unpack[ScoringOptions],
) -> Result:
    """Make a new run with the same verdicts. The target is not called, and the old run is not changed.

    `batch_in` names the results of a batch, which then stand in for the judge's endpoint.
    """
    check_options(options, ScoringOptions)
    old = run_of(run)
    if batch_in:
        options = _as_written(old.info, options)
    async with open_panel(options, offline=bool(batch_in), inherited=old.info.metrics) as panel:
        if batch_in:
            from judged.pipeline.batch import batch_judge, take_batch

            take_batch(batch_judge(panel.judges), old, [Path(path) for path in as_list(batch_in)])
        info = _new_info(old.info, panel, options)
        if batch_in:
            info = replace(info, endpoints=old.info.endpoints | info.endpoints)
        elif not options.get("base_url"):
            check_not_misdirected(old.info, info)
        folder, new = folder_for(info, options)
        with open_run(folder, info, new) as writer:
            if on_start := options.get("on_start"):
                on_start(folder)
            for result in old.results:
                if result.case.id not in writer.results:
                    writer.add_result(result)
            for judge in panel.judges:
                await run_judge(judge, writer, options.get("progress", silent))
            return finish(writer.run)


rejudge = sync(arejudge)


@sync
async def estimate_rejudging(run: RunReference, **options: Unpack[ScoringOptions]) -> "Estimate":
    from judged.pipeline.estimate import Estimate, estimate_judging

    old = run_of(run)
    async with open_panel(options, offline=True, inherited=old.info.metrics) as panel:
        unjudged = replace(old, info=_new_info(old.info, panel, options), scores=())
        return Estimate(await estimate_judging(panel.judges, unjudged), ())


def _new_info(old: RunInfo, panel: Panel, options: ScoringOptions) -> RunInfo:
    now = datetime.now(old.started.tzinfo)
    judges = " ".join(f"--judge {judge.name}" for judge in panel.identities) or "--judge none"
    return replace(
        with_scoring(old, panel, options),
        id=new_run_id(now, old.suite),
        started=now,
        label=options.get("label") or old.label,
        rejudged_from=old.id,
        command=options.get("command") or f"judged rejudge {old.id} {judges}",
    )


def _as_written(old: RunInfo, options: ScoringOptions) -> ScoringOptions:
    """A batch's results fit only the judge and the repeats that its requests were written for."""
    judges = options.get("judge") or [judge.name for judge in old.judges]
    if not judges:
        raise InputError(f"run {old.id} has no judge, so no batch was written for it: name one with --judge")
    minimums = options.get("minimums") or old.minimums
    return options | {"judge": judges, "repeats": old.repeats, "seed": old.seed, "minimums": minimums}
