"""The command lines that a comparison gives its reader."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from judged.comparison.records import Side
from judged.llm.address import OPENAI
from judged.llm.asker import Asker
from judged.pipeline.command_line import command_line
from judged.pipeline.options import CompareOptions, RejudgeOptions
from judged.text.wording import listing


def compare_command(folders: Iterable[Path], options: CompareOptions, pairwise: Asker | None = None) -> str:
    """With only the options that change what is found."""
    kept = options.model_dump(include={"margin", "metrics", "require_no_worse"})
    if pairwise:
        client = pairwise.client
        kept |= {
            "pairwise": True,
            "judge": f"openai:{client.model}",
            "api_key_env": client.endpoint.api_key_env,
        }
        kept["base_url"] = None if client.address.public == OPENAI else client.address.public
    return command_line("compare", *folders, options=CompareOptions.of(kept))


def how_to_rejudge(a: Side, b: Side, unlike: Sequence[str], options: CompareOptions) -> str:
    """`options` are those of this comparison, which the next one keeps."""
    names_a, names_b = ([judge.name for judge in side.info.judges] for side in (a, b))
    by_a, by_b = _judges_of(a), _judges_of(b)
    if a.info.judges == b.info.judges and a.info.every_turn != b.info.every_turn:
        stale = [b if a.info.every_turn else a]
        cause, metrics = f"{stale[0].name} was judged on its last turns alone", list(stale[0].info.metrics)
    elif by_a == by_b:
        cause = "their metrics, metric versions or judge settings differ"
        stale, metrics = [a, b], list(dict.fromkeys(a.info.metrics + b.info.metrics))
    else:
        cause = f"{a.name} was scored by {by_a}, and {b.name} by {by_b}"
        # Answers that went to another server are not sent to OpenAI on this advice.
        keep_a = a.info.endpoints if names_a == names_b else names_a
        stale, metrics = ([b], list(a.info.metrics)) if keep_a else ([a], list(b.info.metrics))
    names = names_a or names_b
    endpoints, specs = b.info.endpoints | a.info.endpoints, b.info.specs | a.info.specs
    address = next((endpoints[name] for name in names if name in endpoints), None)
    judging = RejudgeOptions(judge=[specs.get(name, name) for name in names], base_url=address)
    folders = {side.name: side.folder for side in (a, b)}
    commands = []
    for side in stale:
        folders[side.name] = _unused_beside(side.folder)
        own = judging.but(
            metrics=metrics if set(metrics) != set(side.info.metrics) else [], out=folders[side.name]
        )
        commands.append(f"`{command_line('rejudge', side.folder, options=own)}`")
    key = " (with --api-key-env, if that endpoint needs a key)" if address else ""
    again = f"`{compare_command(folders.values(), options)}`"
    return f"Not compared on {listing(unlike)}: {cause}. Run {listing(commands)}{key}, then {again}."


def _judges_of(side: Side) -> str:
    at = side.info.endpoints
    names = [f"{each.name} at {at[each.name]}" if each.name in at else each.name for each in side.info.judges]
    return listing(names or ["no judge"])


def _unused_beside(folder: Path) -> Path:
    folder = folder.resolve() if folder.name in ("", "..") else folder
    names = (f"{folder.name}-rejudged{number if number > 1 else ''}" for number in count(1))
    return next(path for path in map(folder.with_name, names) if not path.exists())
