"""The flags that `run` and `rejudge` share."""

import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from judged.records.errors import InputError

if TYPE_CHECKING:
    from judged.pipeline.plan import ScoringOptions


@Parameter(name="*", group="Judging")
@dataclass(frozen=True, kw_only=True)
class Scoring:
    judge: list[str] | None = None
    """local (the default), none, openai:MODEL, deepeval:MODEL or ragas:MODEL. Several make a panel."""
    base_url: str | None = None
    """The judge's OpenAI-compatible endpoint."""
    api_key_env: str | None = None
    """The environment variable that holds that endpoint's key."""
    endpoint: list[str] | None = None
    """KEY=VALUE: another setting of that endpoint, such as timeout_s=60 or concurrency=4."""
    metric: list[str] | None = None
    """A built-in metric or a metric file, in place of the suite's."""
    repeats: int | None = None
    """Judge every answer this often. By default once, and a sample twice."""
    seed: int = 0
    """Chooses that sample."""
    minimum: Annotated[list[str] | None, Parameter(name="--min")] = None
    """METRIC=X: exit with 3 unless the metric's mean is at least X."""
    max_cost: float | None = None
    """Stop before spending more US dollars than this."""
    no_cache: bool = False
    """Neither read nor store judge replies."""
    dry_run: bool = False
    """Print the requests, tokens and cost to expect, and call nothing."""
    ray: str | None = None
    """The address of a Ray cluster to judge on."""
    out: Annotated[Path | None, Parameter(group="Output")] = None
    """The run's folder. By default a new one under .judged/runs."""
    resume: Annotated[bool, Parameter(group="Output")] = False
    """Do only what that run, or this suite's last one, has left."""
    label: Annotated[str | None, Parameter(group="Output")] = None
    """A name by which other commands find the run."""
    json: Annotated[bool, Parameter(group="Output")] = False
    """Print one JSON document and nothing else."""

    def options(self) -> "ScoringOptions":
        from judged.config.yaml_file import read_value

        return {
            "judge": self.judge,
            "base_url": self.base_url,
            "api_key_env": self.api_key_env,
            "endpoint": {key: read_value(value) for key, value in pairs("--endpoint", self.endpoint).items()},
            "metrics": self.metric,
            "repeats": self.repeats,
            "seed": self.seed,
            "minimums": {name: _number(name, value) for name, value in pairs("--min", self.minimum).items()},
            "max_cost": self.max_cost,
            "cache": not self.no_cache,
            "ray": self.ray,
            "out": self.out,
            "resume": self.resume,
            "label": self.label,
            "command": _command_line(),
        }


def pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise InputError(f"{flag} {pair}: write it as NAME=VALUE")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in given or ())}


def _number(name: str, value: str) -> float:
    try:
        return float(value)
    except ValueError:
        raise InputError(f"--min {name}={value}: the minimum is a number, such as 0.8") from None


def _command_line() -> str:
    """This command, without the passwords, queries and headers that may hold a key."""
    words = [word for word in sys.argv[1:] if word not in ("--resume", "--json")]
    hidden = r"(?<=://)[^/@]*@|(?<=headers=).*|(?<=extra_body=).*"
    return shlex.join(
        ["judged", *(re.sub(hidden, "", word.partition("?")[0] if "://" in word else word) for word in words)]
    )
