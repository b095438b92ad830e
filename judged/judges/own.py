"""A judge of the user's own: a class, an object or a function, as it is or from `FILE.py:NAME`."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from judged.config.validation import Strict, as_list, validate
from judged.judges.choose import JudgeSettings
from judged.judges.metrics import Name
from judged.judges.protocol import Judge, JudgeSetup
from judged.llm.endpoint import Count, Positive
from judged.records.errors import InputError
from judged.records.scores import Input, JudgeIdentity, MetricIdentity
from judged.text.fingerprint import fingerprint
from judged.user_code.modules import describe, load_object, source_of


class _Declared(Strict):
    metrics: Annotated[
        dict[Name, Annotated[tuple[Input, ...], BeforeValidator(as_list)]], Field(min_length=1)
    ]
    name: str
    deterministic: bool
    concurrency: Count
    timeout_s: Positive | None


class OwnJudge(Judge):
    """Takes over what the user's object has, and leaves that object unchanged."""

    def __init__(self, own: Any, asked: Sequence[str] = (), name: str = "", source: str = "") -> None:
        code = own if inspect.isclass(own) or inspect.isroutine(own) else type(own)
        name = name or code.__name__
        try:
            self._own = own = own() if inspect.isclass(own) else own
        except (Exception, SystemExit) as error:
            raise InputError(f"the judge {name} cannot be made: {describe(error)}") from error
        if _writes(own, "judge") and hasattr(own, "identity"):
            members = "identity", "judge", "batch_size", "concurrency", "timeout_s"
            vars(self).update({member: getattr(own, member) for member in members if hasattr(own, member)})
            return
        score = own.score if _writes(own, "score") else own
        try:
            inspect.signature(score).bind("sample", "metric")
        except (TypeError, ValueError):
            raise InputError(
                f"{name} is not a judge: give a spec such as 'local', a function of (sample, metric), "
                "or a class with the method score(self, sample, metric)"
            ) from None
        given = {key: getattr(own, key, getattr(Judge, key)) for key in _Declared.model_fields}
        declared = validate(_Declared, given, lambda *_: f"the judge {name}")
        vars(self).update(declared, score=score)
        version = fingerprint(source or source_of(code))[:8]
        chosen = [metric for metric in declared.metrics if metric in asked or not asked]
        metrics = {metric: MetricIdentity(version, declared.metrics[metric]) for metric in chosen}
        self.identity = JudgeIdentity(declared.name or name, metrics, declared.deterministic)

    async def close(self) -> None:
        if hasattr(self._own, "close") and inspect.isawaitable(closing := self._own.close()):
            await closing


def from_file(settings: JudgeSettings, setup: JudgeSetup) -> Judge:
    own, source = load_object(settings.spec, Path())
    # Without its folder, so that it is the same judge from wherever it is named.
    return OwnJudge(own, setup.asked, Path(settings.spec).name, source)


def _writes(own: Any, method: str) -> bool:
    return hasattr(own, method) and getattr(type(own), method, None) is not getattr(Judge, method)
