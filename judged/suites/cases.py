"""From the blocks or rows that a user wrote to checked cases."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import ValidationError

from judged.config.validation import MAX_PROBLEMS, Place, as_list, as_text, faults_of, problems
from judged.gates.check import faults_in
from judged.gates.contract import STATUSES
from judged.gates.registry import GATES
from judged.records.cases import SuiteCase
from judged.records.errors import suggest
from judged.records.replies import Reply
from judged.suites.gate_columns import guard_faults
from judged.suites.schema import CaseBlock, SuiteFile

_CUMULATIVE = ("never_contains", "answer_not_contains", "tools_not_called")
"""A case's list adds to the default one, so that naming one secret does not stop guarding another."""
_OF_EVERY_TURN = {"answer_not_contains", "max_latency_s"}
"""They look at their own turn alone. A log may end anywhere, so as defaults they hold for all its turns."""


def build_cases(
    blocks: Sequence[Any], suite: SuiteFile, place: Place, suite_place: Place
) -> tuple[SuiteCase, ...]:
    """`place` takes a block's index and the keys within it."""
    faults = list(_expect_faults(suite.defaults.expect, suite, partial(suite_place, "defaults", "expect")))
    cases: list[SuiteCase] = []
    firsts: dict[str, tuple[int, SuiteCase]] = {}
    for index, raw in enumerate(blocks):
        if len(faults) > MAX_PROBLEMS:
            break
        here = partial(place, index)
        try:
            block = CaseBlock.model_validate(raw)
        except ValidationError as error:
            stray = [key for key in raw if key in GATES] if isinstance(raw, dict) else []
            misplaced = [f"{here(key)}: the gate '{key}' belongs under 'expect'" for key in stray]
            faults += misplaced or faults_of(error, CaseBlock, here)
            continue
        faults += _block_faults(block, suite, here)
        case = _case(block, index, suite)
        first, earlier = firsts.setdefault(case.id, (index, case))
        if first != index and (case.numbered or earlier.numbered):
            missing, named = (index, first) if case.numbered else (first, index)
            faults.append(
                f"{place(missing)}: the id is missing, and the case's number, {case.id}, is the id at "
                f"{place(named)}: give it an id"
            )
        elif first != index:
            faults.append(f"{here('id')}: the id '{case.id}' is already used at {place(first)}")
        cases.append(case)
    if faults:
        raise problems(faults)
    return tuple(cases)


def _block_faults(block: CaseBlock, suite: SuiteFile, place: Place) -> Iterator[str]:
    if block.id and block.name:
        yield f"{place('name')}: 'name' is another word for 'id': keep one of them"
    if block.question is not None and block.turns:
        yield f"{place('turns')}: give either 'question' or 'turns', not both"
    if block.expect:
        own = {
            name: value
            for name, value in block.expect.items()
            if value is not None or name not in suite.defaults.expect
        }
        yield from _expect_faults(own, suite, partial(place, "expect"))
    for number, turn in enumerate(block.turns):
        yield from _expect_faults(turn.expect, suite, partial(place, "turns", number, "expect"))
    for name in block.turns[-1].expect.keys() & block.expect.keys() if block.turns else ():
        yield f"{place('expect', name)}: '{name}' is also given for the last turn: keep one of them"


def _expect_faults(expect: dict[str, Any], suite: SuiteFile, place: Place) -> Iterator[str]:
    for keys, message in faults_in(expect):
        yield f"{place(*keys)}: {message}"
    for name, message in guard_faults(expect):
        yield f"{place(name)}: '{name}': {message}"
    statuses = STATUSES if suite.contract == "grounded" else ()
    for name, allowed in (
        ("status", statuses),
        ("category", suite.categories),
        ("category_in", suite.categories),
    ):
        for value in as_list(expect.get(name) or []) if allowed else ():
            if str(value) not in allowed:
                yield f"{place(name)}: no reply may have the {name} '{value}': {suggest(str(value), allowed)}"


def _case(block: CaseBlock, index: int, suite: SuiteFile) -> SuiteCase:
    defaults, turns = suite.defaults, block.turns
    *earlier, last = [turn.answer for turn in turns] or [None]
    answers = [*earlier, last if block.answer is None else block.answer]
    case = SuiteCase(
        id=block.id or block.name or str(index + 1),
        numbered=not (block.id or block.name),
        turns=tuple(turn.message for turn in turns) or (block.question or "",),
        expect=_merged(defaults.expect, block.expect | (turns[-1].expect if turns else {})),
        turn_expects={number: _typed(turn.expect) for number, turn in enumerate(turns[:-1]) if turn.expect},
        references=tuple(text for text in block.reference if text.strip()),
        answerable=block.answerable,
        group=block.group,
        tags=tuple(dict.fromkeys(defaults.tags + block.tags)),
        regression=block.regression or "regression" in block.tags,
        metadata=block.metadata | {"description": block.description} if block.description else block.metadata,
        contexts=tuple(block.contexts or defaults.contexts),
        variables=defaults.variables | block.variables,
        answers=tuple(map(_recorded, answers)),
        steps=tuple(block.steps),
        history=tuple(number for number, turn in enumerate(turns[:-1]) if turn.history),
    )
    if earlier and (names := defaults.expect.keys() & case.expect.keys() & _OF_EVERY_TURN):
        limits = {name: case.expect[name] for name in sorted(names)}
        logged = {number: limits for number in range(len(earlier)) if is_logged(case, number)}
        return replace(case, turn_expects=logged | case.turn_expects)
    return case


def is_logged(case: SuiteCase, turn: int) -> bool:
    """Whether the turn is a whole one from a log or a trace, and no mere lead-up to the last."""
    return isinstance(case.answers[turn], Reply) and turn not in case.history


def _recorded(answer: Any) -> Any:
    return str(answer).lower() if isinstance(answer, bool) else as_text(answer)


def _merged(defaults: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """The case's gates over the defaults; null switches a default off."""
    if not defaults and not own:
        return {}
    merged = defaults | own
    for name in defaults.keys() & own.keys():
        if own[name] is None:
            del merged[name]
        elif name in _CUMULATIVE:
            merged[name] = as_list(defaults[name]) + as_list(own[name])
        elif isinstance(defaults[name], dict) and isinstance(own[name], dict):
            merged[name] = defaults[name] | own[name]
    return _typed(merged)


def _typed(expect: dict[str, Any]) -> dict[str, Any]:
    """A table's "true" and "2" as the values that they mean, so that a case reads the same anywhere."""
    for name, value in expect.items():
        if isinstance(value, str) and name in GATES:
            with suppress(ValidationError):
                meant = GATES[name].expected.validate_python(value)
                expect[name] = meant if isinstance(meant, int | float) else value
    return expect
