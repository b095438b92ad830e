"""What `judged draft RUN` did, as blocks and as JSON."""

import shlex
from collections import Counter
from typing import Any

from judged.authoring.regressions import Regressions
from judged.render.blocks import Block, Command, Facts, Headline, Line, Span
from judged.text.wording import count


def regressions_document(made: Regressions) -> dict[str, Any]:
    cases = [
        {
            "id": each.id,
            "reason": each.reason,
            "faults": each.faults,
            "added": each.added,
            "gated": each.gated,
        }
        for each in made.cases
    ]
    return {"suite": made.path and str(made.path), "kept": len(cases), "cases": cases, "notes": made.notes}


def regressions_blocks(made: Regressions) -> list[Block]:
    notes = [Line(note, style="muted") for note in made.notes]
    if not made.path:
        return [Headline("No case failed or looks risky, so no suite was written"), *notes]
    reasons = Counter(each.reason for each in made.cases)
    added = sum(bool(each.added) for each in made.cases)
    ungated = [each.id for each in made.cases if not each.gated]
    rows = [
        ("Cases", Span(", ".join(f"{times:,} {reason}" for reason, times in reasons.items()))),
        *[("Gates added", Span(f"to {count(added)}, from what the judge found"))] * bool(added),
        *[("Need a gate", Span(", ".join(ungated), tone="warn", limit=300))] * bool(ungated),
    ]
    return [
        Headline(f"{count(len(made.cases), 'regression case')} written to {made.path}", "good"),
        Facts(rows),
        *notes,
        Line("Review them, and give the suite your `target`. Without one it fails on the recorded replies:"),
        Command(f"judged run {shlex.quote(str(made.path))}"),
    ]
