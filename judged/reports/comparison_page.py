"""A comparison's report.html."""

import heapq
from collections.abc import Iterator
from typing import Any

from judged.comparison import blocks
from judged.comparison.figures import against_baseline
from judged.comparison.records import Candidate, CasePair, Comparison
from judged.config.secrets import mask
from judged.render.blocks import Panel
from judged.render.pages import render_page, with_lines
from judged.reports.page_cases import CaseLines, brief, excerpt_length, failed_gates
from judged.reports.run_page import ASSETS
from judged.summary import figures
from judged.summary.tones import TONES
from judged.text.wording import cut

IN_FULL = 1000
"""The pairs that come with claims and contexts: those that changed most. The runs' own reports have all."""


def comparison_page(comparison: Comparison, people: list[Panel]) -> Iterator[bytes]:
    full = CaseLines()
    length = excerpt_length(2 * sum(len(candidate.pairs) for candidate in comparison.candidates))
    in_full = IN_FULL // len(comparison.candidates)
    data = {
        "baseline": {"name": comparison.baseline.name, "gated": comparison.baseline.info.gated},
        "candidates": [_candidate(candidate, full, in_full, length) for candidate in comparison.candidates],
        "preferences": [
            (each.case, each.first, each.second, each.pick, cut(each.reason, length))
            for each in comparison.preferences
        ],
        "deciding": comparison.names.index(comparison.deciding.side.name) - 1,
        "tones": TONES,
    }
    page = render_page(
        __package__,
        "comparison.html",
        [*ASSETS, "comparison.css", "comparison.js"],
        data,
        figures=figures,
        comparison=comparison,
        command=mask(comparison.command),
        view=blocks,
        against_baseline=against_baseline(comparison),
        tones=TONES,
        people=people,
    )
    return with_lines(page, full.lines)


def _candidate(candidate: Candidate, full: CaseLines, in_full: int, length: int) -> dict[str, Any]:
    names = [metric.name for metric in candidate.differences]

    def lines(pair: CasePair) -> list[int | None]:
        return [
            full.add(result, [pair.scores[name][side] if name in pair.scores else None for name in names])
            for side, result in enumerate((pair.a, pair.b))
        ]

    chosen = {pair.id: lines(pair) for pair in heapq.nlargest(in_full, candidate.pairs, key=_interest)}
    rows = [
        (
            pair.id,
            cut(pair.a.case.question, length),
            pair.a.case.tags,
            pair.change,
            pair.stability,
            pair.drop,
            (pair.a.verdict, pair.b.verdict),
            (cut(pair.a.answer, length), cut(pair.b.answer, length)),
            (failed_gates(pair.a), failed_gates(pair.b)),
            {name: (brief(a), brief(b), pair.deltas.get(name)) for name, (a, b) in pair.scores.items()},
            chosen.get(pair.id, (None, None)),
        )
        for pair in candidate.pairs
    ]
    side = candidate.side
    return {"name": side.name, "gated": side.info.gated, "metrics": names, "rows": full.add_rows(rows)}


def _interest(pair: CasePair) -> tuple[bool, bool, float]:
    return pair.change in ("broke", "broke_guard"), pair.change is not None, max(pair.drop, -pair.drop / 2)
