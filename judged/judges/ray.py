"""A judge spread over a Ray cluster. The run folder stays on the machine that started the run."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any
from urllib.parse import urlsplit

from judged.judges.protocol import Judge
from judged.records.errors import Halt, InputError, JudgedError
from judged.records.scores import JudgeIdentity, Judgement, Sample

WORKER_CPUS = 4
"""The most CPUs for one worker, whose threads share one copy of the models."""
PATIENCE_S = 120
"""How long judging waits while no worker is running."""
TRIES = 3
_INSTALL = "pip install 'ray>=2.40,<2.62'"

MakeJudge = Callable[[int], Judge]
"""Takes a number of threads. It is pickled and called once in each worker."""


class _Actor:
    """What runs in a worker's process."""

    async def start(self, make: MakeJudge, threads: int) -> JudgeIdentity:
        self._judge = make(threads)
        return self._judge.identity

    async def judge(self, samples: Sequence[Sample], repeat: int) -> Sequence[Judgement]:
        return await self._judge.judge(samples, repeat)


@dataclass(frozen=True, eq=False)
class _Worker:
    actor: Any
    cpus: int


class RayJudge(Judge):
    timeout_s = None

    def __init__(self, make: MakeJudge, address: str) -> None:
        model = make(WORKER_CPUS)
        self.identity = model.identity
        self.batch_size = model.batch_size
        self._deadline_s, self._calls_each = model.timeout_s, model.concurrency
        self._make = make
        if address == "auto" and os.environ.get("RAY_ADDRESS") == "local":
            address = "local"  # Ray would start a new instance, which needs the same precautions.
        self._ray = _import_ray(address)
        # A notebook may have joined a cluster already, and then goes on using it.
        self._joined = not self._ray.is_initialized()
        if self._joined:
            _connect(self._ray, address)
        self._shares = [
            min(WORKER_CPUS, cpus - taken)
            for cpus in (int(node["Resources"].get("CPU", 0)) for node in self._ray.nodes() if node["Alive"])
            for taken in range(0, cpus, WORKER_CPUS)
        ] or [1]  # an autoscaling cluster may have no CPUs until some are asked for
        self.concurrency = len(self._shares) * self._calls_each
        self._hired: dict[_Worker, asyncio.Task[None]] = {}
        self._running: set[_Worker] = set()
        self._idle: asyncio.Queue[_Worker] = asyncio.Queue()
        """A worker is in it once for each further call that it can take."""
        self._refusal = ""

    async def judge(self, samples: Sequence[Sample], repeat: int) -> Sequence[Judgement]:
        while self._shares:
            self._hire(self._shares.pop())
        errors = self._ray.exceptions
        notes: tuple[str, ...] = ()
        for _ in range(TRIES):
            worker = await self._next_idle()
            try:
                judgements = await asyncio.wait_for(
                    worker.actor.judge.remote(samples, repeat), self._deadline_s
                )
            except errors.RayTaskError as error:
                self._idle.put_nowait(worker)
                raise error.cause from None
            except (errors.RayError, TimeoutError):
                if worker in self._running:
                    self._dismiss(worker)
                    self._hire(worker.cpus)
                notes = ("a Ray worker died or hung, and another one judged its answers",)
            else:
                self._idle.put_nowait(worker)
                return [replace(judgement, notes=judgement.notes + notes) for judgement in judgements]
        raise JudgedError(f"{TRIES} Ray workers died or hung on this batch: see Ray's logs, then --resume")

    def _hire(self, cpus: int, tries: int = TRIES) -> None:
        actor = self._ray.remote(_Actor).options(num_cpus=cpus, scheduling_strategy="SPREAD").remote()
        worker = _Worker(actor, cpus)
        self._hired[worker] = asyncio.create_task(self._enlist(worker, tries))

    async def _enlist(self, worker: _Worker, tries: int) -> None:
        """A worker gets batches only once it runs, so none waits for CPUs that another job holds."""
        try:
            identity = await worker.actor.start.remote(self._make, worker.cpus)
        except self._ray.exceptions.RayError as error:
            self._refusal = str(error).strip().splitlines()[-1]
            if tries > 1:
                self._hire(worker.cpus, tries - 1)
        else:
            if identity == self.identity:
                self._running.add(worker)
                for _ in range(self._calls_each):
                    self._idle.put_nowait(worker)
                return
            self._refusal = "its judge is not the same as this machine's"
        self._dismiss(worker)

    def _dismiss(self, worker: _Worker) -> None:
        self._ray.kill(worker.actor)
        self._running.discard(worker)
        del self._hired[worker]

    async def _next_idle(self) -> _Worker:
        waited = 0
        while self._hired and waited < PATIENCE_S:
            try:
                async with asyncio.timeout(1):
                    if (worker := await self._idle.get()) in self._running:
                        return worker
            except TimeoutError:
                waited = 0 if self._running else waited + 1
        if self._hired:
            raise Halt(f"the Ray cluster had no free CPUs for {PATIENCE_S} s: free some, then --resume")
        raise Halt(
            f"no Ray worker could start ({self._refusal}): "
            "install the same version of judged on every node, then --resume"
        )

    async def close(self) -> None:
        for worker, enlisting in list(self._hired.items()):
            enlisting.cancel()
            self._dismiss(worker)
        if self._joined:
            self._ray.shutdown()


def _import_ray(address: str) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Under `uv run`, Ray would otherwise upload the whole working folder to the cluster.
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
    if address == "local":
        # Despite its name, this keeps Ray on the loopback interface on Linux too.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    try:
        import ray
    except ImportError as error:
        raise InputError(f"--ray needs the extra 'ray': {_INSTALL}") from error
    return ray


def _connect(ray: Any, address: str) -> None:
    try:
        if address not in ("auto", "local"):
            head = urlsplit(address if "://" in address else f"//{address}")
            if not (head.hostname and head.port):
                raise ValueError("give HOST:PORT, ray://HOST:PORT, auto or local")
            # Ray itself keeps trying a dead address for many minutes.
            socket.create_connection((head.hostname, head.port), timeout=10).close()
        with _without_api_server(ray) if address == "local" else nullcontext():
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise InputError(f"--ray {address}: the cluster cannot be reached: {error}") from error


def _without_api_server(ray: Any) -> AbstractContextManager[object]:
    """A new instance's API server asks cloud metadata addresses where it runs, and no setting stops it."""
    from unittest.mock import patch

    method = "ray._private.node.Node.start_api_server"
    try:
        resolve_name(method)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"--ray local: Ray {ray.__version__} has no {method}, so it cannot be kept from contacting other "
            f"hosts and was not started: {_INSTALL}, or give the address of a running cluster"
        ) from error
    return patch(method)
