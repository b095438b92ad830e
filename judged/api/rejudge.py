"""`judged.rejudge`: the stored answers and verdicts, scored by another judge."""

from dataclasses import replace
from datetime import datetime
from typing import Unpack

from judged.api.panel import check_options, open_panel
from judged.api.result import Result, RunReference, finish, run_of
from judged.api.run import ScoringOptions, folder_for, with_scoring
from judged.api.sync import sync
from judged.pipeline.scoring import run_judge
from judged.pipeline.workers import silent
from judged.store.run_writer import new_run_id, open_run


async def arejudge(run: RunReference, **options: Unpack[ScoringOptions]) -> Result:
    """Make a new run with the same verdicts. The target is not called, and the old run is not changed."""
    check_options(options, ScoringOptions)
    old = run_of(run)
    async with open_panel(options, inherited=old.info.metrics) as panel:
        now = datetime.now(old.info.started.tzinfo)
        judges = " ".join(f"--judge {judge.name}" for judge in panel.identities) or "--judge none"
        info = replace(
            with_scoring(old.info, panel, options),
            id=new_run_id(now, old.info.suite),
            started=now,
            label=options.get("label") or old.info.label,
            rejudged_from=old.info.id,
            command=options.get("command") or f"judged rejudge {old.info.id} {judges}",
        )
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
