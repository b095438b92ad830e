"""JUnit XML, in which only a structural FAIL is a failure. Scores are properties."""

import re
from collections.abc import Iterable, Iterator, Mapping

from judged.analysis.case_scores import CaseScore
from judged.analysis.comparison_records import Candidate, CasePair, Comparison
from judged.analysis.summary import Summary
from judged.records.runs import RunInfo
from judged.records.verdicts import CaseResult
from judged.render import comparison_figures, figures
from judged.render.page_cases import metric_labels

# XML 1.0 cannot hold most control characters, not even as references, and folds white space in an attribute.
_SPECIAL = re.compile('[&<>"\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]')
_ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\n": "&#10;",
    "\r": "&#13;",
    "\t": "&#9;",
}
_EXCERPT = 2000


def run_junit(summary: Summary) -> str:
    info = summary.run.info
    metrics = summary.metrics + summary.computed
    labels = metric_labels(summary)
    facts = {
        "run": info.id,
        "gates": summary.headline,
        **({"judging": "judging incomplete"} if summary.judging_incomplete else {}),
        **{
            label: f"{figures.score(metric.mean)}; {figures.counts(metric)}"
            for label, metric in zip(labels, metrics, strict=True)
        },
    }
    scores = [(_escape(label), metric.scores) for label, metric in zip(labels, metrics, strict=True)]
    suite = _escape(info.suite)
    cases = [
        _case(
            suite,
            result.case.id,
            _property("verdict", result.verdict)
            + "".join([_property(label, _score(by_case[result.case.id])) for label, by_case in scores]),
            _outcome(result),
            _seconds(result),
        )
        for result in summary.run.results
    ]
    cases += [_case(suite, id, "", _skipped("left without a verdict"), 0) for id in summary.pending]
    name = info.suite if info.title == info.suite else f"{info.suite} ({info.title})"
    counts = len(cases), summary.failed, len(summary.pending)
    return _document(_suite(name, info, facts, cases, counts), counts)


def comparison_junit(comparison: Comparison) -> str:
    """A suite for each candidate. As in the exit code, the failures are the cases that broke."""
    counts = [(len(c.pairs), len(c.gates.broke), len(c.gates.still_failing)) for c in comparison.candidates]
    suites = (
        part
        for candidate, count in zip(comparison.candidates, counts, strict=True)
        for part in _candidate(comparison.baseline.name, candidate, count)
    )
    tests, failures, skipped = map(sum, zip(*counts, strict=True))
    return _document(suites, (tests, failures, skipped))


def _candidate(baseline: str, candidate: Candidate, counts: tuple[int, int, int]) -> Iterator[str]:
    facts = {"advice": candidate.advice, "reason": candidate.reason, "gates": candidate.gates.outcome}
    for metric in candidate.differences:
        facts[metric.name] = f"{metric.outcome} {comparison_figures.difference(metric)}"
    name = f"{candidate.side.name} against {baseline}"
    suite = _escape(name)
    labels = {metric.name: _escape(f"{metric.name}.delta") for metric in candidate.differences}
    cases = (_pair(suite, pair, labels) for pair in candidate.pairs)
    return _suite(name, candidate.side.info, facts, cases, counts)


def _pair(suite: str, pair: CasePair, labels: Mapping[str, str]) -> str:
    facts = _property("verdict.a", pair.a.verdict) + _property("verdict.b", pair.b.verdict)
    facts += "".join([_property(labels[name], f"{delta:.4g}") for name, delta in pair.deltas.items()])
    outcome = _outcome(pair.b) if pair.a.passed or pair.b.passed else _skipped("fails in both runs")
    return _case(suite, pair.id, facts, outcome, _seconds(pair.b))


def _document(suites: Iterable[str], counts: tuple[int, int, int]) -> str:
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="judged" {_counts(*counts)}>'
    return "\n".join([head, *suites, "</testsuites>\n"])


def _suite(
    name: str, info: RunInfo, facts: Mapping[str, str], cases: Iterable[str], counts: tuple[int, int, int]
) -> Iterator[str]:
    started = info.started.isoformat(timespec="seconds")
    yield f'<testsuite name="{_escape(name)}" {_counts(*counts)} timestamp="{started}">'
    yield "<properties>"
    yield from (_property(_escape(fact), _escape(value)) for fact, value in facts.items())
    yield "</properties>"
    yield from cases
    yield "</testsuite>"


def _counts(tests: int, failures: int, skipped: int) -> str:
    return f'tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}"'


def _case(suite: str, id: str, properties: str, outcome: str, seconds: float) -> str:
    return (
        f'<testcase classname="{suite}" name="{_escape(id)}" time="{seconds:.3f}">'
        f"{properties and f'<properties>{properties}</properties>'}{outcome}</testcase>"
    )


def _property(name: str, value: str) -> str:
    """Of text that is escaped already."""
    return f'<property name="{name}" value="{value}"/>'


def _score(score: CaseScore) -> str:
    return score.state if score.value is None else f"{score.value:.4g}"


def _seconds(result: CaseResult) -> float:
    return sum([turn.latency_s or 0 for attempt in result.attempts for turn in attempt.turns])


def _skipped(reason: str) -> str:
    return f'<skipped message="{reason}"/>'


def _outcome(result: CaseResult) -> str:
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
    return _SPECIAL.sub(_spelled, text)


def _spelled(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0]) or ascii(match[0])[1:-1]
