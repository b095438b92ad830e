"""A comparison's report.html."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from judged.comparison import blocks, claim_blocks
from judged.comparison.answers import from_the_difference, reply_text, telling_attempt, telling_turn
from judged.comparison.figures import against_baseline
from judged.comparison.records import Candidate, CasePair, ChangedClaim, Comparison
from judged.config.secrets import mask
from judged.records.scores import Claim
from judged.records.verdicts import CaseResult
from judged.render.blocks import Panel, spans
from judged.render.pages import render_page, with_lines
from judged.reports.page_cases import CaseLines, brief, earlier_turns, excerpt_length, failed_gates
from judged.reports.run_page import ASSETS
from judged.summary import figures
from judged.summary.tones import TONES
from judged.text.wording import cut

IN_FULL = 1000
"""The pairs that come with claims and contexts: those that changed most. The runs' own reports have all."""
CLAIMS = 200
"""The most changed claims of each kind. comparison.json has all."""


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
        [*ASSETS, "comparison.css", "pairs.js", "changed_claims.js", "comparison.js"],
        data,
        figures=figures,
        comparison=comparison,
        command=mask(comparison.command),
        view=blocks,
        claim_view=claim_blocks,
        against_baseline=against_baseline(comparison),
        tones=TONES,
        people=people,
    )
    return with_lines(page, full.lines)


def _candidate(candidate: Candidate, full: CaseLines, in_full: int, length: int) -> dict[str, Any]:
    names = [metric.name for metric in candidate.differences]
    changes = candidate.claims
    new, mended = (changes.new, changes.mended) if changes else ((), ())
    added, removed = (Counter(each.case for each in claims) for claims in (new, mended))
    linked = {each.case for each in (*new[:CLAIMS], *mended[:CLAIMS])}

    def interest(pair: CasePair) -> tuple[bool, bool, bool, bool, float]:
        broke = pair.change in ("broke", "broke_guard")
        return broke, pair.id in linked, bool(pair.change), not pair.same, max(pair.drop, -pair.drop / 2)

    def lines(pair: CasePair) -> list[Any]:
        """Those of A's case, B's case, and the turns that the list shows."""
        cases = [
            full.add(result, [pair.scores[name][side] if name in pair.scores else None for name in names])
            for side, result in enumerate((pair.a, pair.b))
        ]
        return [*cases, None if None in cases else full.add_rows(_turns(pair))]

    chosen = {pair.id: lines(pair) for pair in heapq.nlargest(in_full, candidate.pairs, key=interest)}
    rows = [
        (
            pair.id,
            pair.a.case.tags,
            pair.change,
            pair.stability,
            pair.drop,
            pair.same,
            (added[pair.id], removed[pair.id]),
            (pair.a.verdict, pair.b.verdict),
            _excerpt(pair, length),
            (failed_gates(pair.a), failed_gates(pair.b)),
            {name: (brief(a), brief(b), pair.deltas.get(name)) for name, (a, b) in pair.scores.items()},
            chosen.get(pair.id, (None, None, None)),
            _other_turns(pair, length),
        )
        for pair in candidate.pairs
    ]
    return {
        "name": candidate.side.name,
        "gated": candidate.side.info.gated,
        "metrics": names,
        "rows": full.add_rows(rows),
        "new": [_changed(each, "A") for each in new[:CLAIMS]],
        "mended": [_changed(each, "B") for each in mended[:CLAIMS]],
    }


def _excerpt(pair: CasePair, length: int) -> tuple[Any, ...]:
    """The one turn that tells most, shaped like those of `_turns`."""
    turn = telling_turn(pair.a, pair.b)
    a, b = (reply_text(result, turn) for result in (pair.a, pair.b))
    if a and b and max(len(a), len(b)) > length:
        a, b = from_the_difference(a, b)
    answers = [(text and cut(text, length), ()) for text in (a, b)]
    return turn, len(pair.a.case.turns), cut(pair.a.case.turns[turn - 1], length), answers


def _other_turns(pair: CasePair, length: int) -> str:
    """For the search."""
    if len(pair.a.case.turns) == 1:
        return ""
    last = (cut(text, length) for text in (pair.a.case.question, pair.a.answer, pair.b.answer))
    return "\n".join([earlier_turns(pair.a, length), earlier_turns(pair.b, length), *last])


def _turns(pair: CasePair) -> list[tuple[Any, ...]]:
    """The turn that tells most, and every other in which a gate or a claim failed."""
    sides, last = list(zip((pair.a, pair.b), pair.claims, strict=True)), len(pair.a.case.turns)
    shown = {telling_turn(pair.a, pair.b)}
    for result, claims in sides:
        shown |= {each.at_fault for each in result.failures if each.at_fault}
        shown |= {claim.turn or last for claim in claims if claim.failed}
    return [
        (turn, last, pair.a.case.turns[turn - 1], [_answer(*side, turn) for side in sides])
        for turn in sorted(shown)
    ]


def _answer(result: CaseResult, claims: Sequence[Claim], turn: int) -> tuple[str | None, list[Any]]:
    # A FLAKY case shows its failure, and its claims are those of another attempt.
    judged = telling_attempt(result) is result.attempt
    own = [claim for claim in claims if judged and (claim.turn or len(result.case.turns)) == turn]
    return reply_text(result, turn), [(each.start, each.end, each.verdict, each.faulty) for each in own]


def _changed(changed: ChangedClaim, other: str) -> dict[str, Any]:
    claim = changed.claim
    return {
        "id": changed.case,
        "turn": claim.turn,
        "start": claim.start,
        "verdict": claim.verdict,
        "reason": claim.reason,
        "text": changed.text,
        "faulty": changed.faulty,
        "evidence": changed.evidence,
        "other": [(span.kind, span.text) for span in spans(claim_blocks.other_side(changed, other))],
    }
