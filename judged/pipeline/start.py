"""What run.json says of a run, and whether a stored run may be resumed."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from judged.llm.address import OPENAI
from judged.pipeline.command_line import command_line
from judged.pipeline.options import ScoringOptions
from judged.pipeline.panel import Panel
from judged.records.errors import InputError, suggest
from judged.records.runs import RunInfo
from judged.store.run_folder import INFO, newest_first, read_info
from judged.store.run_writer import check_unused, default_folder
from judged.summary.computed import MEASURES


def git_commit(folder: Path) -> str | None:
    """The commit that the suite was run at, with `-dirty` when tracked files differ from it."""
    command = ["git", "-C", str(folder), "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, timeout=10, env=os.environ | {"GIT_OPTIONAL_LOCKS": "0"}
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.strip() or None


def run_command(verb: str, argument: object, panel: Panel, options: ScoringOptions) -> str:
    judges = list(panel.specs or ["none"]) if options.judge else []
    return command_line(verb, argument, options=options.but(judge=judges, resume=False))


def with_scoring(info: RunInfo, panel: Panel, options: ScoringOptions) -> RunInfo:
    names = [judge.identity.name for judge in panel.judges]
    scored = {metric for judge in panel.judges for metric in judge.identity.metrics} | set(MEASURES)
    _check_minimums("--min", options.minimums, scored)
    _check_minimums("--min-each", options.min_each, scored)
    return replace(
        info,
        label=options.label or info.label,
        judges=tuple(judge.identity for judge in panel.judges),
        endpoints=endpoints_of(panel),
        specs={name: spec for name, spec in zip(names, panel.specs, strict=True) if name != spec},
        metrics=panel.metrics,
        repeats=options.repeats,
        seed=options.seed,
        minimums=dict(options.minimums),
        min_each=dict(options.min_each),
        version=version("judged"),
    )


def endpoints_of(panel: Panel) -> dict[str, str]:
    return {j.identity.name: j.address for j in panel.judges if j.address and j.address != OPENAI}


def _check_minimums(flag: str, minimums: Mapping[str, float], scored: set[str]) -> None:
    for metric, minimum in minimums.items():
        if metric not in scored:
            raise InputError(f"{flag} {metric}: no judge of this run scores that: {suggest(metric, scored)}")
        if not 0 <= minimum <= 1:
            raise InputError(
                f"{flag} {metric}: scores lie between 0 and 1, so {minimum:g} cannot be a minimum"
            )


def choose_folder(info: RunInfo, options: ScoringOptions) -> tuple[Path, bool]:
    """Where the run goes, and whether it is new there."""
    folder = options.out or default_folder(info)
    if options.resume and not options.out:
        same = (f for f, old in newest_first() if _origin(old) == _origin(info))
        folder = next(same, folder)
    if options.resume and (folder / INFO).exists():
        check_resumable(read_info(folder), info, folder)
        return folder, False
    check_unused(folder)
    return folder, True


def check_resumable(old: RunInfo, new: RunInfo, folder: Path) -> None:
    check_not_misdirected(old, new)
    if old.every_turn != new.every_turn:
        raise InputError(
            f"{folder}: this run began under version {old.version}, which judged only the last turn: "
            "start a new run, or score its answers anew with `judged rejudge`"
        )
    for what, changed in (
        ("the suite, or the choice of its cases,", old.suite_fingerprint != new.suite_fingerprint),
        ("the target", old.target_fingerprint != new.target_fingerprint),
    ):
        if changed:
            raise InputError(
                f"{folder}: {what} has changed since this run began, so it cannot be resumed: start a new run"
            )
    for what, changed in (
        ("judge or its metrics", old.judges != new.judges),
        ("--trials", old.trials != new.trials),
        ("--pass-share", old.pass_share != new.pass_share),
        ("--repeats", old.repeats != new.repeats),
        ("--seed", old.seed != new.seed),
    ):
        if changed:
            raise InputError(
                f"{folder}: this run began with another {what}: resume it with `{old.command} --resume`, "
                "or score its answers anew with `judged rejudge`"
            )


def check_not_misdirected(old: RunInfo, new: RunInfo) -> None:
    """A forgotten --base-url must not send a private run's answers to OpenAI."""
    for judge in new.judges:
        if judge.name in old.endpoints and judge.name not in new.endpoints:
            raise InputError(
                f"run {old.id} reached {judge.name} at {old.endpoints[judge.name]}, and this command would "
                "send its answers to OpenAI: add --base-url (and --api-key-env, if it needs a key)"
            )


def _origin(info: RunInfo) -> tuple[object, ...]:
    return info.suite, info.suite_path and Path(info.suite_path).resolve(), info.variant, info.rejudged_from
