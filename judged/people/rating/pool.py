"""The answers that a rating page may draw from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from judged.comparison.pairing import pair_cases
from judged.comparison.runs import sides_of
from judged.people.rating.records import System
from judged.people.rating.shown import Shown, shown_of
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.records.scores import Input
from judged.text.wording import count

Answers = dict[Hashable, tuple[str, Shown]]
"""One system's case ids and answers, by something that is the same in every system."""


@dataclass(frozen=True)
class Pool:
    systems: list[System]
    cases: list[list[tuple[str, Shown]]]
    """For each case that every system answered, each system's id for it and its answer."""
    metrics: dict[str, tuple[Input, ...]]
    """What the runs' judges scored, and from which inputs."""
    notes: list[str]
    models: dict[str, list[str]] = field(default_factory=dict)
    """By system, the models that its run names."""


def pool_of_runs(runs: Sequence[Run]) -> Pool:
    pairs = [[(result, result) for result in runs[0].results]]
    pairs += [pair_cases(runs[0], run).pairs for run in runs[1:]]
    every_turn = all(run.info.every_turn for run in runs)
    cases = shared_cases(
        [{a.case.id: (b.case.id, shown_of(b, every_turn)) for a, b in each} for each in pairs]
    )
    systems = []
    for place, side in enumerate(sides_of(runs)):
        kept = {case[place][0] for case in cases}
        left_out = tuple(case for case in side.info.case_ids if case not in kept)
        systems.append(System(side.name, side.info.id, str(side.folder.resolve()), left_out))
    metrics = {
        name: m.inputs for run in runs for judge in run.info.judges for name, m in judge.metrics.items()
    }
    notes = left_out_note(max(len(system.left_out) for system in systems))
    models = {system.name: _models(run) for system, run in zip(systems, runs, strict=True)}
    return Pool(systems, cases, metrics, notes, models)


def _models(run: Run) -> list[str]:
    """A prompt's target is described as PROMPT on MODEL, and a table of answers may have a `model` column."""
    named = [*run.info.target.split(" on ")[1:], *(each.case.metadata.get("model") for each in run.results)]
    return sorted({name for name in named if isinstance(name, str)})


def shared_cases(systems: Sequence[Answers]) -> list[list[tuple[str, Shown]]]:
    cases = [
        [answers[case] for answers in systems]
        for case in systems[0]
        if all(case in answers and answers[case][1].answer.strip() for answers in systems)
    ]
    if not cases:
        raise InputError(
            "there is nothing to rate: no case has an answer"
            + (" from every system. Run them on the same cases" if len(systems) > 1 else "")
        )
    return cases


def left_out_note(cases: int) -> list[str]:
    return [f"The sample leaves out {count(cases)} that a system has no answer to."] if cases else []
