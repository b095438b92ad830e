"""A run's failed and riskiest cases as a suite, so that what went wrong once is tested from now on."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic_core import to_jsonable_python

from judged.authoring.regression_gates import Expect, derived_gates
from judged.authoring.run_suite import suite_file_of
from judged.authoring.suite_text import Noted, beside, check_new, write_suite
from judged.gates.registry import GATES
from judged.records.errors import InputError
from judged.records.replies import Reply
from judged.records.runs import Run
from judged.records.scores import Claim
from judged.records.verdicts import CaseResult
from judged.summary.blocks import gravity
from judged.summary.case_scores import case_scores
from judged.text.wording import count, listing
from judged.transcripts.replies import read_reply

_LOW = 0.5
_CLAIMS = 3
_NOT_ON_FIELDS = ("answer_", "tool")
_ABOUT = (
    "Each case holds the reply that went wrong, so a case whose gates catch its fault fails as it stands.",
    "Review the gates. Then give this suite your `target`, or move the cases into your own: a target's "
    "replies take the place of the recorded ones.",
)


@dataclass(frozen=True)
class Regression:
    id: str
    reason: Literal["failed", "flaky", "risky"]
    faults: tuple[str, ...]
    """What went wrong, in words."""
    added: Expect
    """The gates that were worked out from the fault, in whichever turn."""
    gated: bool
    """Whether a gate, its own or an added one, stops the reply that went wrong."""
    fields: dict[str, Any]
    """The case as it is written."""


@dataclass(frozen=True)
class Regressions:
    path: Path | None
    """None if the run has nothing to make a case of."""
    cases: tuple[Regression, ...]
    notes: tuple[str, ...]


def draft_regressions(run: Run, path: Path, most: int) -> Regressions:
    check_new(path)
    failed = sorted((each for each in run.results if each.verdict != "PASS"), key=_urgency)
    outages = [each for each in failed if all(attempt.outage or attempt.passed for attempt in each.attempts)]
    lost = {each.case.id for each in outages}
    doubts = _doubts(run)
    chosen = [each for each in failed if each.case.id not in lost]
    passed = {each.case.id: each for each in run.results if each.verdict == "PASS"}
    chosen += [passed[id] for id in doubts if id in passed]
    settings = _settings(run, path)
    cases = [_regression(each, doubts.get(each.case.id, _Doubt()), run, settings) for each in chosen[:most]]
    notes = [f"Left out: {count(len(outages))} in which the target was only down."] if outages else []
    if len(chosen) > most:
        notes.append(f"Left out: {count(len(chosen) - most)} beyond --cases {most}, the least grave.")
    if not run.info.judges:
        notes.append("The run has no judge, so no case is known to be risky: `judged rejudge` it first.")
    if cases:
        about = (f"Regression cases from the run {run.info.id}. No person has read them yet.", *_ABOUT)
        write_suite(
            path, [Noted({"name": f"{run.info.suite}-regressions", **settings}, about)], map(_noted, cases)
        )
    return Regressions(path if cases else None, tuple(cases), tuple(notes))


def _urgency(result: CaseResult) -> tuple[bool, ...]:
    return result.passed, *gravity(result)


@dataclass(frozen=True)
class _Doubt:
    risk: float = 0
    claims: tuple[Claim, ...] = ()
    remarks: tuple[str, ...] = ()


def _doubts(run: Run) -> dict[str, _Doubt]:
    """By case, the riskiest first: a claim failed, a score is low, or it declined though it has an answer."""
    found: dict[str, _Doubt] = {}
    answerable = {
        each.case.id for each in run.results if each.case.references and not each.case.expects_refusal
    }
    for judge, metric in ((each.name, name) for each in run.info.judges for name in each.metrics):
        for id, score in case_scores(run, judge, metric).items():
            claims = tuple(claim for claim in score.claims if claim.failed)
            if claims:
                risk, remarks = 1 + (score.risk or 1 - (score.value or 0)), []
            elif score.value is not None and score.value < _LOW:
                risk, remarks = (
                    1 - score.value,
                    [f"{metric} is {score.value:.2f}, by {judge}. {score.reason}"],
                )
            elif score.cause == "declined" and id in answerable:
                risk, remarks = _LOW, ["It declined, though the case has a reference."]
            else:
                continue
            had = found.get(id, _Doubt())
            once = {(claim.turn, claim.text): claim for claim in (*claims, *had.claims)}
            found[id] = _Doubt(
                max(risk, had.risk), (*once.values(),), (*dict.fromkeys([*had.remarks, *remarks]),)
            )
    return dict(sorted(found.items(), key=lambda each: -each[1].risk))


def _settings(run: Run, path: Path) -> dict[str, Any]:
    """What the gates need of the run's suite, if that is still there."""
    with suppress(InputError):
        file, folder = suite_file_of(run.info)
        schema = file.contract and file.contract != "grounded" and beside(path, folder / file.contract)
        settings = {
            "contract": schema or file.contract,
            "categories": file.categories,
            "documents": file.documents and beside(path, folder / file.documents),
            "allow_passages": file.allow_passages,
            "timezone": file.timezone,
            "gates": [beside(path, folder / each) if each.endswith(".py") else each for each in file.gates],
        }
        return {name: value for name, value in settings.items() if value}
    return {}


def _regression(result: CaseResult, doubt: _Doubt, run: Run, settings: dict[str, Any]) -> Regression:
    case, last = result.case, len(result.case.turns)
    failing = next((each for each in result.attempts if not (each.passed or each.outage)), result.attempt)
    attempt = failing if result.verdict == "FLAKY" else result.attempt
    claims = sorted(doubt.claims, key=lambda claim: -(claim.risk or 0))[:_CLAIMS]
    faults = [f"{each.gate}: {each.message}" for each in attempt.failures]
    faults += [f"{claim.verdict}: {claim.text}" for claim in claims] + [
        each.strip() for each in doubt.remarks
    ]
    added: Expect = {}
    turns: list[dict[str, Any]] = []
    for number, message in enumerate(case.turns, 1):
        own = case.expect if number == last else case.turn_expects.get(number - 1, {})
        expect = {name: value for name, value in own.items() if _loads(name, settings)}
        faults += (
            [f"Left out, as its suite is gone: {listing(lost)}"] if (lost := [*own.keys() - expect]) else []
        )
        if result.passed:
            new = derived_gates(result, number, expect, [c for c in claims if (c.turn or last) == number])
            expect, added = expect | new, added | new
        turn = attempt.turns[number - 1] if number <= len(attempt.turns) else None
        whole = bool(run.info.contract) or not all(name.startswith(_NOT_ON_FIELDS) for name in expect)
        said = {
            "answer": _recorded(turn.reply, whole) if turn else "",
            "history": bool(turn and turn.history),
        }
        turns.append({"message": message, **said, "expect": expect})
    *earlier, final = turns
    lead_up = [{key: value for key, value in each.items() if value or key == "message"} for each in earlier]
    given = zip(attempt.contexts, attempt.all_origins, strict=True)
    fields = {
        "id": f"{run.info.suite}-{case.id}" if case.numbered else case.id,
        "regression": True,
        "tags": list(case.tags),
        "group": case.group,
        "turns" if earlier else "question": [*lead_up, final["message"]] if earlier else final["message"],
        "contexts": [text for text, origin in given if origin.kind != "tool" and text not in case.turns],
        "reference": list(case.references),
        "answerable": case.answerable,
        "answer": final["answer"],
        "expect": final["expect"],
    }
    kept = {name: value for name, value in fields.items() if name == "answer" or value or value is False}
    reason: Any = {"FAIL": "failed", "FLAKY": "flaky", "PASS": "risky"}[result.verdict]
    gated = bool(added or attempt.failures)
    return Regression(kept["id"], reason, tuple(faults), added, gated, to_jsonable_python(kept, fallback=str))


def _loads(gate: str, settings: dict[str, Any]) -> bool:
    if gate == "citations_valid":
        return "documents" in settings
    return "gates" in settings or (gate in GATES and GATES[gate].built_in)


def _recorded(reply: Reply, whole: bool) -> Any:
    """Without a vendor's wrapping, unless a gate may look at the reply's fields."""
    steps = [
        {"type": "tool_call", "name": call.name, "arguments": call.arguments, "result": call.result}
        for call in reply.tool_calls
    ]
    if whole and reply.data is not None and not (steps and not read_reply(reply.data).tool_calls):
        return reply.data
    data = reply.data if whole and isinstance(reply.data, dict) else {"answer": reply.text}
    return data | {"steps": steps} if steps else reply.text


def _noted(case: Regression) -> Noted:
    return Noted(case.fields, tuple(_comments(case)))


def _comments(case: Regression) -> Iterator[str]:
    yield from (
        f"{case.reason.capitalize()}. {fault}" if not at else fault for at, fault in enumerate(case.faults)
    )
    if case.added:
        yield f"Added from the judge's finding, which may be wrong: {listing(list(case.added))}."
    elif not case.gated:
        yield "No gate could be worked out: add one that a right answer passes and this one fails."
