"""`calibrate --save`: which judge learns, from which labels, and the file that comes of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from judged.config.validation import as_list
from judged.judges.standard import DETAIL, learns, read_standard, write_standard
from judged.people.calibration.labels import Labels, RunLabels
from judged.people.calibration.rated import first_judgements, rated_answers
from judged.people.calibration.records import Calibration, Saving
from judged.pipeline.command_line import command_line
from judged.pipeline.options import File, Flag, JudgeOptions, ScoreOptions
from judged.pipeline.panel import Panel, open_panel
from judged.pipeline.start import check_not_misdirected, endpoints_of
from judged.pipeline.workers import Progress, silent
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.records.scores import JudgeIdentity
from judged.text.wording import count, listing


class SaveOptions(JudgeOptions):
    heading = "Saving"
    save: File = None
    """Write the thresholds and examples that suit your labels to this JSON file, if they beat the default."""
    judge: Annotated[list[Any], BeforeValidator(as_list)] = Field([], max_length=1)
    """The run's judge that --save is for. Naming an LLM has it asked again, to try examples on it."""
    progress: Annotated[Progress, Flag()] = silent
    """A function that is told the name of a stage, how much of it is done, and how much there is."""


async def save_standard(
    path: Path,
    calibration: Calibration,
    runs: Sequence[Run],
    labels: RunLabels,
    threshold: float,
    options: SaveOptions,
) -> Saving:
    from judged.judges.llm.judge import LlmJudge
    from judged.judges.local.thresholds import USUAL
    from judged.people.calibration.learning import Learner
    from judged.people.calibration.lines import readings_of
    from judged.people.calibration.trial import Trial

    _check_place(path)
    name = _judge_name(calibration, options)
    labelled = _labelled(calibration, runs, labels, name)
    used = list({run.info.id: run for each in labelled.values() for run, _ in each}.values())
    identity = _identity(used, name)
    reach = {key: getattr(options, key) for key in JudgeOptions.model_fields}
    reach["judge"] = options.judge or [name]
    offline = not options.judge
    async with open_panel(ScoreOptions(**reach), offline=offline, inherited=used[0].info.metrics) as panel:
        [judge] = panel.judges
        trial = Trial(judge, options.progress) if isinstance(judge, LlmJudge) and not offline else None
        _check_current(used, identity, panel, list(labelled), options if trial else None)
        judgements = first_judgements(used, name)
        readings = readings_of(identity, judgements) if not name.startswith("openai:") else {}
        learner = Learner(identity, readings, trial, threshold)
        for metric, each in labelled.items():
            await learner.learn(metric, rated_answers(each, judgements, metric))
    if saved := any(each.kept for each in learner.gains):
        write_standard(learner.standard(learner.thresholds), path)
    elif path.exists():
        learner.notes.append(f"The earlier {path} is left as it was.")
    if learner.untried:
        again = JudgeOptions(judge=[name], base_url=used[0].info.endpoints.get(name))
        flags = command_line("calibrate", options=again).removeprefix("judged calibrate ")
        most = max(each.n for each in calibration.judges if each.judge == name)
        learner.notes.append(
            f"To try examples on the LLM, add `{flags}`. "
            f"That takes about {count(most, 'request')} for each metric{', at most' * bool(readings)}."
        )
    return Saving(
        file=str(path),
        saved=saved,
        judge=name,
        gains=tuple(learner.gains),
        thresholds=learner.thresholds if learner.thresholds != USUAL else None,
        answers=len(judgements),
        doubtful=(len(learner.doubted(USUAL)), len(learner.doubted(learner.thresholds))),
        examples=tuple(each.case for each in learner.examples),
        usage=trial.usage if trial else None,
        notes=tuple(learner.notes),
    )


def _check_place(path: Path) -> None:
    if path.exists():
        try:
            read_standard(path)
        except InputError:
            raise InputError(
                f"--save: {path} is there already, and --save did not write it: choose another name"
            ) from None


def _judge_name(calibration: Calibration, options: SaveOptions) -> str:
    names = list(dict.fromkeys(each.judge for each in calibration.judges if not each.against))
    able = list(filter(learns, names))
    if not names:
        raise InputError(
            "--save needs labels on single answers: choices between two do not say which is good"
        )
    if not able:
        raise InputError(
            f"--save is for the judges local, cascade:MODEL and openai:MODEL, not for {names[0]}"
        )
    if not options.judge and len(able) == 1:
        return able[0]
    named = next((each.get("spec") if isinstance(each, Mapping) else each for each in options.judge), None)
    if named not in able:
        raise InputError(
            f"--save writes a file for one judge that scored the rated answers: name it with --judge, "
            f"from {listing(able)}"
        )
    return str(named)


def _labelled(
    calibration: Calibration, runs: Sequence[Run], labels: RunLabels, judge: str
) -> dict[str, list[tuple[Run, list[Labels]]]]:
    """By metric. Labels that are named after it go before those that speak of an answer as a whole."""
    found = defaultdict(list)
    for place, (name, run) in enumerate(zip(calibration.runs, runs, strict=True)):
        held = [
            each for each in calibration.judges if (each.run, each.against, each.judge) == (name, None, judge)
        ]
        for metric in dict.fromkeys(each.metric for each in held):
            names = {each.labels for each in held if each.metric == metric}
            own = [each for each in labels[place,] if each.name in names]
            found[metric].append((run, [each for each in own if each.metric == metric] or own))
    return found


def _identity(runs: Sequence[Run], name: str) -> JudgeIdentity:
    first, *others = (next(each for each in run.info.judges if each.name == name) for run in runs)
    if any(each != first for each in others):
        raise InputError(f"--save: {name} did not judge these runs alike: give one run, or rejudge them all")
    if DETAIL in first.details and name != "local":
        raise InputError(
            f"--save: {runs[0].folder} was judged with a calibration, which hides what {name} does by "
            f"default: use a run from `judged rejudge {runs[0].folder} --judge {name}`"
        )
    return first


def _check_current(
    runs: Sequence[Run], was: JudgeIdentity, panel: Panel, metrics: Sequence[str], asking: SaveOptions | None
) -> None:
    """A gain over the stored scores counts only if the judge is still the one that gave them."""
    now = panel.judges[0].identity
    if changed := [name for name in metrics if was.metrics[name] != now.metrics.get(name)]:
        raise InputError(
            f"--save: {runs[0].folder} was scored by another version of {listing(changed)}: "
            f"use a run from `judged rejudge {runs[0].folder} --judge {was.name}`"
        )
    if not asking:
        return
    if not asking.base_url:
        check_not_misdirected(runs[0].info, replace(runs[0].info, endpoints=endpoints_of(panel)))
    names = sorted((was.details.keys() | now.details.keys()) - {"address"})
    if changed := [name for name in names if was.details.get(name) != now.details.get(name)]:
        raise InputError(
            f"--save: {runs[0].folder} was judged with another {listing(changed)}: "
            "give the run's settings with --endpoint NAME=VALUE"
        )
