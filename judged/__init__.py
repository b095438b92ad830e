"""Structural gates give the verdict on an LLM assistant; judges score beside it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from judged.api.ask import ask as ask
    from judged.api.calibrate import calibrate as calibrate
    from judged.api.compare import acompare as acompare
    from judged.api.compare import compare as compare
    from judged.api.comparison_result import ComparisonResult as ComparisonResult
    from judged.api.draft import Draft as Draft
    from judged.api.draft import adraft as adraft
    from judged.api.draft import draft as draft
    from judged.api.estimate import estimate as estimate
    from judged.api.history import history as history
    from judged.api.init import init as init
    from judged.api.probe import ProbeResult as ProbeResult
    from judged.api.probe import aprobe as aprobe
    from judged.api.probe import probe as probe
    from judged.api.rate import rate as rate
    from judged.api.ratings import ratings as ratings
    from judged.api.rejudge import arejudge as arejudge
    from judged.api.rejudge import rejudge as rejudge
    from judged.api.report import report as report
    from judged.api.result import Result as Result
    from judged.api.result import load as load
    from judged.api.run import arun as arun
    from judged.api.run import run as run
    from judged.api.sandbox import sandbox as sandbox
    from judged.api.scan import scan as scan
    from judged.api.score import ascore as ascore
    from judged.api.score import score as score
    from judged.gates.registry import Conversation as Conversation
    from judged.gates.registry import gate as gate
    from judged.gates.registry import guard as guard
    from judged.judges.protocol import Judge as Judge
    from judged.records.errors import InputError as InputError
    from judged.records.scores import Sample as Sample
    from judged.records.scores import Scored as Scored
    from judged.records.scores import Unscored as Unscored

# Imported on first use, so that `import judged` and the pytest plugin cost next to nothing.
_MODULES = {
    "api.run": "run arun",
    "api.rejudge": "rejudge arejudge",
    "api.estimate": "estimate",
    "api.score": "score ascore",
    "api.result": "load Result",
    "api.compare": "compare acompare",
    "api.comparison_result": "ComparisonResult",
    "api.history": "history",
    "api.report": "report",
    "api.init": "init",
    "api.draft": "draft adraft Draft",
    "api.probe": "probe aprobe ProbeResult",
    "api.ask": "ask",
    "api.scan": "scan",
    "api.sandbox": "sandbox",
    "api.rate": "rate",
    "api.ratings": "ratings",
    "api.calibrate": "calibrate",
    "gates.registry": "gate guard Conversation",
    "judges.protocol": "Judge",
    "records.scores": "Sample Scored Unscored",
    "records.errors": "InputError",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("judged")
    if name not in _HOMES:
        raise AttributeError(f"module 'judged' has no attribute '{name}'")
    return getattr(import_module(f"judged.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
