"""A Python function, or a class with `chat(message)`, sync or async."""

import asyncio
import copy
import inspect
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from judged.config.secrets import notice_environment_keys
from judged.config.validation import Strict
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, TargetDown, TargetError, suggest
from judged.records.replies import Reply, ToolCall
from judged.targets.parameters import offers_taken, wants_text
from judged.targets.protocol import Session
from judged.targets.threads import LoopWorker, Worker
from judged.targets.user_code import WorkingDirectory, describe, load_module, note_imports
from judged.text.fingerprint import fingerprint
from judged.transcripts.replies import encodable, read_reply
from judged.transcripts.trace import Trace

_BUGS = (ArithmeticError, AssertionError, AttributeError, LookupError, NameError, TypeError)
"""Faults of the target's own code, which no outage explains and `--resume` does not try again."""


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
        self.wanted = offers_taken(code, description, args)
        self.traces_to_text = "trace_path" in self.wanted and wants_text(self.wanted["trace_path"])
        self.directory = WorkingDirectory()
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
        worker, directory = Worker(), WorkingDirectory()
        directory.enter()
        try:
            # An import may load a model, so it gets longer than a short time-out meant for turns.
            async with asyncio.timeout(max(timeout_s, 300)):
                loaded, error = await worker.call(partial(load_module, file, folder))
        except TimeoutError:
            raise InputError(f"importing {file} did not finish in time") from None
        finally:
            directory.leave()
        if error:
            raise error
        module, source = loaded
        if not hasattr(module, name):
            names = [key for key, value in vars(module).items() if callable(value)]
            raise InputError(f"{file} has no '{name}': {suggest(name, names)}")
        target = cls(getattr(module, name), settings.python, source, settings.args, worker)
        target.directory = directory
        return target

    def open(self, case: SuiteCase) -> Session:
        return _Session(self, case, Trace(Path(self._traces.name) / f"{next(self._numbers)}.jsonl"))

    async def close(self) -> None:
        for worker in self.idle:
            worker.stop()
        self.loop.stop()
        self._traces.cleanup()
        note_imports()


class _Session:
    def __init__(self, target: PythonTarget, case: SuiteCase, trace: Trace) -> None:
        self._target, self._case, self._trace = target, case, trace
        self._worker = target.idle.pop() if target.idle else Worker()
        self._hung = False
        self._chat: Callable[[str], Any] | None = None
        self._history: list[dict[str, str]] = []
        target.directory.enter()

    async def __call__(self, message: str) -> Reply:
        self._chat = self._chat or await self._call(self._start)
        started = time.perf_counter()
        raw = await self._call(partial(self._chat, message))
        latency_s = time.perf_counter() - started
        reply = read_reply(raw)
        self._history += [{"role": "user", "content": message}, {"role": "assistant", "content": reply.text}]
        traced = tuple(call for call in self._trace.new_calls() if call not in reply.tool_calls)
        return replace(reply, tool_calls=reply.tool_calls + traced, latency_s=latency_s)

    def close(self) -> tuple[ToolCall, ...]:
        self._target.directory.leave()
        if self._hung:
            self._worker.stop()
        else:
            self._target.idle.append(self._worker)
        with suppress(TargetError):  # a crash may have torn the line
            return self._trace.new_calls()
        return ()

    async def _call(self, function: Callable[[], Any]) -> Any:
        self._hung = True
        value, error = await self._worker.call(function)
        self._hung = False
        if inspect.isawaitable(value):
            loop = self._target.loop
            try:
                value, error = await loop.call(value)
            except asyncio.CancelledError:
                if not await loop.responds():
                    self._target.loop = LoopWorker()
                raise
        notice_environment_keys()  # it may have loaded a .env file
        if error:
            kind = TargetError if isinstance(error, _BUGS) else TargetDown
            raise kind(f"the target raised {encodable(describe(error))}")
        return value

    def _start(self) -> Any:
        code = self._target.code
        if inspect.isclass(code):
            session: Any = code(**self._keywords())
            return session.chat
        return lambda message: code(message, **self._keywords())

    def _keywords(self) -> dict[str, Any]:
        target, case, trace = self._target, self._case, self._trace.path
        offers = {
            "contexts": list(case.contexts),
            "variables": case.metadata | case.variables,
            "history": self._history,
            "trace_path": str(trace) if target.traces_to_text else trace,
        }
        # Copies, so that nothing an attempt changes reaches the next one.
        return copy.deepcopy({name: offers[name] for name in target.wanted} | target.args)
