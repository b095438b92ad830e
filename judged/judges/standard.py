"""The user's standard for one judge: the file that `judged calibrate --save` writes."""

import json
from pathlib import Path
from typing import Any, Literal

from judged.config.secrets import mask_json
from judged.config.validation import Strict, validate
from judged.judges.local.thresholds import USUAL, Thresholds
from judged.records.errors import InputError
from judged.records.scores import JudgeIdentity, Sample
from judged.store.atomic import write_whole
from judged.text.fingerprint import fingerprint
from judged.text.normalise import normalise

DETAIL = "calibration"
"""In a judge's identity, the name of its standard's fingerprint."""


class Example(Strict):
    """A rated case that the LLM got wrong."""

    metric: str
    case: str
    shown: dict[str, Any]
    """The case as a request holds it."""
    people: str
    """What they found."""
    marks: tuple[str, ...]
    """It is not shown with a sample that has one of these."""


class Standard(Strict):
    format: Literal[1] = 1
    judge: str
    versions: dict[str, str]
    """Of each metric that it was made for."""
    thresholds: Thresholds = USUAL
    examples: tuple[Example, ...] = ()

    @property
    def details(self) -> dict[str, str]:
        """What it holds counts, and not where it lies."""
        return {DETAIL: fingerprint(self.thresholds, self.examples)[:12]}

    def check(self, judge: JudgeIdentity, path: Path) -> None:
        for metric in self.versions.keys() & judge.metrics.keys():
            made_for, now = self.versions[metric], judge.metrics[metric].version
            # A cascade's version ends in that of its local judge.
            if made_for != (now if judge.name == self.judge else now.rpartition("+")[2]):
                raise InputError(
                    f"{path} was made for version {made_for} of {metric} by {self.judge}, and this is "
                    f"version {now}: score the rated run anew with `judged rejudge`, "
                    f"then repeat `judged calibrate --save {path}`"
                )


def learns(spec: str) -> bool:
    return spec == "local" or spec.startswith(("openai:", "cascade:"))


def suits(made_for: str, spec: str) -> bool:
    """A cascade has the local judge in it."""
    return learns(spec) and (made_for == spec or (made_for == "local" and spec.startswith("cascade:")))


def marks_of(sample: Sample) -> tuple[str, str, str]:
    """A judge is told no case id, so it knows a case by its answer, by its evidence, or by its question."""
    question = normalise(sample.question)
    parts = [normalise(sample.answer)], [question, *map(normalise, sample.contexts)], [question]
    answer, evidence, asked = (fingerprint(kind, part)[:16] for kind, part in enumerate(parts))
    return answer, evidence, asked


def read_standard(path: Path) -> Standard:
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}: `judged calibrate --save` writes this file") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not the JSON that `judged calibrate --save` writes: {error}") from error
    if not isinstance(data, dict) or "versions" not in data:
        raise InputError(f"{path}: this is not a file that `judged calibrate --save` wrote")
    return validate(Standard, data, lambda *_: str(path))


def write_standard(standard: Standard, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, [mask_json(standard.model_dump_json(indent=2)).encode(), b"\n"])
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
