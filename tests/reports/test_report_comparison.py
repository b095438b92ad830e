"""The reports of a comparison."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from browsing import does_not_see, sees, sees_each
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
    sees(page.locator("h1"), "Do not ship new:", "1 case that passed in old now fails")
    sees_each(page.locator(".changes tbody th"), ["broke", "fails in both", "fixed"])
    sees_each(page.locator(".changes a"), ["broken", "hopeless", "mended"])
    faithfulness = page.locator(".differences tr", has_text="faithfulness")
    sees(faithfulness, f"{result.to_dict()['metrics']['faithfulness']['delta']:+.3f}")
    dot, margin, zero = (faithfulness.locator(part).bounding_box() for part in (".dot", ".beyond", ".zero"))
    assert dot["x"] < margin["x"] + margin["width"] < zero["x"]

    assert page.locator(".pair a.id").all_inner_texts()[:3] == ["broken", "invented", "padded"]
    sees(page.locator(".pair").nth(1).locator(".answer").last, ANSWERS["invented"][1])
    page.get_by_role("link", name="1 fixed").click()
    sees_each(page.locator(".pair a.id"), ["mended"])
    page.get_by_label("Change", exact=True).select_option(label="Any change")
    page.get_by_role("searchbox").press_sequentially("hooray")
    page.locator(".side").last.locator(".claim.supported").click()
    sees_each(page.locator("dialog .claim[aria-pressed=true]"), [RIGHT])
    sees_each(page.locator("dialog mark"), [f"🚚🚚 {RIGHT}"])
    page.locator("dialog").get_by_role("button", name="old").click()
    sees_each(page.locator("dialog .answer"), [RIGHT])
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("[window.hacked, document.documentElement.scrollWidth]") == [None, 340]
    assert not unwanted


def test_each_candidate_has_its_own_answers_and_a_rank(page, runs):
    twin = run([case(id, pair[0], expect=GATE) for id, pair in ANSWERS.items()], "twin", label="twin")
    with ScriptedServer([{"reason": "It is shorter.", "better": "first"}]) as server:
        options = {"pairwise": True, "judge": "openai:judge", "base_url": server.url}
        result = judged.compare(runs[0], twin, runs[1], **options)
    unwanted = open_report(page, result)
    sees(page.locator("#ranking"), "old", "twin", "new")
    assert page.get_by_text("B's win rate is 50%").filter(visible=True).count() == 2
    sees(page.locator(".pair").first, "broke")
    sees(page.locator(".pair", has_text="padded"), "With B first, the pairwise judge chose B. It is shorter.")
    page.get_by_label("Candidate").select_option(label="twin")
    does_not_see(page.locator("#rows"), "Cats fly")
    page.get_by_role("link", name="broken").first.click()
    sees_each(page.locator("dialog .answer"), ["Soon."])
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
