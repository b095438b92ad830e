"""The rating page as a rater uses it."""

import re
from pathlib import Path

import pytest
from browsing import PHONE, does_not_see, painted, printed, sees, sees_each
from conftest import ROOT
from playwright.sync_api import expect
from rated_runs import fill_in, quality_of, scored_run

import judged

OLD, NEW = [1, 2, 3, 4, 2, 3, 1, 5], [3, 4, 3, 2, 5, 4, 2, 5]


def visit(page, rated):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path(rated).resolve().as_uri())
    return requests


def shown(page):
    return [quality_of(text) for text in page.locator(".answer").all_inner_texts()]


def save(page, press=None):
    with page.expect_download() as download:
        page.keyboard.press(press) if press else page.get_by_role("button", name="Save CSV").click()
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def stands_at(page, item, rated):
    sees_each(page.get_by_role("status"), [f"Item {item} of 8 · {rated} rated"])


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def phone(browser):
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as context:
        yield context.new_page()


@pytest.mark.firefox
def test_a_double_click_or_space_after_a_click_rates_one_item(page):
    visit(page, judged.rate(scored_run("heron", OLD), criteria="overall").page)
    button(page, "4").dblclick()
    stands_at(page, 2, 1)
    button(page, "4").click()
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    stands_at(page, 3, 2)


def test_ten_points_fit_a_phone(phone):
    visit(phone, judged.rate(scored_run("heron", OLD), points=10).page)
    for point in range(1, 11):
        box = button(phone, str(point)).first.bounding_box()
        assert min(box["width"], box["height"]) >= 44
    assert phone.locator("#controls").bounding_box()["height"] < PHONE["height"] / 3
    expect(phone.locator(".answer")).to_be_in_viewport(ratio=1)


def test_a_double_tap_rates_once(phone):
    visit(phone, judged.rate(scored_run("heron", OLD), criteria="overall").page)
    place = middle(button(phone, "4"))
    for _ in range(2):
        phone.touchscreen.tap(*place)
    stands_at(phone, 2, 1)


def test_a_phone_asks_one_criterion_at_a_time(phone):
    visit(phone, judged.rate(scored_run("heron", OLD), points=10).page)
    for question in ("Does the answer address", "Do the sources support"):
        place = middle(button(phone, "7"))
        expect(button(phone, "7")).to_be_enabled()
        for _ in range(2):
            phone.touchscreen.tap(*place)
        sees(phone.locator("#controls"), question)
    stands_at(phone, 2, 1)
    expect(phone.get_by_role("button", pressed=True)).to_have_count(0)
    button(phone, "1 of 2 ›").tap()
    sees(phone.locator("#controls"), "Does the answer address")


def test_a_phone_says_when_the_controls_hide_more_of_the_answer(phone):
    visit(phone, judged.rate([{"question": "Why?", "answer": "Because.\n" * 20 + "\n**The end.**"}]).page)
    button(phone, "More below ↓").tap()
    expect(button(phone, "More below ↓")).to_be_hidden()
    assert middle(phone.get_by_text("The end."))[1] < phone.locator("#controls").bounding_box()["y"]


@pytest.mark.firefox
@pytest.mark.parametrize("way", ["key", "mouse"])
def test_the_choice_just_made_is_the_one_taken_back(page, way):
    def take_back():
        page.keyboard.press("Backspace") if way == "key" else button(page, "Undo").click()

    visit(page, judged.rate(scored_run("heron", OLD), criteria="overall").page)
    page.keyboard.press("ArrowRight")
    page.keyboard.type("5")
    for _ in range(2):
        page.keyboard.press("ArrowLeft")
    page.keyboard.type("3")
    take_back()
    stands_at(page, 1, 1)
    expect(page.get_by_role("button", pressed=True)).to_have_count(0)
    button(page, "Next").click()
    sees_each(page.get_by_role("button", pressed=True), ["5"])
    take_back()
    stands_at(page, 2, 0)


def test_a_fault_is_asked_as_a_fault_and_counts_against_its_system(page):
    runs = scored_run("liar", [1] * 7, [0.1] * 7), scored_run("honest", [5] * 7, [0.9] * 7)
    visit(page, judged.rate(*runs, mode="scale", points=2, criteria="hallucinated").page)
    sees(page.locator("#controls"), "Does the answer have this fault: “hallucinated”?")
    button(page, "Does not apply").click()
    for _ in range(13):
        page.keyboard.press("y" if shown(page) == [1] else "n")
    sees(page.locator("#item"), "Everything is rated")
    judged.ratings(save(page))
    judged.calibrate(*runs)
    page.goto(Path("liar/report.html").resolve().as_uri())
    people = page.locator("#people")
    sees(people, "People prefer honest to liar: 6 to 0", "A yes counts as bad", '"does not apply": 1 rating')
    sees(people.get_by_role("row").filter(has_text="100% [").first, "liar", "100%")
    sees(people, "Ratings of yes or no", "0 good")
    does_not_see(people, "unfinished")


def test_a_rater_who_saves_then_types_a_name_is_one_rater(page):
    visit(page, judged.rate(scored_run("heron", OLD), criteria="overall").page)
    page.keyboard.type("1234")
    first = save(page)
    judged.ratings(first)
    page.keyboard.press("Backspace")
    page.keyboard.type("55")
    page.get_by_label("Your name").fill("Ann")
    second = save(page)
    for files in ([second], [first], [first, second]):
        summary = judged.ratings(*files).summary
        assert [(rater.name, rater.ratings) for rater in summary.raters] == [("Ann", 5)]
        assert summary.criteria["overall"].agreement is None


def test_raters_see_every_judged_turn_and_where_its_evidence_came_from(page):
    run = judged.run(ROOT / "golden/orders", judge="none")
    visit(page, judged.rate(run, criteria=["faithfulness", "tool_use"]).page)
    item = page.locator("#item")
    for _ in run.run.results:
        if "Can you cancel it?" not in item.inner_text():
            page.keyboard.press("ArrowRight")
    [attempt] = next(each for each in run.run.results if each.case.id == "cancel_too_late").attempts
    sees(item, "Rate all the answers", "Tool result (from turn 2 on)", 'cancel_order({"order_id": "A-1001"})')
    sees_each(page.locator(".answer"), [turn.reply.text for turn in attempt.turns])
    sees(item, *attempt.contexts, *(turn.message for turn in attempt.turns))


def test_markdown_is_read_as_a_user_would_read_it_and_prints(page):
    answer = "## Fares\n\n| Boat | Fare |\n|---|---|\n| **Day** | 4 |\n\n7. See [it](x.html)\n9. <b>Pay</b>"
    visit(page, judged.rate([{"question": "Fares?", "answer": answer}]).page)
    sees_each(page.get_by_role("cell"), ["Day", "4"])
    sees_each(page.get_by_role("listitem"), ["See [it](x.html)", "<b>Pay</b>"])
    text, size = printed(page)
    assert "7. See" in text and "9. <b>Pay" in text and "Is this a good answer?" in text and size > 9


@pytest.mark.firefox
def test_numbers_links_and_raters_names_keep_their_order_beside_persian(page):
    answers = [
        "با 021-9100-1234 تماس بگیرید.",
        "به https://help.example.com/en/how-to/reset-my-password بروید.",
    ]
    run = judged.run([{"question": "تماس؟", "answer": each} for each in answers], judge="none", out="run")
    made = judged.rate(run)
    visit(page, made.page)
    seen = ""
    for _ in answers:
        expect(page.locator(".answer")).to_have_css("direction", "rtl")
        seen += painted(page.locator(".answer"))
        page.keyboard.press("ArrowRight")
    assert "021-9100-1234" in seen

    judged.ratings(fill_in(made.page, "سارا", lambda _: 4), fill_in(made.page, "علی", lambda _: 2, only=[1]))
    page.goto(Path("run/report.html").resolve().as_uri())
    seen = painted(page.locator("#people"))
    assert re.search(rf"{'سارا'[::-1]}\W*2\W*{'علی'[::-1]}\W*1 of 2", seen)


def test_choices_survive_a_reload_and_give_the_right_result(page, cli):
    made = cli("rate", scored_run("heron", OLD), scored_run("ibis", NEW), "--out", "blind", "--json").json
    requests = visit(page, made["page"])
    page.get_by_label("Your name").fill("Ann 12")
    page.keyboard.press("Enter")
    for done in range(8):
        if done == 4:
            page.reload()
            stands_at(page, 5, 4)
        a, b = shown(page)
        page.keyboard.press("t" if a == b else "a" if a > b else "3")
    sees(page.get_by_role("heading"), "Everything is rated")

    result = cli("ratings", save(page, "Enter"), "--json").json
    assert result["raters"] == [{"name": "Ann 12", "ratings": 8, "of": 8}]
    [pair] = result["criteria"]["overall"]["pairs"]
    assert [pair[name] for name in ("a", "b", "wins", "ties", "losses")] == ["ibis", "heron", 5, 2, 1]
    assert {url for url in requests if not url.startswith("blob:")} == {page.url}


def test_a_scale_asks_each_metric_and_a_rating_can_be_changed_or_cleared(page):
    visit(page, judged.rate(scored_run("heron", OLD)).page)
    page.keyboard.type("11")
    page.keyboard.press("ArrowLeft")
    for _ in OLD:
        page.keyboard.type(f"{shown(page)[0]}5")
    criteria = judged.ratings(save(page, "Control+s")).summary.criteria
    assert criteria["faithfulness"].means["heron"].value == pytest.approx(sum(OLD) / 8)
    assert criteria["relevancy"].means["heron"].value == 5

    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Clear").click()
    stands_at(page, 8, 8)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").click()
    page.reload()
    stands_at(page, 1, 0)


@pytest.mark.parametrize("mode", ["pairs", "scale"])
def test_the_page_holds_no_system_case_or_score(page, mode):
    runs = scored_run("heron", OLD, [0.31337] * 8), scored_run("ibis", NEW, [0.73313] * 8)
    made = judged.rate(*runs, mode=mode)
    visit(page, made.page)
    page.keyboard.type("11")
    file = save(page)
    seen = [made.page.read_text(), page.content(), page.evaluate("JSON.stringify(localStorage)")]
    for text in [*seen, file, Path(file).read_text(), made.page.name]:
        assert not [word for word in ("heron", "ibis", "case0", "31337", "73313") if word in text.lower()]
    assert "heron" in made.key_file.read_text()


def test_persian_is_right_to_left_and_markup_stays_text(page):
    attack = "</script><img src=x onerror=alert(1)> {{ 7 * 7 }}"
    rows = [{"پرسش": "جلسه کی است؟", "one": "AI Club پنجشنبه‌ها جلسه دارد.", "two": attack}]
    page.set_viewport_size(PHONE)
    visit(page, judged.rate(rows).page)
    sees(page.locator("#item"), "AI Club", attack)
    expect(page.get_by_text("AI Club")).to_have_css("direction", "rtl")
    page.get_by_role("button", name="فارسی").click()
    sees(page.locator("#controls"), "کدام پاسخ بهتر است؟")
    expect(page.get_by_text("کدام پاسخ بهتر است؟")).to_have_css("direction", "rtl")
    expect(page.get_by_text(attack)).to_have_css("direction", "ltr")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.locator("#rater").fill("=سارا")
    page.get_by_role("button", name="مساوی").click()
    file = save(page, "Control+s")
    assert '"\'=سارا",tie' in Path(file).read_text()
    assert judged.ratings(file).summary.raters[0].name == "=سارا"
