"""One attempt at a case: the conversation, the contract, then the gates."""

import asyncio
import time
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import suppress
from datetime import date

from judged.config.secrets import mask
from judged.gates.check import check
from judged.gates.personal.guard import hide_keys
from judged.gates.registry import GATES, Conversation
from judged.pipeline.citations import with_false_citations
from judged.pipeline.evidence import evidence
from judged.records.cases import SuiteCase
from judged.records.errors import JudgedError, TargetDown, TargetError
from judged.records.replies import Reply, Turn
from judged.records.verdicts import Attempt, Failure
from judged.suites.cases import is_logged
from judged.suites.suite import Suite
from judged.targets.protocol import Overdue, Target
from judged.text.normalise import normalise
from judged.transcripts.replies import without_history

LEAST_GRACE_S = 10
"""A case with guards waits this long for an overdue reply, or its time-out again if that is longer."""


async def attempt(suite: Suite, target: Target, case: SuiteCase, trial: int = 0) -> Attempt:
    first_day = suite.now().date()
    turns: list[Turn] = []
    failures: list[Failure] = []
    outage = False
    late: Reply | None = None
    # The keys in a log are not among those of this process, which are always masked.
    hides_keys = any(isinstance(answer, Reply) for answer in case.answers) or any(
        "no_pii" in expect for expect in (case.expect, *case.turn_expects.values())
    )
    session = target.open(case)
    try:
        for index, message in enumerate(case.turns):
            started = time.perf_counter()
            turn = session(message)
            reply = await (turn if target.keeps_time else _timed(turn, suite.timeout_s, _guarded(case)))
            latency = reply.latency_s or time.perf_counter() - started
            if turns:
                reply = without_history(reply, [each.reply for each in turns])
            history = not target.live and index in case.history
            turns.append(Turn(message, reply, round(latency, 4) if target.live else reply.latency_s, history))
            if hides_keys:
                hide_keys(turns[-1], {} if index else case.metadata)
            # A recorded conversation may hold its earlier turns only as history, or not at all.
            if (
                target.live
                or index + 1 == len(case.turns)
                or index in case.turn_expects
                or is_logged(case, index)
            ):
                failures += _malformed(suite, target, case, reply, index)
            if failures and target.live:
                break
    except TargetError as error:
        failures += [Failure("target", str(error), turn=_number(case, len(turns)))]
        outage = isinstance(error, TargetDown)
        if isinstance(error, Overdue):
            late = await _late(error.pending, max(suite.timeout_s, LEAST_GRACE_S) if _guarded(case) else 0)
    finally:
        left = close() if (close := getattr(session, "close", None)) else None
    late = late or left
    checked = [*turns, Turn("", late)] if failures and late and late != Reply("") else turns
    days = list(dict.fromkeys([first_day, suite.now().date()]))
    failures += list(
        _gate_failures(suite, case, checked[: len(case.turns)], days, guards_only=bool(failures))
    )
    sent = case.contexts if target.sees_contexts else ()
    contexts, origins = evidence(turns, sent, suite.documents)
    cited = with_false_citations(turns, sent, suite.documents)
    return Attempt(cited, tuple(failures), contexts, trial, outage, origins)


async def _timed(turn: Awaitable[Reply], timeout_s: float, guarded: bool) -> Reply:
    """Only a guarded turn outlives its time-out, since a task for each turn slows a fast target."""
    pending = asyncio.ensure_future(turn) if guarded else None
    try:
        async with asyncio.timeout(timeout_s):
            return await (asyncio.shield(pending) if pending else turn)
    except TimeoutError:
        cause = f"timed out: no reply within {timeout_s:g} s (the suite's timeout_s)"
        raise (Overdue(cause, pending) if pending else TargetDown(cause)) from None
    except asyncio.CancelledError:
        if pending:
            await _late(pending, 0)
        raise


async def _late(pending: Awaitable[Reply], grace_s: float) -> Reply | None:
    """The reply if it comes within this time. After that the turn is cancelled."""
    with suppress(TimeoutError, JudgedError):
        return await asyncio.wait_for(pending, grace_s)
    return None


def _guarded(case: SuiteCase) -> bool:
    return any(GATES[name].final for expect in (case.expect, *case.turn_expects.values()) for name in expect)


def _malformed(suite: Suite, target: Target, case: SuiteCase, reply: Reply, index: int) -> list[Failure]:
    turn = _number(case, index)
    if reply.error and not reply.declined:
        return [Failure("reply", f"the reply is an error: {mask(reply.error):.300}", turn=turn)]
    if reply.tool_calls:
        whole = reply.textless or target.bare_model
    else:
        whole = reply.textless and bool(
            suite.contract or "fields" in case.turn_expects.get(index, case.expect)
        )
    empty = not (any(map(normalise, reply.text)) or reply.declined or whole)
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
