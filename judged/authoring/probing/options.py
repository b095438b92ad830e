"""The options of `judged probe`."""

from typing import Annotated

from pydantic import Field

from judged.pipeline.options import File, Flag, JudgeOptions
from judged.pipeline.workers import Progress, silent


class ProbeOptions(JudgeOptions):
    heading = "Probing"
    seed: int = 0
    """Chooses the faults, and the cases that the judge reads."""
    sample: Annotated[int, Field(gt=0)] = 30
    """The most cases that the judge reads, each with all its faults. The gates get every case."""
    suite: File = None
    """The run's suite. Name it if it has moved, or to let the files of its own gates be run."""
    progress: Annotated[Progress, Flag()] = silent
    """A function that is told the name of a stage, how much of it is done, and how much there is."""
