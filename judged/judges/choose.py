"""The kinds of judge, and a suite's `judge` block, which names one and says how to reach it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Self

from pydantic import field_validator

from judged.judges.local.thresholds import USUAL
from judged.judges.metrics import is_built_in
from judged.judges.protocol import Judge, JudgeSetup
from judged.judges.standard import Standard, read_standard, suits
from judged.llm.endpoint import Endpoint
from judged.records.errors import InputError, suggest
from judged.store.cache import Cache

FROM_FILE = "FILE.py:NAME"
KINDS = {
    "local": "judged.judges.choose:local_judge",
    "none": None,
    "openai:MODEL": "judged.judges.llm.judge:LlmJudge",
    "cascade:MODEL": "judged.judges.cascade.judge:CascadeJudge",
    "deepeval:MODEL": "judged.judges.peers.deepeval:DeepevalJudge",
    "ragas:MODEL": "judged.judges.peers.ragas:RagasJudge",
    FROM_FILE: "judged.judges.own:from_file",
}
"""For each form of spec, what makes the judge from its settings and a JudgeSetup. Imported only when used."""


def kind_of(spec: str) -> str | None:
    """A word in capitals stands for any text."""
    return next((kind for kind in KINDS if re.fullmatch(re.sub("[A-Z]+", ".+", re.escape(kind)), spec)), None)


class JudgeSettings(Endpoint):
    spec: str
    """Such as `local`, `none`, `openai:MODEL` or `file.py:name`."""
    calibration: Path | None = None
    """A file from `judged calibrate --save`, which holds this judge to your standard."""

    @field_validator("spec")
    @classmethod
    def _known(cls, spec: str) -> str:
        if not kind_of(spec):
            raise ValueError(f"'{spec}' is not a judge: {suggest(spec, KINDS)}")
        return spec

    @property
    def model(self) -> str:
        """Empty for a kind that calls no endpoint."""
        return self.spec.partition(":")[2] if "MODEL" in str(kind_of(self.spec)) else ""

    def beside(self, folder: Path) -> Self:
        """A file that a suite names is relative to the suite."""
        spec = {"spec": str(folder / self.spec)} if kind_of(self.spec) == FROM_FILE else {}
        calibration = {"calibration": folder / self.calibration} if self.calibration else {}
        return self.model_copy(update={**spec, **calibration})

    def make(self, setup: JudgeSetup) -> Judge | None:
        maker = KINDS[str(kind_of(self.spec))]
        if not maker:
            return None
        make: Callable[..., Judge] = resolve_name(maker)
        if not self.calibration:
            return make(self, setup)
        standard = read_standard(self.calibration)
        if not suits(standard.judge, self.spec):
            raise InputError(
                f"{self.calibration} was made for the judge {standard.judge}, not for {self.spec}: "
                "name that judge, or make a file for this one with `judged calibrate --save`"
            )
        judge = make(self, setup, standard)
        standard.check(judge.identity, self.calibration)
        return judge


def local_judge(settings: JudgeSettings, setup: JudgeSetup, standard: Standard | None = None) -> Judge:
    metrics = [name for name, metric in setup.metrics.items() if is_built_in(name, metric)]
    if setup.ray and not setup.offline:
        from judged.judges.ray import RayJudge

        return RayJudge(partial(_local, metrics, None, setup.seed, standard), setup.ray)
    return _local(metrics, setup.cache, setup.seed, standard)


def _local(
    metrics: list[str], cache: Cache | None, seed: int, standard: Standard | None, threads: int | None = None
) -> Judge:
    from judged.judges.cascade.forecast import ForecastingJudge

    thresholds = standard.thresholds if standard else USUAL
    judge = ForecastingJudge(metrics, cache or Cache(False), seed, threads, thresholds)
    if standard:
        judge.identity = replace(judge.identity, details=judge.identity.details | standard.details)
    return judge
