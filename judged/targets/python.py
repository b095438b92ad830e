"""A Python function, or a class with `chat(message)`, sync or async."""

import asyncio
import copy
import inspect
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from judged.config.secrets import notice_environment_keys
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, TargetDown, TargetError
from judged.records.replies import Reply
from judged.targets.parameters import offers_taken, wants_text
from judged.targets.protocol import Session, Target, TargetSettings, TargetSetup
from judged.text.fingerprint import fingerprint
from judged.transcripts.data import encodable
from judged.transcripts.replies import read_reply, with_events
from judged.transcripts.trace import Trace
from judged.user_code.modules import WorkingDirectory, describe, load_object, note_imports, source_of
from judged.user_code.threads import LoopWorker, Worker

_BUGS = (ArithmeticError, AssertionError, AttributeError, LookupError, NameError, TypeError)
"""Faults of the target's own code, which no outage explains and `--resume` does not try again."""


class PythonSettings(TargetSettings):
    python: str
    """`file.py:name` or `package.module:name`."""
    args: dict[str, Any] = {}  # noqa: RUF012
    """Keyword arguments for the function or the constructor."""

    async def make(self, setup: TargetSetup) -> Target:
        worker, directory = Worker(), WorkingDirectory()
        directory.enter()
        try:
            # An import may load a model, so it gets longer than a short time-out meant for turns.
            async with asyncio.timeout(max(setup.timeout_s, 300)):
                loaded, error = await worker.call(partial(load_object, self.python, setup.folder))
        except TimeoutError:
            raise InputError(f"importing {self.python} did not finish in time") from None
        finally:
            directory.leave()
        if error:
            raise error
        code, source = loaded
        target = PythonTarget(code, self.python, source, self.args, worker)
        target.directory = directory
        return target


class GivenCode(TargetSettings):
    """A function or class that the caller brings in place of the suite's target."""

    code: Any

    async def make(self, setup: TargetSetup) -> Target:
        name = getattr(self.code, "__qualname__", type(self.code).__name__)
        return PythonTarget(self.code, name, source_of(self.code), {}, Worker())


class PythonTarget(Target):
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

    def open(self, case: SuiteCase) -> Session:
        return _Session(self, case, Trace(Path(self._traces.name) / f"{next(self._numbers)}.jsonl"))

    async def close(self) -> None:
        for worker in self.idle:
            worker.close()
        self.loop.close()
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
        return with_events(replace(reply, latency_s=latency_s), self._trace.new_events())

    def close(self) -> Reply:
        self._target.directory.leave()
        if self._hung:
            self._worker.close()
        else:
            self._target.idle.append(self._worker)
        return with_events(Reply(""), self._trace.new_events())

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
