"""A Python function, or a class with `chat(message)`, sync or async."""

import asyncio
import copy
import inspect
import json
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from judged.records.cases import SuiteCase
from judged.records.errors import InputError, TargetDown, TargetError, suggest
from judged.records.replies import Reply, ToolCall
from judged.targets.protocol import Session
from judged.targets.replies import as_data, encodable, read_reply, tool_calls
from judged.targets.threads import LoopWorker, Worker
from judged.targets.user_code import describe, load_module
from judged.text.fingerprint import fingerprint
from judged.text.validation import Strict

_OFFERED = ("contexts", "variables", "history", "trace_path")
"""Passed to a function or constructor that has a parameter of that name."""


class PythonSettings(Strict):
    python: str
    """`file.py:name` or `package.module:name`."""
    args: dict[str, Any] = {}  # noqa: RUF012
    """Keyword arguments for the function or the constructor."""


class PythonTarget:
    concurrency = 1
    keeps_time = False

    def __init__(
        self, code: Any, description: str, source: str, args: dict[str, Any], worker: Worker
    ) -> None:
        self.description = description
        self.fingerprint = fingerprint(description, source, args)
        self.code, self.args = code, args
        self.wanted = _offers_taken(code, description, args)
        self.sees_contexts = "contexts" in self.wanted
        self.idle = [worker]
        self.loop = LoopWorker()
        self._traces = tempfile.TemporaryDirectory(prefix="judged-", ignore_cleanup_errors=True)
        self._numbers = count()

    @classmethod
    def of(cls, code: Callable[..., Any]) -> "PythonTarget":
        try:
            source = inspect.getsource(code)
        except (OSError, TypeError):
            source = ""
        return cls(code, getattr(code, "__qualname__", type(code).__name__), source, {}, Worker())

    @classmethod
    async def load(cls, settings: PythonSettings, folder: Path, timeout_s: float) -> "PythonTarget":
        file, _, name = settings.python.rpartition(":")
        worker = Worker()
        try:
            # An import may load a model, so it gets longer than a short time-out meant for turns.
            async with asyncio.timeout(max(timeout_s, 300)):
                loaded, error = await worker.call(partial(load_module, file, folder))
        except TimeoutError:
            raise InputError(f"importing {file} did not finish in time") from None
        if error:
            raise error
        module, source = loaded
        if not hasattr(module, name):
            names = [key for key, value in vars(module).items() if callable(value)]
            raise InputError(f"{file} has no '{name}': {suggest(name, names)}")
        return cls(getattr(module, name), settings.python, source, settings.args, worker)

    def open(self, case: SuiteCase) -> Session:
        return _Session(self, case, Path(self._traces.name) / f"{next(self._numbers)}.jsonl")

    async def close(self) -> None:
        for worker in self.idle:
            worker.stop()
        self.loop.stop()
        self._traces.cleanup()


class _Session:
    def __init__(self, target: PythonTarget, case: SuiteCase, trace: Path) -> None:
        self._target, self._case, self._trace = target, case, trace
        self._worker = target.idle.pop() if target.idle else Worker()
        self._hung = False
        self._instance: Any = None
        self._history: list[dict[str, str]] = []
        self._traced = 0

    async def __call__(self, message: str) -> Reply:
        target = self._target
        self._hung = True
        raw, error = await self._worker.call(partial(self._send, message))
        self._hung = False
        if inspect.isawaitable(raw):
            loop = target.loop
            try:
                raw, error = await loop.call(raw)
            except asyncio.CancelledError:
                if not await loop.responds():
                    target.loop = LoopWorker()
                raise
        if error:
            raise TargetDown(f"the target raised {encodable(describe(error))}")
        reply = read_reply(raw)
        self._history += [{"role": "user", "content": message}, {"role": "assistant", "content": reply.text}]
        traced = self._new_tool_calls()
        return replace(
            reply, tool_calls=reply.tool_calls + tuple(c for c in traced if c not in reply.tool_calls)
        )

    def close(self) -> None:
        if self._hung:
            self._worker.stop()
        else:
            self._target.idle.append(self._worker)

    def _send(self, message: str) -> Any:
        target, case = self._target, self._case
        offers = {
            "contexts": list(case.contexts),
            "variables": case.metadata | case.variables,
            "history": self._history,
            "trace_path": self._trace,
        }
        # Copies, so that nothing an attempt changes reaches the next one.
        keywords = copy.deepcopy({name: offers[name] for name in target.wanted} | target.args)
        if not inspect.isclass(target.code):
            return target.code(message, **keywords)
        if self._instance is None:
            self._instance = target.code(**keywords)
        return self._instance.chat(message)

    def _new_tool_calls(self) -> tuple[ToolCall, ...]:
        if "trace_path" not in self._target.wanted or not self._trace.exists():
            return ()
        lines = self._trace.read_bytes().splitlines()
        new, self._traced = lines[self._traced :], len(lines)
        try:
            turns = [as_data(json.loads(line)) for line in new if line.strip()]
            return tool_calls(step for turn in turns for step in turn.get("steps") or ())
        except (ValueError, AttributeError, TypeError) as error:
            raise TargetError(f"the trace is not one JSON object with `steps` to a line: {error}") from None


def _offers_taken(code: Any, description: str, args: dict[str, Any]) -> list[str]:
    """Check that the code can be called, and see which of the offered arguments it takes."""
    is_class = inspect.isclass(code)
    if not (callable(getattr(code, "chat", None)) if is_class else callable(code)):
        raise InputError(
            f"the target {description} must be a function of the message or a class with chat(message); "
            "name the class and not an instance, so that every attempt gets a fresh one"
        )
    signature = inspect.signature(code)
    names = list(signature.parameters)[0 if is_class else 1 :]
    wanted = [name for name in _OFFERED if name in names and name not in args]
    try:
        signature.bind(*([] if is_class else ["message"]), **dict.fromkeys(wanted), **args)
    except TypeError as error:
        raise InputError(f"the target {description} cannot be called: {error} (see `args`)") from None
    return wanted
