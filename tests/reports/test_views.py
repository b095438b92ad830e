"""A view is built once, and every format draws it."""

from pathlib import Path

from report_runs import HOSTILE, case, run

import judged
from judged.comparison import blocks as comparison_blocks
from judged.render.blocks import Facts, Line, Panel, Table, numbers
from judged.summary import blocks as run_blocks

PANEL = Panel(
    "Length of answers",
    [
        Line(HOSTILE),
        Table(["Kind", *numbers("Words")], [["longest", "4,321"]]),
        Facts([("Shortest", "1,234")]),
    ],
)


def assert_shown_everywhere(result):
    files = [Path(result.folder, name).read_text(encoding="utf-8") for name in ("report.md", "report.html")]
    for shown in (repr(result), *files):
        assert all(part in shown for part in ("Length of answers", "longest", "4,321", "Shortest", "1,234"))
    assert not any(HOSTILE in text for text in files)


def test_a_new_panel_of_a_run_shows_in_every_format(monkeypatch):
    panels = run_blocks.run_panels
    monkeypatch.setattr(run_blocks, "run_panels", lambda *given: [*panels(*given), PANEL])
    assert_shown_everywhere(run([case("a", "Returns are free.")]))


def test_a_new_panel_of_a_comparison_shows_in_every_format(monkeypatch):
    panels = comparison_blocks.candidate_panels
    monkeypatch.setattr(comparison_blocks, "candidate_panels", lambda *given: [*panels(*given), PANEL])
    assert_shown_everywhere(judged.compare(*(run([case("a", "Returns are free.")], out=out) for out in "ab")))


def test_the_answer_rate_is_the_same_beside_a_mean_as_a_metric_and_in_a_comparison():
    declined = {"status": "not_found", "answer": "I could not find that."}
    cases = [
        case("answered", "Returns are free."),
        case("failed", "No.", expect={"answer_contains_any": ["free"]}),
        case("declined", declined),
        case("unanswerable", declined, answerable=False),
    ]
    a, b = (run(cases, out=out) for out in "ab")
    metrics = {each["metric"]: each for each in a.to_dict()["summary"]["metrics"]}
    assert metrics["faithfulness"]["answer_rate"] == metrics["answer_rate"]["mean"]
    assert (
        metrics["answer_rate"]["mean"]["value"] == judged.compare(a, b).to_dict()["answer_rate"]["a"] == 2 / 3
    )
