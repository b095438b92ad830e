"""The reports of a comparison."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from report_runs import HOSTILE, case, open_report, run
from scripted_server import ScriptedServer

import judged

GATE = {"answer_contains_any": ["days", "free"]}
RIGHT = "Delivery takes 3 days."
ANSWERS = {
    "same": (RIGHT, RIGHT),
    "padded": (RIGHT, f"🎉 Hooray for us. {RIGHT}"),
    "invented": (RIGHT, f"Cats fly free {HOSTILE}"),
    "broken": (RIGHT, "Soon."),
    "mended": ("Soon.", RIGHT),
    "hopeless": ("Soon.", "Later."),
}


@pytest.fixture
def runs():
    return [
        run(
            [case(id, pair[side], expect=GATE, tags=[id[0]]) for id, pair in ANSWERS.items()],
            name,
            label=name,
        )
        for side, name in enumerate(["old", "new"])
    ]


def test_the_page_gives_advice_differences_changes_and_answers(page, runs):
    result = judged.compare(*runs)
    unwanted = open_report(page, result)
    assert page.locator("h1").text_content().strip() == result.comparison.deciding.reason
    expect(page.locator(".changes tbody tr")).to_contain_text(["broke broken PASS → FAIL", "fixed mended"])
    faithfulness = page.locator(".differences tr", has_text="faithfulness")
    expect(faithfulness).to_contain_text(f"{result.to_dict()['metrics']['faithfulness']['delta']:+.3f}")
    dot, margin, zero = (faithfulness.locator(part).bounding_box() for part in (".dot", ".beyond", ".zero"))
    assert dot["x"] < margin["x"] + margin["width"] < zero["x"]

    assert page.locator(".pair a.id").all_inner_texts()[:3] == ["broken", "invented", "padded"]
    assert page.locator(".pair").nth(1).locator(".answer").last.text_content() == ANSWERS["invented"][1]
    page.get_by_role("link", name="1 fixed").click()
    expect(page.locator(".pair a.id")).to_have_text(["mended"])
    page.select_option("#change", "")
    page.fill("#search", "hooray")
    page.locator(".side").last.locator(".claim.supported").click()
    expect(page.locator("dialog .claim[aria-pressed=true]")).to_have_text(RIGHT)
    expect(page.locator("dialog mark")).to_have_text(f"🚚🚚 {RIGHT}")
    page.locator("dialog .tabs button", has_text="old").click()
    expect(page.locator("dialog .answer")).to_have_text(RIGHT)
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("[window.hacked, document.documentElement.scrollWidth]") == [None, 340]
    assert not unwanted


def test_each_candidate_has_its_own_answers_and_a_rank(page, runs):
    twin = run([case(id, pair[0], expect=GATE) for id, pair in ANSWERS.items()], "twin", label="twin")
    with ScriptedServer([{"reason": "It is shorter.", "better": "first"}]) as server:
        options = {"pairwise": True, "judge": "openai:judge", "base_url": server.url}
        result = judged.compare(runs[0], twin, runs[1], **options)
    unwanted = open_report(page, result)
    expect(page.locator("#ranking tbody tr")).to_have_count(3)
    expect(page.get_by_text("B's win rate is 50%")).to_have_count(2)
    expect(page.locator(".pair").first).to_contain_text("broke")
    padded = page.locator(".pair", has_text="padded")
    expect(padded).to_contain_text("With B first, the pairwise judge chose B. It is shorter.")
    page.select_option("#candidate", label="twin")
    expect(page.locator(".pair .badge", has_text="broke")).to_have_count(0)
    page.locator(".changes a", has_text="broken").click()
    expect(page.locator("dialog .answer")).to_have_text("Soon.")
    assert not unwanted


def test_markdown_and_junit_are_written_again_from_the_folder(runs, cli):
    judged.compare(*runs, out="review")
    first = {name: Path("review", name).read_bytes() for name in ("report.html", "report.md", "junit.xml")}
    for name in first:
        Path("review", name).unlink()
    assert cli("report", "review").returncode == 0
    assert first == {name: Path("review", name).read_bytes() for name in first}

    markdown = first["report.md"].decode()
    assert markdown.startswith("## ❌ Do not ship new: 1 case that passed in old now fails")
    assert "| broke | `broken` | PASS → FAIL | `answer_contains_any`" in markdown
    assert "<script" not in markdown
    root = ElementTree.fromstring(first["junit.xml"])
    assert [each.get("name") for each in root.findall(".//testcase[failure]")] == ["broken"]
    assert [each.get("name") for each in root.findall(".//testcase[skipped]")] == ["hopeless"]
    assert (root.get("tests"), root.get("failures"), root.get("skipped")) == ("6", "1", "1")
