"""Drawing a sample, and parting what raters see from the key."""

import random
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from judged.people.rating.pool import Pool
from judged.people.rating.records import OVERALL, Item, Key, Mode
from judged.records.errors import InputError, suggest
from judged.records.scores import Input, Sample
from judged.text.fingerprint import fingerprint
from judged.text.wording import count

HIDDEN = "[…]"

_INPUTS: dict[str, tuple[Input, ...]] = {
    "faithfulness": ("contexts",),
    "correctness": ("reference",),
    "completeness": ("reference",),
}


@dataclass(frozen=True)
class Drawn:
    key: Key
    questions: dict[str, str]
    """By criterion, the user's own wording; empty for the page's."""
    screens: list[list[Sample]]
    """What is shown for each item of the key."""
    notes: list[str]


def draw(pool: Pool, size: int, seed: int, mode: Mode | None, points: int, criteria: Sequence[str]) -> Drawn:
    names = [system.name for system in pool.systems]
    mode = mode or ("pairs" if len(names) > 1 else "scale")
    _check(size, mode, points, len(names))
    # The first cases of a shuffle, so that a larger sample with the same seed holds the smaller one.
    cases = random.Random(seed).sample(pool.cases, len(pool.cases))[:size]
    questions = _questions(criteria) or dict.fromkeys(_default_criteria(pool, mode), "")
    needs = {need for name in questions for need in pool.metrics.get(name) or _INPUTS.get(name, ())}
    samples, notes = _blind([[sample for _, sample in case] for case in cases], names, needs)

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
        criteria=tuple(questions),
        systems=tuple(pool.systems),
        items=items,
    )
    screens = [[samples[case][place] for place in places] for case, places in shown]
    return Drawn(key, questions, screens, pool.notes + notes)


def _check(size: int, mode: str, points: int, systems: int) -> None:
    if size < 1:
        raise InputError(f"--sample is the number of cases to rate, 1 or more, not {size}")
    if mode not in ("scale", "pairs"):
        raise InputError(f"--mode: there is no mode '{mode}': {suggest(mode, ['scale', 'pairs'])}")
    if mode == "pairs" and systems < 2:
        raise InputError("--mode pairs needs two systems: give two runs, or a table with a column for each")
    if not 2 <= points <= 10:
        raise InputError(f"--points is the top of the scale, from 2 (no or yes) to 10, not {points}")


def _questions(criteria: Sequence[str]) -> dict[str, str]:
    questions = {name.strip(): text.strip() for name, _, text in (each.partition("=") for each in criteria)}
    for name in questions:
        if not re.fullmatch(r"[^\W\d_][\w \u200c-]*", name):
            raise InputError(
                f"--criterion '{name}': give a name, as in tone, or NAME=QUESTION, as in 'tone=Is it polite?'"
            )
    return questions


def _default_criteria(pool: Pool, mode: Mode) -> list[str]:
    """On a scale, people are asked what the judges were, so that the two can be held side by side."""
    samples = [sample for case in pool.cases for _, sample in case]
    given = {
        "answer": True,
        "question": any(sample.question for sample in samples),
        "contexts": any(sample.contexts for sample in samples),
        "reference": any(sample.references for sample in samples),
    }
    metrics = [name for name, inputs in pool.metrics.items() if all(given[each] for each in inputs)]
    return metrics if metrics and mode == "scale" else [OVERALL]


def _blind(
    cases: list[list[Sample]], names: Sequence[str], needs: set[Input]
) -> tuple[list[list[Sample]], list[str]]:
    notes = []
    if "reference" not in needs:
        cases = [[replace(sample, references=()) for sample in case] for case in cases]
    if len(names) == 1:
        return cases, []
    if differing := sum(len({frozenset(sample.contexts) for sample in case}) > 1 for case in cases):
        notes.append(
            f"The systems' contexts differ in {count(differing)}. "
            + (
                "Each answer is shown with its own, as the criteria need: their style may hint at the system."
                if "contexts" in needs
                else "They are shown pooled, so that they do not hint at the system."
            )
        )
    cases = [_neutral_contexts(case, pooled="contexts" not in needs) for case in cases]
    hidden = _without_names(cases, names)
    if changed := sum(old != new for old, new in zip(cases, hidden, strict=True)):
        notes.append(f"A system's name is replaced by {HIDDEN} in {count(changed)}.")
    return hidden, notes


def _neutral_contexts(case: list[Sample], pooled: bool) -> list[Sample]:
    """Where the systems agree the order stays, since answers cite passages by number."""
    contexts = [sample.contexts for sample in case]
    if len(set(contexts)) == 1 or not pooled:
        return case
    union = tuple(sorted({text for each in contexts for text in each}, key=fingerprint))
    return [replace(sample, contexts=union, question=case[0].question) for sample in case]


def _without_names(cases: list[list[Sample]], names: Sequence[str]) -> list[list[Sample]]:
    """Hide "As Claude, I…", but not a name like `new`, which is also a word that any system may use."""
    for place, name in enumerate(names):
        words = re.findall(r"[^\W_]+", name)
        if len("".join(words)) < 4 or not any(map(str.isalpha, name)):
            continue
        pattern = re.compile(rf"(?<!\w){r'[-_. ]?'.join(words)}(?!\w)", re.IGNORECASE)
        given = [text for case in cases for s in case for text in (s.question, *s.contexts, *s.references)]
        others = [s.answer for case in cases for s in case[:place] + case[place + 1 :]]
        if not any(map(pattern.search, given + others if name.isalpha() else given)):
            cases = [[_hide(pattern, sample) for sample in case] for case in cases]
    return cases


def _hide(name: re.Pattern[str], sample: Sample) -> Sample:
    history = tuple((message, name.sub(HIDDEN, answer)) for message, answer in sample.history)
    return replace(sample, answer=name.sub(HIDDEN, sample.answer), history=history)
