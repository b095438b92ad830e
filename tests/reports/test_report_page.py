"""The page of a run, in a browser."""

import shutil
from pathlib import Path

import pytest
from browsing import does_not_see, sees, sees_each
from conftest import ROOT
from playwright.sync_api import expect
from report_runs import HOSTILE, POLICY, Overlap, case, open_report, run

import judged

GATE = {"answer_contains_any": ["days", "free", "روز"]}
PERSIAN = "iPhone را در ۳ روز تحویل می‌دهیم."
CASES = [
    case("right", "Returns are free.", expect=GATE, tags=["returns"]),
    case("emoji", "👩‍👩‍👧 Cats can fly 𝒳. Delivery takes 3 days. Delivery takes 9 days.", expect=GATE),
    case("wrong", "No idea at all.", expect=GATE, tags=["returns"]),
    case("persian", PERSIAN, contexts=["سلام. " + PERSIAN], expect=GATE),
    case("no_evidence", "It is free.", contexts=[], expect=GATE),
]


@pytest.fixture
def shop(page):
    unwanted = open_report(page, run(CASES))
    yield page
    assert not unwanted


def listed(page):
    return page.locator("#rows a.id:visible").all_inner_texts()


def test_the_first_screen_has_the_gates_then_the_scores_then_the_judge(shop):
    sees(shop.locator("#gates"), "1 of 5 cases failed")
    sees(shop.locator("#gates li"), "wrong answer_contains_any")
    sees(shop.locator(".metric").first, "3 scored 0 abstained 2 skipped 0 error")
    sees_each(shop.locator(".mean").first, ["0.78"])
    assert (
        shop.locator(".histogram").first.get_attribute("aria-label").endswith("0, 0, 0, 1, 0, 0, 0, 0, 0, 2")
    )
    sees(shop.locator("#trust"), "deterministic")
    sees(shop.locator("#trust"), "It counts words.", "relevancy: not measured")
    for panel in ("#gates", ".mean", "#trust dd"):
        expect(shop.locator(panel).first).to_be_in_viewport()


@pytest.mark.firefox
def test_cases_are_filtered_searched_and_sorted(shop):
    assert listed(shop)[:2] == ["wrong", "emoji"]
    shop.select_option("#tag", "returns")
    assert listed(shop) == ["wrong", "right"]
    shop.select_option("#verdict", "PASS")
    assert listed(shop) == ["right"]
    shop.fill("#search", "cats")
    shop.get_by_role("button", name="Clear the filters").click()
    shop.select_option("#sort", "Suite order")
    assert listed(shop) == [each["id"] for each in CASES]
    shop.select_option("#sort", "Highest risk")
    assert listed(shop)[0] == "emoji"
    shop.locator(".metric").first.get_by_text("2 skipped").click()
    assert sorted(listed(shop)) == ["no_evidence", "wrong"]
    shop.select_option("#state", "")
    shop.fill("#search", "3 ميدهيم")  # a Latin digit, Arabic letters and no half-space
    assert listed(shop) == ["persian"]


@pytest.mark.firefox
def test_a_claim_lights_up_its_evidence_after_emoji(shop):
    shop.locator("#rows tr", has_text="About emoji?").click()
    claims = shop.locator("dialog .claim")
    sees_each(claims, ["👩‍👩‍👧 Cats can fly 𝒳.", "Delivery takes 3 days.", "Delivery takes 9 days."])
    claims.nth(2).click()
    sees_each(shop.locator("mark"), ["🚚🚚 Delivery takes 3 days."])
    sees(shop.get_by_role("dialog").get_by_role("status"), "contradicted")
    sees(shop.get_by_role("dialog").get_by_role("status"), "The numbers differ.")
    sees_each(shop.locator(".context p"), [POLICY])
    claims.first.click()
    expect(shop.locator("mark")).to_have_count(0)
    shop.goto(shop.url.split("#")[0] + "#case=right")
    shop.locator("dialog .claim").click()
    sees_each(shop.locator("mark"), ["Returns are free."])


@pytest.mark.firefox
def test_the_keyboard_alone_will_do(shop):
    for key in ("j", "j", "Enter"):
        shop.keyboard.press(key)
    sees_each(shop.locator("#case-title"), ["emoji"])
    for key in ("Tab", "Tab", "Enter"):
        shop.keyboard.press(key)
    expect(shop.locator("mark")).to_have_count(1)
    shop.keyboard.press("k")
    sees(shop.locator("dialog .failure"), "answer_contains_any")
    shop.reload()
    sees_each(shop.locator("#case-title"), ["wrong"])
    shop.keyboard.press("Escape")
    shop.keyboard.type("/jk")
    expect(shop.locator("#search")).to_have_value("jk")


def test_persian_runs_right_to_left_though_it_opens_in_english(shop):
    shop.locator("#rows a", has_text="persian").click()
    expect(shop.locator("dialog .answer")).to_have_css("direction", "rtl")
    expect(shop.locator("dialog .question")).to_have_css("direction", "ltr")


def test_it_fits_a_phone_and_prints_light(shop):
    shop.set_viewport_size({"width": 340, "height": 700})
    assert shop.evaluate("document.documentElement.scrollWidth") == 340
    light = shop.evaluate("getComputedStyle(document.body).color")
    shop.click("#theme")
    expect(shop.locator("body")).not_to_have_css("color", light)
    shop.emulate_media(media="print")
    expect(shop.locator("body")).to_have_css("color", light)


@pytest.mark.firefox
def test_markup_stays_text_everywhere(page):
    hostile = {"question": HOSTILE, "contexts": [HOSTILE], "tags": [HOSTILE], "reference": HOSTILE}
    cases = [
        case("a&b=#" + HOSTILE, HOSTILE, expect={"answer_contains_any": ["no " + HOSTILE]}, **hostile),
        case("__proto__", HOSTILE + "\u2028\x00", **hostile | {"contexts": ["</body></SCRIPT >"]}),
    ]
    unwanted = open_report(page, run(cases, label=HOSTILE))
    page.locator("#gates a.id").click()
    assert page.locator("dialog .answer").inner_text() == HOSTILE
    page.keyboard.press("j")
    assert page.locator("dialog .answer").inner_text() == HOSTILE + "\u2028\x00"
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
    assert not unwanted


def test_a_case_shows_its_turns_and_tool_calls(page):
    shutil.copytree(ROOT / "golden/campus", "campus")
    open_report(
        page, judged.run("campus", judge=Overlap(), ids="memory_days_until"), "#case=memory_days_until"
    )
    sees(page.locator("dialog .turn").first, "When does the AI Club meet?")
    call = page.locator(".tool", has_text="days_until_weekday")
    does_not_see(call, "The next Thursday is in")
    call.locator("summary").click()
    sees(call.locator("pre"), "The next Thursday is in")


def test_attempts_trials_and_a_panel_each_have_their_own_claims(page):
    replies = iter(["Sorry.", "Returns are free today.", "Dragons fly free."])
    judges = [Overlap(), Overlap("wobbly", wobble=0.2)]
    target = lambda message: {"answer": next(replies), "contexts": [POLICY]}  # noqa: E731
    cases = [{"id": "retried", "question": "Returns?", "expect": GATE}]
    open_report(page, run(cases, judge=judges, target=target, trials=2, repeats=2))
    sees(page.locator("#trust"), "overlap and wobbly on faithfulness")
    page.get_by_role("link", name="1 unstable case").click()
    expect(page.locator("#unstable")).to_be_checked()
    page.locator("#rows a").click()
    page.get_by_role("button", name="Retry").click()
    sees_each(page.locator("dialog .claim.supported"), ["Returns are free today."])
    sees(page.locator(".scores tr", has_text="faithfulness (wobbly)"), "1.00, 0.00")
    page.get_by_role("button", name="wobbly), repeat 2").click()
    sees_each(page.locator("dialog .claim.unsupported"), ["Returns are free today."])
    page.get_by_role("button", name="Trial 2").click()
    sees_each(page.locator("dialog .claim.unsupported"), ["Dragons fly free."])
    page.get_by_role("button", name="Trial 1").click()
    sees_each(page.locator("dialog .answer"), ["Sorry."])
    expect(page.locator("dialog .claim")).to_have_count(0)


def test_no_gates_is_not_green_and_a_failed_judge_heads_the_page(page):
    open_report(page, run([case("a", "boom"), case("b", "boom too")], judge=Overlap(wobble=0.1)))
    sees(page.locator("main > *").first, "judging incomplete")
    sees(page.locator("#gates"), "no gates defined")
    expect(page.locator(".good")).to_have_count(0)
    sees(page.locator(".metric").first, "No score")
    sees(page.locator(".metric").first, "the judge's server hung up")
    sees(page.locator("#trust dd").first, "not measured")


def test_cases_without_a_verdict_are_listed(page):
    run(CASES[:2], judge="none")
    log = Path("run/verdicts.jsonl")
    log.write_text(log.read_text().splitlines(keepends=True)[0])
    judged.report("run")
    open_report(page, "run")
    expect(page.locator("#gates .sign.good")).to_have_count(0)
    page.get_by_role("link", name="1 no verdict").click()
    page.locator("#rows a").click()
    sees(page.locator("dialog"), "--resume")


def test_the_trend_joins_only_scores_of_one_judge(page):
    for place, (answer, version) in enumerate([("Cats fly free.", "1"), ("It is free.", "0"), (POLICY, "1")]):
        result = run([case("a", answer, expect=GATE)], out=f"run{place}", judge=Overlap(version=version))
    run([case("other", POLICY, expect=GATE)], out="other")
    judged.report(result)
    open_report(page, result)
    rate, faithfulness = (page.locator("#trend figure").nth(place) for place in (0, 1))
    expect(rate.locator("circle")).to_have_count(3)
    expect(faithfulness.locator("circle")).to_have_count(2)
    sees(faithfulness, "0.00 → 1.00")
    sees(faithfulness, "Left out: 1 run")
    judged.report("run0")
    open_report(page, "run0")
    expect(page.locator("#trend")).to_have_count(0)


def test_a_large_run_lists_every_case_and_holds_its_failures_in_full(page, monkeypatch):
    monkeypatch.setattr("judged.reports.page_cases.FULL_BYTES", 60_000)
    cases = [
        case(f"c{n}", "free" if n < 399 else "no", contexts=[f"Context {n}"], expect=GATE) for n in range(400)
    ]
    open_report(page, run(cases, judge="none"))
    page.click("#more")
    assert len(listed(page)) == 100
    for id, text in [("c399", "Context 399"), ("c120", "Context 120"), ("c398", "cut short")]:
        page.fill("#search", id)
        page.locator("#rows a").click()
        sees(page.locator("dialog"), text)
        page.click("#close")
