"""Every option of a run and of a comparison, with its default, its check, its flag and its help."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from judged.config.validation import Strict, as_list, validate
from judged.pipeline.workers import Progress, silent
from judged.records.errors import InputError
from judged.records.runs import Run


@dataclass(frozen=True)
class Flag:
    """The flags of an option whose name does not give them. Without any, it is for Python alone."""

    names: str = ""


def _as_text(path: object) -> object:
    return fspath(path) if isinstance(path, PathLike) else path


def check_reference(run: object) -> object:
    if not isinstance(run, Run | str | PathLike):  # a result is the path of its folder
        raise InputError(
            "a run is a result of judged.run, a folder, an id, a label or 'latest', "
            f"not a value of type {type(run).__name__}"
        )
    return run


def _margin(margin: float) -> float:
    if not 0 <= margin < 1:
        raise ValueError(f"the drop you would accept in a score from 0 to 1, such as 0.05, not {margin:g}")
    return margin


def _share(share: float | None) -> float | None:
    if share is not None and not 0 < share <= 1:
        raise ValueError(f"a share above 0 and up to 1, such as 0.8, not {share:g}")
    return share


def _target(target: object) -> object:
    if not (callable(target) or isinstance(target, str | dict)):
        raise ValueError(f"should be a function, a class, text or a dict, but got {target!r:.60}")
    return target


_SEVERAL = BeforeValidator(as_list)
_POSITIVE = Field(gt=0)
Names = Annotated[list[Annotated[str, BeforeValidator(_as_text)]], _SEVERAL]
File = Annotated[Path | None, Field(strict=False), BeforeValidator(_as_text)]


class Options(Strict):
    model_config = ConfigDict(strict=True)
    heading: ClassVar[str] = "Parameters"
    """In --help, over the options that the class itself declares."""

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """None or an empty text, such as a CI variable that is not set, leaves an option at its default."""
        unset = [name for name in cls.model_fields if isinstance(given.get(name), str | None)]
        kept = {name: value for name, value in given.items() if name not in unset or value}
        return validate(cls, kept, lambda *keys: ".".join(["options", *map(str, keys[:-1])]))

    @classmethod
    def flags(cls) -> dict[str, list[str]]:
        """By option, for those that the command line has."""
        found = {}
        for name, field in cls.model_fields.items():
            usual = f"--no-{name}" if field.default is True else f"--{name.replace('_', '-')}"
            found[name] = next((m.names for m in field.metadata if isinstance(m, Flag)), usual).split()
        return {name: flags for name, flags in found.items() if flags}

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class JudgeOptions(Options):
    heading = "Judging"
    judge: Annotated[list[Any], _SEVERAL] = []
    """local (the default), none, openai:MODEL, cascade:MODEL, deepeval:MODEL, ragas:MODEL or file.py:name;
    in Python also a block as in a suite, or a Judge. Several make a panel."""
    base_url: str | None = None
    """The judge's OpenAI-compatible endpoint."""
    api_key_env: str | None = None
    """The environment variable that holds that endpoint's key."""
    endpoint: Mapping[str, Any] = {}
    """Other settings of that endpoint, such as timeout_s=60 or concurrency=4."""
    max_cost: float | None = None
    """Stop before spending more US dollars than this."""
    cache: bool = True
    """Use the cache of judge replies."""


class ScoreOptions(JudgeOptions):
    calibration: File = None
    """A file from `judged calibrate --save`, which holds the judge to your standard."""
    metrics: Annotated[Names, Flag("--metric")] = []
    """Built-in metrics or metric files, in place of the suite's."""
    ray: str | None = None
    """The address of a Ray cluster to judge on."""


class _Output(Options):
    heading = "Output"
    out: File = None
    """The folder to write to. By default a new one under .judged."""
    progress: Annotated[Progress, Flag()] = silent
    """A function that is told the name of a stage, how much of it is done, and how much there is."""


class _Storing(_Output):
    resume: bool = False
    """Do only what the run in that folder, or this suite's last one, has left."""
    label: str | None = None
    """A name by which other commands find the run."""
    on_start: Annotated[Callable[[Path], object] | None, Flag()] = None
    """A function that is told the run's folder before the first call."""


class _Comparing(Options):
    heading = "Comparing"
    margin: Annotated[float, AfterValidator(_margin)] = 0.05
    """The drop in a score that still counts as no worse."""
    require_no_worse: bool = False
    """Exit with 3 unless every metric and the answer rate is shown to be no worse."""
    pairwise: bool = False
    """Also ask the judge, an openai:MODEL, which of two answers is better, in both orders."""


class ScoringOptions(_Storing, ScoreOptions):
    """What `run` and `rejudge` share."""

    heading = "Judging"
    repeats: Annotated[int | None, _POSITIVE] = None
    """Judge every answer this often. By default once, and a sample twice."""
    seed: int = 0
    """Chooses that sample, and the cases of --sample."""
    minimums: Annotated[Mapping[str, float], Flag("--min")] = {}
    """Exit with 3 unless a metric's mean is at least this, such as faithfulness=0.9."""
    min_each: Mapping[str, float] = {}
    """Exit with 3 unless every case scores at least this, such as faithfulness=0.8, and name the others."""


class RejudgeOptions(ScoringOptions):
    batch_in: Names = []
    """The results of a batch, which then stand in for the judge's endpoint."""


class RunOptions(_Comparing, ScoringOptions):
    heading = "Running"
    target: Annotated[Any, AfterValidator(_target), Flag()] = None
    """In place of the suite's: a function, a class with chat(message), or a target as a suite gives it."""
    variant: Names = []
    """A variant of the target; `default` is the target itself. Several are run and compared."""
    ids: Annotated[Names, Flag("--id --case")] = []
    """Only the cases with these ids."""
    tags: Annotated[Names, Flag("--tag")] = []
    """Only the cases with these tags."""
    sample: Annotated[int | None, _POSITIVE] = None
    """Only this many cases, chosen by the seed. A session of traces is one case."""
    columns: Annotated[Mapping[str, str], Flag("--map")] = {}
    """The table's column that holds a field, such as answer=Reply."""
    trials: Annotated[int, _POSITIVE] = 1
    """Run the target this often on every case."""
    pass_share: Annotated[float | None, AfterValidator(_share)] = None
    """The share of its trials that a case must pass, such as 0.8; a guard still fails on one. By default the
    first trial and its retry decide."""
    concurrency: Annotated[int | None, _POSITIVE] = None
    """Cases at a time, in place of the suite's."""
    timeout_s: Annotated[float | None, _POSITIVE, Flag("--timeout")] = None
    """Seconds for each turn, in place of the suite's."""
    baseline: Annotated[Any, AfterValidator(check_reference)] = None
    """A stored run to compare with, or bm25 for the grounded baseline."""
    batch_out: File = None
    """Write the judge's requests to this file in OpenAI's Batch format, and call no judge."""

    @property
    def compares(self) -> bool:
        return len(self.variant) > 1 or self.baseline is not None


class CompareOptions(_Output, JudgeOptions, _Comparing):
    heading = "Comparing"
    judge: Annotated[list[Any], _SEVERAL, Field(max_length=1)] = []
    """The pairwise judge, as openai:MODEL."""
    metrics: Annotated[Names, Flag("--metric")] = []
    """Compare only on these, and on the answer rate. By default on all that both runs have."""
