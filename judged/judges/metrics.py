"""Metrics as data: a rubric, its inputs and a labelled scale, read from YAML."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from judged.config.validation import Strict, Text, validate
from judged.config.yaml_file import read_yaml
from judged.records.errors import InputError, suggest
from judged.records.scores import Input, MetricIdentity
from judged.text.fingerprint import fingerprint

BUILT_IN = (
    *("faithfulness", "relevancy", "correctness", "completeness", "context_recall", "context_precision"),
    *("task_success", "tool_use", "harm"),
)
DEFAULT_METRICS = ("faithfulness", "relevancy")
_PEER_METRIC = r"^(deepeval|ragas):\w+$"

Name = Annotated[str, Field(pattern=r"^\w[\w-]{0,63}$")]


def _as_value(value: object) -> object:
    if value != "abstain" and not (
        type(value) is not bool and isinstance(value, int | float) and 0 <= value <= 1
    ):
        raise ValueError(f"should be a number from 0 to 1, or abstain, but got {value!r:.60}")
    return value


class Level(Strict):
    value: Annotated[float | Literal["abstain"], BeforeValidator(_as_value)]
    means: Text = ""


def _as_level(level: object) -> object:
    return level if isinstance(level, dict) else {"value": level}


class Rubric(Strict):
    """The content of a metric file."""

    name: Name | None = None
    """By default the file's name."""
    version: Text = "1"
    inputs: tuple[Input, ...] = Field(min_length=1)
    """What the judge is shown. A case that lacks one of them is skipped."""
    optional_inputs: tuple[Input, ...] = ()
    """Shown too, where a case has them."""
    rubric: Annotated[str, Field(pattern=r"\S")]
    scale: dict[Text, Annotated[Level, BeforeValidator(_as_level)]] = Field(default_factory=dict)
    per: Literal["answer", "context", "reference_sentence", "claim"] = "answer"
    """What gets a grade. `claim` is for faithfulness alone."""
    combine: Literal["mean", "average_precision"] = "mean"
    """How several grades make one score."""
    split: Literal["best", "worst"] | None = None
    """Which grade counts when an input is split across requests. `per: answer` is not split without it."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.per != "claim" and len({level.value for level in self.scale.values()} - {"abstain"}) < 2:
            raise ValueError("'scale' needs two or more labels with different values, like {good: 1, bad: 0}")
        if len({label.strip().casefold() for label in self.scale}) < len(self.scale):
            raise ValueError("two labels of 'scale' differ only in case: rename one")
        needed = {"context": "contexts", "reference_sentence": "reference"}.get(self.per)
        if needed and needed not in self.inputs:
            raise ValueError(f"per: {self.per} needs '{needed}' among the inputs")
        return self

    def shows(self, name: Input) -> bool:
        return name in self.inputs or name in self.optional_inputs

    @property
    def identity(self) -> MetricIdentity:
        # An edit is a new version, whether or not its author counted it as one.
        return MetricIdentity(f"{self.version}+{fingerprint(self)[:8]}", self.inputs)


class PeerMetric(Strict):
    """A metric class of deepeval or ragas, which only that package's judge can score."""

    metric: Annotated[str, Field(pattern=_PEER_METRIC)]
    """Such as deepeval:GEval."""
    name: Name | None = None
    args: dict[str, Any] = Field(default_factory=dict)
    """For its constructor."""

    @property
    def peer(self) -> str:
        return self.metric.partition(":")[0]

    @property
    def class_name(self) -> str:
        return self.metric.partition(":")[2]


Metric = Rubric | PeerMetric


def metric_file(name: str) -> Path:
    """A file of metrics/, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parents[1]
    packed = package / "metrics" / f"{name}.yaml"
    return packed if packed.exists() else package.parent / "metrics" / f"{name}.yaml"


def load_metrics(names: Sequence[str], folder: Path) -> dict[str, Metric]:
    """By the name that their scores go under. Paths are relative to `folder`."""
    metrics: dict[str, Metric] = {}
    for given in names:
        name, metric = _load(given, folder)
        if metrics.setdefault(name, metric) != metric:
            raise InputError(f"{given}: two metrics are named '{name}': give one another `name`")
    return metrics


def is_built_in(name: str, metric: Metric) -> bool:
    """False for a user's file that takes a built-in name."""
    return name in BUILT_IN and metric == _built_in(name)


def is_defined(given: str) -> bool:
    """False for any other name, which only a judge of the user's own may know."""
    return (
        given in BUILT_IN or bool(re.match(_PEER_METRIC, given)) or given.lower().endswith((".yaml", ".yml"))
    )


def unknown_metric(given: str) -> InputError:
    return InputError(
        f"unknown metric '{given}': {suggest(given, BUILT_IN)} "
        "(the path of a YAML file, deepeval:ClassName and ragas:ClassName work too)"
    )


def _load(given: str, folder: Path) -> tuple[str, Metric]:
    if given in BUILT_IN:
        return given, _built_in(given)
    if re.fullmatch(_PEER_METRIC, given):
        return given, PeerMetric(metric=given)
    path = folder / given
    rubric = _read(path)
    name = rubric.name or path.stem
    if isinstance(rubric, PeerMetric):
        return name, rubric
    if rubric.per == "claim" and name != "faithfulness":
        raise InputError(
            f"{path}: per: claim is for faithfulness alone: remove it, or use name: faithfulness"
        )
    if name == "faithfulness" and rubric.per != "claim":
        raise InputError(f"{path}: a metric named faithfulness needs per: claim. Add it, or use another name")
    return name, rubric


@cache
def _built_in(name: str) -> Metric:
    return _read(metric_file(name))


def _read(path: Path) -> Metric:
    file = read_yaml(path)
    if isinstance(file.data, dict) and "metric" in file.data:
        return validate(PeerMetric, file.data, file.place)
    return validate(Rubric, file.data, file.place)
