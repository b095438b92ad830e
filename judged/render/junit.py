"""JUnit XML, in which only a structural FAIL is a failure. Scores are properties."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from judged.records.verdicts import CaseResult

# XML 1.0 cannot hold most control characters, not even as references, and folds white space in an attribute.
_SPECIAL = re.compile('[&<>"\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {c: f"&#{ord(c)};" for c in "\t\n\r"}
_EXCERPT = 2000


class Entry(NamedTuple):
    id: str
    properties: Mapping[str, str]
    result: CaseResult | None
    skipped: str = ""
    """Why the case counts as neither passed nor failed."""


class Group(NamedTuple):
    name: str
    started: datetime
    properties: Mapping[str, str]
    entries: Sequence[Entry]


def junit(groups: Sequence[Group]) -> str:
    totals = _totals([entry for group in groups for entry in group.entries])
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<testsuites name="judged" {totals}>']
    for group in groups:
        lines += _group(group, totals if len(groups) == 1 else _totals(group.entries))
    return "\n".join([*lines, "</testsuites>\n"])


def _group(group: Group, totals: str) -> Iterator[str]:
    name = _escape(group.name)
    yield f'<testsuite name="{name}" {totals} timestamp="{group.started.isoformat(timespec="seconds")}">'
    yield _properties(group.properties)
    for entry in group.entries:
        yield (
            f'<testcase classname="{name}" name="{_escape(entry.id)}" time="{_seconds(entry.result):.3f}">'
            f"{_properties(entry.properties)}{_outcome(entry)}</testcase>"
        )
    yield "</testsuite>"


def _totals(entries: Sequence[Entry]) -> str:
    skipped = sum([bool(entry.skipped) for entry in entries])
    failures = sum([not entry.result.passed for entry in entries if entry.result and not entry.skipped])
    seconds = sum([_seconds(entry.result) for entry in entries])
    return f'tests="{len(entries)}" failures="{failures}" errors="0" skipped="{skipped}" time="{seconds:.3f}"'


def _properties(properties: Mapping[str, str]) -> str:
    return f"<properties>{''.join(map(_property, properties.items()))}</properties>"


@lru_cache(maxsize=4096)
def _property(named: tuple[str, str]) -> str:
    return '<property name="{}" value="{}"/>'.format(*map(_escape, named))


def _seconds(result: CaseResult | None) -> float:
    return sum([turn.latency_s or 0 for each in result.attempts for turn in each.turns]) if result else 0


def _outcome(entry: Entry) -> str:
    result = entry.result
    if entry.skipped or not result:
        return f'<skipped message="{_escape(entry.skipped)}"/>'
    if result.verdict == "PASS":
        return ""
    failures = [f"{failure.gate}: {failure.message[:_EXCERPT]}" for failure in result.failures]
    if result.verdict == "FLAKY":
        return f"<system-out>{_lines('FLAKY: passed only on the retry', *failures)}</system-out>"
    said = f"Question: {result.case.question[:_EXCERPT]}", f"Answer: {result.answer[:_EXCERPT]}"
    return (
        f'<failure type="{_escape(result.failures[0].gate)}" message="{_escape("; ".join(failures))}">'
        f"{_lines(*failures, *said)}</failure>"
    )


def _lines(*lines: str) -> str:
    return "\n".join(map(_escape, lines))


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0]) or ascii(match[0])[1:-1], text)
