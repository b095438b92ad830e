"""What run.json says of a run, and whether a stored run may be resumed."""

import os
import subprocess
from pathlib import Path

from judged.records.errors import InputError
from judged.records.runs import RunInfo
from judged.store.run_folder import INFO, newest_first, read_info
from judged.store.run_writer import check_unused, default_folder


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


def choose_folder(info: RunInfo, out: Path | None, resume: bool) -> tuple[Path, bool]:
    """Where the run goes, and whether it is new there."""
    folder = out or default_folder(info)
    if resume and not out:
        same = (f for f, old in newest_first() if _origin(old) == _origin(info))
        folder = next(same, folder)
    if resume and (folder / INFO).exists():
        check_resumable(read_info(folder), info, folder)
        return folder, False
    check_unused(folder)
    return folder, True


def check_resumable(old: RunInfo, new: RunInfo, folder: Path) -> None:
    check_not_misdirected(old, new)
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
