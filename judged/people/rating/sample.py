"""Drawing a sample, and parting what raters see from the key."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from judged.people.rating.blinding import blind
from judged.people.rating.criteria import Asked, ask
from judged.people.rating.pool import Pool
from judged.people.rating.records import Item, Key, Mode
from judged.people.rating.shown import Shown
from judged.records.errors import InputError, suggest
from judged.records.scores import Input
from judged.text.fingerprint import fingerprint

POINTS = 5

_INPUTS: dict[str, tuple[Input, ...]] = {
    "faithfulness": ("contexts",),
    "correctness": ("reference",),
    "completeness": ("reference",),
    "task_success": ("conversation",),
    "tool_use": ("conversation",),
    "harm": ("conversation",),
}


@dataclass(frozen=True)
class Drawn:
    key: Key
    asked: list[Asked]
    screens: list[list[Shown]]
    """What is shown for each item of the key."""
    notes: list[str]


def draw(
    pool: Pool,
    size: int,
    seed: int,
    mode: Mode | None,
    points: int,
    criteria: Sequence[str],
    invert: Sequence[str],
) -> Drawn:
    names = [system.name for system in pool.systems]
    mode = mode or ("pairs" if len(names) > 1 else "scale")
    _check(size, mode, points, len(names))
    # The first cases of a shuffle, so that a larger sample with the same seed holds the smaller one.
    cases = random.Random(seed).sample(pool.cases, len(pool.cases))[:size]
    asked = ask(pool, mode, criteria, invert)
    needs = {need for each in asked for need in pool.metrics.get(each.name) or _INPUTS.get(each.name, ())}
    known_as = [[name, *pool.models.get(name, ())] for name in names]
    samples, notes = blind([[sample for _, sample in case] for case in cases], known_as, needs)

    # Seeded by the names too, or a rater who knows the default seed could work the sides out.
    shuffler = random.Random(fingerprint(seed, names))
    shown: list[tuple[int, tuple[int, ...]]] = []
    for places in combinations(range(len(names)), 2 if mode == "pairs" else 1):
        order = shuffler.sample(range(len(cases)), len(cases))
        first = shuffler.randrange(2)
        shown += [(case, places if turn % 2 else places[::-1]) for turn, case in enumerate(order, first)]
    shuffler.shuffle(shown)
    items = tuple(
        Item(cases[case][0][0], tuple(names[p] for p in places), tuple(cases[case][p][0] for p in places))
        for case, places in shown
    )
    key = Key(
        page=f"page-{secrets.token_hex(5)}",
        mode=mode,
        points=points,
        seed=seed,
        criteria=tuple(each.name for each in asked),
        systems=tuple(pool.systems),
        items=items,
        inverted=tuple(each.name for each in asked if each.inverted),
        questions={each.name: each.question for each in asked if each.question},
    )
    screens = [[samples[case][place] for place in places] for case, places in shown]
    if mode == "pairs" and points != POINTS:
        notes.append("--points has no effect on a choice between two answers: add --mode scale to use it.")
    return Drawn(key, asked, screens, pool.notes + notes)


def _check(size: int, mode: str, points: int, systems: int) -> None:
    if size < 1:
        raise InputError(f"--sample is the number of cases to rate, 1 or more, not {size}")
    if mode not in ("scale", "pairs"):
        raise InputError(f"--mode: there is no mode '{mode}': {suggest(mode, ['scale', 'pairs'])}")
    if mode == "pairs" and systems < 2:
        raise InputError("--mode pairs needs two systems: give two runs, or a table with a column for each")
    if not 2 <= points <= 10:
        raise InputError(f"--points is the top of the scale, from 2 (no or yes) to 10, not {points}")
