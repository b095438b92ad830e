"""The command lines that a comparison gives its reader."""

import shlex
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from judged.comparison.records import Side
from judged.text.wording import listing

DEFAULT_MARGIN = 0.05


def compare_flags(margin: float, metrics: Sequence[str], require_no_worse: bool) -> list[str]:
    flags = ["--margin", str(margin)] * (margin != DEFAULT_MARGIN) + _repeated("--metric", metrics)
    return flags + ["--require-no-worse"] * require_no_worse


def how_to_rejudge(a: Side, b: Side, unlike: Sequence[str], flags: Sequence[str]) -> str:
    """`flags` are those of this comparison, which the next one keeps."""
    names_a, names_b = ([judge.name for judge in side.info.judges] for side in (a, b))
    if names_a == names_b:
        cause = "their metrics, metric versions or judge settings differ"
        stale, metrics = [a, b], list(dict.fromkeys(a.info.metrics + b.info.metrics))
    else:
        by_a, by_b = (listing(names or ["no judge"]) for names in (names_a, names_b))
        cause = f"{a.name} was scored by {by_a}, and {b.name} by {by_b}"
        stale, metrics = ([b], list(a.info.metrics)) if names_a else ([a], list(b.info.metrics))
    judges, endpoints = names_a or names_b, b.info.endpoints | a.info.endpoints
    addresses = [endpoints[name] for name in judges if name in endpoints][:1]
    folders = {side.name: side.folder for side in (a, b)}
    commands = []
    for side in stale:
        folders[side.name] = _unused_beside(side.folder)
        words = [str(side.folder), *_repeated("--judge", judges), *_repeated("--base-url", addresses)]
        words += _repeated("--metric", metrics) * (set(metrics) != set(side.info.metrics))
        commands.append(_quoted("rejudge", *words, "--out", str(folders[side.name])))
    key = " (with --api-key-env, if that endpoint needs a key)" * len(addresses)
    again = _quoted("compare", *map(str, folders.values()), *flags)
    return f"Not compared on {listing(unlike)}: {cause}. Run {listing(commands)}{key}, then {again}."


def _repeated(flag: str, values: Sequence[str]) -> list[str]:
    return [word for value in values for word in (flag, value)]


def _quoted(*words: str) -> str:
    return f"`{shlex.join(['judged', *words])}`"


def _unused_beside(folder: Path) -> Path:
    folder = folder.resolve() if folder.name in ("", "..") else folder
    names = (f"{folder.name}-rejudged{number if number > 1 else ''}" for number in count(1))
    return next(path for path in map(folder.with_name, names) if not path.exists())
