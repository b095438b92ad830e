"""JUnit XML, in which only a structural FAIL is a failure. Scores are properties."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from judged.records.verdicts import CaseResult
from judged.text.wording import cut

# XML 1.0 cannot hold most control characters, not even as references. ElementTree lets them through.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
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
    root = Element("testsuites", name="judged")
    root.extend(map(_suite, groups))
    for name in ("tests", "failures", "errors", "skipped"):
        root.set(name, str(sum(int(suite.attrib[name]) for suite in root)))
    root.set("time", f"{sum(float(suite.attrib['time']) for suite in root):.3f}")
    root.text = "\n"
    # ElementTree is slow for each element, and most are properties that recur. So each is written once, and
    # put into its empty parent, whose tag no text can imitate since its `<` is escaped.
    named = (each for g in groups for each in (g.properties, *(entry.properties for entry in g.entries)))
    xml = re.sub("<properties />", lambda _: _properties(next(named)), tostring(root, encoding="unicode"))
    xml = _FORBIDDEN.sub(lambda match: ascii(match[0])[1:-1], xml)
    # A reader would turn a bare carriage return into a line feed.
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + xml.replace("\r", "&#13;") + "\n"


def _suite(group: Group) -> Element:
    suite = Element("testsuite", name=group.name)
    SubElement(suite, "properties")
    failures, skipped, seconds = 0, 0, 0.0
    for entry in group.entries:
        result = entry.result
        took = sum([turn.latency_s or 0 for each in result.attempts for turn in each.turns]) if result else 0
        seconds += took
        case = SubElement(suite, "testcase", classname=group.name, name=entry.id, time=f"{took:.3f}")
        case.tail = "\n"
        SubElement(case, "properties")
        if entry.skipped or not result:
            skipped += 1
            SubElement(case, "skipped", message=entry.skipped)
        elif result.verdict != "PASS":
            failures += not result.passed
            case.append(_outcome(result))
    totals = {"tests": len(group.entries), "failures": failures, "errors": 0, "skipped": skipped}
    suite.attrib |= {name: str(total) for name, total in totals.items()}
    suite.attrib |= {"time": f"{seconds:.3f}", "timestamp": group.started.isoformat(timespec="seconds")}
    return suite


def _properties(named: Mapping[str, str]) -> str:
    return f"<properties>{''.join(map(_property, named.items()))}</properties>"


@lru_cache(maxsize=16384)
def _property(named: tuple[str, str]) -> str:
    return tostring(Element("property", name=named[0], value=named[1]), encoding="unicode")


def _outcome(result: CaseResult) -> Element:
    failures = [f"{failure.gate}: {cut(failure.message, _EXCERPT)}" for failure in result.failures]
    if result.verdict == "FLAKY":
        how = "passed only on the retry" if result.retried else "not every trial passed"
        outcome, lines = Element("system-out"), [f"FLAKY: {how}", *failures]
    else:
        outcome = Element("failure", type=result.failures[0].gate, message="; ".join(failures))
        question, answer = cut(result.case.question, _EXCERPT), cut(result.answer, _EXCERPT)
        lines = [*failures, f"Question: {question}", f"Answer: {answer}"]
    outcome.text = "\n".join(lines)
    return outcome
