"""What a draft did, as blocks and as JSON."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from judged.authoring.drafting.records import REASONS, Outcome
from judged.authoring.drafting.request import KINDS
from judged.render.blocks import Block, Command, Facts, Headline, Line, Span, Words
from judged.summary import figures
from judged.text.wording import count

_EXAMPLES = 3


def draft_document(outcome: Outcome) -> dict[str, Any]:
    cases = [
        {
            "id": case.id,
            "kind": case.kind,
            "turns": case.turns,
            "reference": case.reference,
            "sources": [section.id for section in case.sections],
            "expect": case.expect,
        }
        for case in outcome.cases
    ]
    return asdict(outcome.usage) | {
        "suite": outcome.path and str(outcome.path),
        "kept": len(cases),
        "cases": cases,
        "dropped": list(map(asdict, outcome.dropped)),
        "failures": outcome.failures,
        "batches": {str(path): requests for path, requests in outcome.batches.items()},
        "notes": outcome.notes,
    }


def draft_blocks(outcome: Outcome) -> list[Block]:
    notes = [Line(note, style="muted") for note in outcome.notes]
    used = figures.usage(outcome.usage)
    if outcome.batches:
        written = [Line(f"{count(n, 'request')} written to {path}") for path, n in outcome.batches.items()]
        then: list[Block] = [Line("When the results are back:"), Command(outcome.next_command)]
        return [Headline(f"Nothing was called. To expect: {used}"), *written, *notes, *then]
    if not outcome.asked:
        guess = Line("Tokens are estimated from the length of the text, without thinking.", style="muted")
        return [Headline(f"Dry run, nothing was called: {used}"), guess, *notes]
    kinds = Counter(case.kind for case in outcome.cases)
    rows: list[tuple[str, Words]] = []
    if kinds:
        rows.append(("Kept", ", ".join(f"{kinds[kind]} {kind}" for kind in KINDS if kinds[kind])))
    rows += [("Dropped", words) for words in _dropped(outcome)]
    rows += [
        ("Failed", Span(f"{count(times, 'request')}: {cause}", tone="bad"))
        for cause, times in Counter(outcome.failures).most_common(5)
    ]
    rows.append(("Used", used))
    return [_headline(outcome), Facts(rows), *notes, *_next(outcome)]


def _headline(outcome: Outcome) -> Headline:
    if not outcome.path:
        return Headline("No case was kept, so no suite was written", "bad")
    done = f"{count(len(outcome.cases))} written to {outcome.path}"
    if outcome.failures:
        return Headline(f"{done}, but {len(outcome.failures)} of {outcome.planned} requests failed", "warn")
    return Headline(f"{done}, from {count(outcome.planned, 'request')}", "good")


def _dropped(outcome: Outcome) -> list[Words]:
    lines: list[Words] = []
    for reason, meaning in REASONS.items():
        if some := [each for each in outcome.dropped if each.reason == reason]:
            lines.append(f"{len(some):,}: {meaning}")
            shown = [each for each in some if each.question and reason != "surplus"][:_EXAMPLES]
            lines += [("- ", Span(each.question, "said", limit=150)) for each in shown]
    return lines


def _next(outcome: Outcome) -> list[Block]:
    again = "Replies that came are in the cache: drafting again, to another --out, pays only for the others."
    blocks: list[Block] = [Line(again)] if 0 < len(outcome.failures) < outcome.planned else []
    if outcome.path:
        blocks += [Line("A model wrote these cases: review them. Then:"), Command(outcome.next_command)]
    return blocks
