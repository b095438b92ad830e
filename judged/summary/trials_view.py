"""The panel on a run's trials."""

from judged.render.blocks import Block, Line, Panel, Table, numbers
from judged.summary import figures
from judged.summary.run import Summary

_SHOWN = (1, 2, 3, 5, 10, 20, 50, 100)


def trials_panel(summary: Summary) -> Panel:
    info = summary.run.info
    rows = [
        [str(each.k), figures.rate(each.pass_at_k), figures.rate(each.pass_hat_k)]
        for each in summary.reliability
        if each.k in (*_SHOWN, info.trials)
    ]
    if info.pass_share is None:
        rule = (
            "The first trial and its retry gave each verdict; with --pass-share all trials do. "
            "These figures count no retry."
        )
    else:
        rule = (
            f"A case needs a share of {info.pass_share:g} of its {info.trials} trials, and no guard may fail."
        )
    table = Table(numbers("k", "pass@k: one of k passes", "pass^k: all k pass", whole=True), rows)
    blocks: list[Block] = [table, Line(rule, style="muted")]
    return Panel("Trials", blocks if rows else [], "95% intervals in brackets", "trials")
