"""A probe as blocks and as JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from judged.authoring.probing.records import KINDS, Finding, Kind, Probe, ProbedCase, ProbedJudge
from judged.authoring.suite_text import in_one_line
from judged.render.blocks import (
    Block,
    Entry,
    Facts,
    Line,
    Listing,
    Panel,
    Span,
    Table,
    Words,
    more,
    numbers,
    remarks,
)
from judged.stats.intervals import wilson
from judged.store.run_folder import adapter
from judged.summary import figures
from judged.summary.blocks import case_name
from judged.text.wording import count, cut

CAVEAT = "Planted faults are easier to catch than real ones, so expect less of both gates and judge in use."
_LISTED = 25


def probe_document(probe: Probe) -> dict[str, Any]:
    findings = adapter(tuple[Finding, ...])
    cases = [
        {
            "id": case.id,
            "missed": case.missed,
            "caught": [each.kind for each in case.findings if each.outcome == "caught"],
            "unknown": [each.kind for each in case.findings if each.outcome == "unknown"],
            "not_applicable": case.not_applicable,
            "faults": findings.dump_python(case.findings, mode="json"),
            "expect": case.expect,
            "unapplied": list(case.unapplied),
        }
        for case in probe.cases
    ]
    judges = [
        {
            "name": judge.name,
            "caught": {kind: _share(judge.caught[kind].values()) for kind in KINDS},
            "untouched_flagged": _share(judge.flagged.values()),
            "missed": {kind: [id for id, did in judge.caught[kind].items() if not did] for kind in KINDS},
            "unjudged": judge.unjudged,
        }
        for judge in probe.judges
    ]
    gates = {kind: dict(outcomes) for kind, outcomes in _outcomes(probe).items()}
    head = {"run": probe.run, "seed": probe.seed, "gates": gates, "judges": judges}
    return head | {"cases": cases, "notes": [*probe.notes, CAVEAT]}


def probe_panel(probe: Probe, most: int = _LISTED, listed: bool = False) -> Panel:
    """The terminal has room for a `listed` case's faults; a page and Markdown give each a row."""
    outcomes = _outcomes(probe)
    caught, missed = (sum(each[name] for each in outcomes.values()) for name in ("caught", "missed"))
    loose = sorted((case for case in probe.cases if case.missed), key=lambda case: -len(case.missed))
    lead = f"The gates stopped {caught:,} of {count(caught + missed, 'planted fault')}"
    lead += f" in {count(len(probe.cases), 'passing answer')}."
    blocks: list[Block] = [
        Line(lead, style="strong"),
        *(Line(note, "warn") for note in probe.notes),
        _by_kind(probe, outcomes),
        Facts([row for judge in probe.judges for row in _judge_facts(probe, judge)]),
        Line(CAVEAT, style="muted"),
        _listing(loose[:most]) if listed else _table(loose[:most]),
        Line(more(len(loose) - most, "the output of `judged probe` with --verbose or --json"), style="muted"),
    ]
    return Panel("Probe", blocks, f"seed {probe.seed}", id="probe")


def _share(hits: Iterable[bool]) -> dict[str, Any]:
    seen = list(hits)
    return {"count": sum(seen), "of": len(seen), "share": sum(seen) / len(seen) if seen else None}


def _outcomes(probe: Probe) -> dict[Kind, dict[str, int]]:
    found = Counter((each.kind, each.outcome) for case in probe.cases for each in case.findings)
    return {
        kind: {
            "caught": (caught := found[kind, "caught"]),
            "missed": (missed := found[kind, "missed"]),
            "unknown": (unknown := found[kind, "unknown"]),
            "not_applicable": len(probe.cases) - caught - missed - unknown,
        }
        for kind in KINDS
    }


def _by_kind(probe: Probe, outcomes: dict[Kind, dict[str, int]]) -> Table:
    shown = {"caught": "gates caught", "missed": "missed", "not_applicable": "not applicable"}
    shown |= {"unknown": "unknown"} if any(each["unknown"] for each in outcomes.values()) else {}
    rows: list[list[Words]] = [
        [
            Span(kind, "name"),
            *(f"{outcomes[kind][name]:,}" for name in shown),
            *(_of(judge.caught[kind].values()) for judge in probe.judges),
        ]
        for kind in KINDS
    ]
    judges = (f"{judge.name} caught" for judge in probe.judges)
    return Table(["fault", *numbers(*shown.values(), *judges)], rows)


def _of(hits: Iterable[bool], interval: bool = False) -> str:
    if not (seen := list(hits)):
        return figures.NOT_MEASURED
    rate = f", {figures.rate(wilson(sum(seen), len(seen)))}" if interval else ""
    return f"{sum(seen):,} of {len(seen):,}{rate}"


def _judge_facts(probe: Probe, judge: ProbedJudge) -> Iterator[tuple[str, Words]]:
    # One answer's faults are not independent, so these shares get no interval.
    every = [did for cases in judge.caught.values() for did in cases.values()]
    share = f" ({figures.percent(sum(every) / len(every))})" if every else ""
    yield judge.name, f"planted faults caught: {_of(every)}{share}"
    past = (judge.caught[kind].get(case.id) for case in probe.cases for kind in case.missed)
    if judged := [did for did in past if did is not None]:
        yield judge.name, f"of those that the gates missed: {_of(judged)}"
    yield judge.name, f"untouched answers flagged: {_of(judge.flagged.values(), interval=True)}"
    for reason, times in Counter(judge.unjudged).most_common(3):
        yield judge.name, Span(f"{count(times, 'answer')} not judged: {cut(reason, 200)}", tone="warn")


def _listing(cases: list[ProbedCase]) -> Listing:
    entries = [
        Entry(
            [case_name(case.id), f"misses {', '.join(case.missed)}"],
            [
                (Span(each.kind, "name"), ": ", *_change(each), "; ", *_gate(each))
                for each in case.findings
                if each.outcome == "missed"
            ],
        )
        for case in cases
    ]
    return Listing(["case", "faults", "gates"], entries)


def _table(cases: list[ProbedCase]) -> Table:
    rows: list[list[Words]] = [
        [case_name(case.id), Span(each.kind, "name"), _change(each), _gate(each)]
        for case in cases
        for each in case.findings
        if each.outcome == "missed"
    ]
    heads = ["case", "missed", "what was planted", "a gate that stops it"]
    return Table(heads, rows, most_rows=40)


def _change(finding: Finding) -> tuple[str | Span, ...]:
    was, now = (Span(words, "said", limit=70) for words in (finding.was, finding.now))
    if finding.kind == "truncation":
        return "cut before “", was, "”"
    return ("“", was, "” became “", now, "”") if finding.was else ("“", now, "”")


def _gate(finding: Finding) -> tuple[str | Span, ...]:
    if not finding.gate:
        return ("no gate was found",)
    return Span(in_one_line(finding.gate), "name"), remarks("this wording only" if finding.narrow else None)
