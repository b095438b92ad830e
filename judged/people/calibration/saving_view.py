"""The view of what `calibrate --save` tried and wrote."""

from collections.abc import Iterator
from shlex import quote

from judged.people.calibration.records import Saving
from judged.render.blocks import Block, Column, Line, Panel, Span, Table, numbers
from judged.summary import figures
from judged.text.wording import count, listing


def saving_panel(saving: Saving) -> Panel:
    rows = [
        [
            f"{each.metric}: {each.change}",
            f"{each.gain.n:,}",
            f"{each.before.value:.2f}",
            f"{each.after.value:.2f}",
            figures.signed(each.gain),
            "kept" if each.kept else "not kept",
        ]
        for each in saving.gains
    ]
    columns: list[str | Column] = ["Balanced accuracy", *numbers("Labels", "Without", "With", "Gain"), ""]
    blocks: list[Block] = [_outcome(saving), *([Table(columns, rows)] if rows else [])]
    blocks += [Line(text, style="muted") for text in (*_findings(saving), *saving.notes)]
    return Panel(f"Your standard for {saving.judge}", blocks, "cross-validated by group")


def _outcome(saving: Saving) -> Line:
    if not saving.saved:
        why = " No change is shown to beat the default." if saving.gains else ""
        return Line((Span("Nothing is saved.", "strong"), why), "info", "notice")
    use = f" Use it with `--calibration {quote(saving.file)}`, or as `calibration` in a suite's judge block."
    return Line((Span(f"Saved to {saving.file}.", "strong"), use), "info", "notice")


def _findings(saving: Saving) -> Iterator[str]:
    if saving.gains:
        yield "A change is kept when the 95% intervals show that it gains, and that it beats chance."
    changes = {each.change for each in saving.gains}
    kept = {each.metric for each in saving.gains if each.kept and each.change == "thresholds"}
    if lines := saving.thresholds:
        if "faithfulness" in kept:
            yield f"A claim now fails from a risk of {lines.flag:g}, which scores then show as 0.5."
        if "relevancy" in kept:
            yield f"An answer is now relevant from {lines.relevant:g}, which scores then show as 0.5."
        usual, now = saving.doubtful
        yield f"A cascade would doubt {now:,} of {count(saving.answers, 'answer')}, and {usual:,} by default."
        if saving.judge == "local":
            yield "The gain is the local judge's alone: what its band does for a cascade is not measured."
    if "thresholds" in changes and saving.judge != "local" and not saving.usage:
        yield "No LLM was asked: where the run holds no verdict of it, the local judge's was counted."
    if saving.examples:
        yield f"The file holds the text of {listing(saving.examples)}, which goes with every request."
    if "examples" in changes:
        yield "The cases that were picked as examples do not count in the gain."
    if saving.usage:
        yield f"The trial used {figures.usage(saving.usage)}."
