"""One attempt at a case: the conversation, the contract, then the gates."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from datetime import date

from judged.gates.check import check
from judged.gates.registry import GATES, Conversation
from judged.pipeline.citations import with_false_citations
from judged.pipeline.evidence import evidence
from judged.records.cases import SuiteCase
from judged.records.errors import TargetDown, TargetError
from judged.records.replies import Reply, Turn
from judged.records.verdicts import Attempt, Failure
from judged.suites.suite import Suite
from judged.targets.protocol import Session, Target


async def attempt(suite: Suite, target: Target, case: SuiteCase, trial: int = 0) -> Attempt:
    first_day = suite.now().date()
    turns: list[Turn] = []
    failures: list[Failure] = []
    outage = False
    session = target.open(case)
    try:
        for index, message in enumerate(case.turns):
            started = time.perf_counter()
            reply = await (
                session(message) if target.keeps_time else _timed(session, message, suite.timeout_s)
            )
            latency = reply.latency_s or time.perf_counter() - started
            turns.append(Turn(message, reply, round(latency, 4) if target.live else None))
            # A recorded conversation may hold its earlier turns only as history, or not at all.
            if not target.live and index + 1 < len(case.turns) and index not in case.turn_expects:
                continue
            if failures := _malformed(suite, target, reply, _number(case, index)):
                break
    except TargetError as error:
        failures = [Failure("target", str(error), turn=_number(case, len(turns)))]
        outage = isinstance(error, TargetDown)
    finally:
        unanswered = close() if (close := getattr(session, "close", None)) else ()
    checked = [*turns, Turn("", Reply("", None, unanswered))] if failures and unanswered else turns
    days = list(dict.fromkeys([first_day, suite.now().date()]))
    failures += list(
        _gate_failures(suite, case, checked[: len(case.turns)], days, guards_only=bool(failures))
    )
    sent = case.contexts if target.sees_contexts else ()
    contexts = evidence(turns, sent, suite.documents)
    return Attempt(
        with_false_citations(turns, sent, suite.documents), tuple(failures), contexts, trial, outage
    )


async def _timed(session: Session, message: str, timeout_s: float) -> Reply:
    try:
        async with asyncio.timeout(timeout_s):
            return await session(message)
    except TimeoutError:
        raise TargetDown(f"timed out: no reply within {timeout_s:g} s (the suite's timeout_s)") from None


def _malformed(suite: Suite, target: Target, reply: Reply, turn: int | None) -> list[Failure]:
    empty = not (reply.text.strip() or reply.declined or (reply.tool_calls and target.bare_model))
    faults = suite.contract(reply) if suite.contract and (reply.data is not None or not empty) else []
    if faults:
        return [Failure("contract", "; ".join(faults), turn=turn)]
    return [Failure("reply", "the answer is empty", turn=turn)] if empty else []


def _gate_failures(
    suite: Suite, case: SuiteCase, turns: Sequence[Turn], days: Sequence[date], guards_only: bool
) -> Iterator[Failure]:
    """After a crash or a malformed reply only the guards are checked: a leak counts whatever came with it."""
    last = len(case.turns) - 1
    for index, expect in [*case.turn_expects.items(), (last, case.expect)] if turns else []:
        if guards_only:
            # `answer_not_contains` is about its own turn's answer, which may never have come.
            expect = {
                name: value
                for name, value in expect.items()
                if GATES[name].final and (index < len(turns) or name != "answer_not_contains")
            }
        if expect:
            conversation = Conversation(tuple(turns[: index + 1]), suite.documents)
            yield from check(expect, conversation, days, _number(case, index))


def _number(case: SuiteCase, index: int) -> int | None:
    return index + 1 if len(case.turns) > 1 else None
