"""Which outcomes the reports show as good, as bad and as open."""

from judged.render.blocks import Tone
from judged.summary.run import Summary

TONES: dict[str, Tone] = {
    **dict.fromkeys(["PASS", "ship", "held", "better", "no_worse", "fixed", "supported"], "good"),
    **dict.fromkeys(["FAIL", "do_not_ship", "regressed", "worse", "broke", "contradicted", "error"], "bad"),
    **dict.fromkeys(["FLAKY", "not_shown", "inconclusive", "turned_flaky", "unsupported"], "warn"),
    **dict.fromkeys(["none_defined", "no_claim"], "neutral"),
    "broke_guard": "bad",
    "fails_in_both": "warn",
}


def gates_tone(summary: Summary) -> Tone:
    if summary.failed:
        return "bad"
    if summary.pending or summary.flaky:
        return "warn"
    return "good" if summary.run.info.gated else "neutral"
