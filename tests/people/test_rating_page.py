"""The rating page in Chromium, and what it keeps from raters."""

import json
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect
from rated_runs import page_data, quality_of, scored_run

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


def test_choices_survive_a_reload_and_give_the_right_result(page, cli):
    made = cli("rate", scored_run("heron", OLD), scored_run("ibis", NEW), "--out", "blind", "--json").json
    requests = visit(page, made["page"])
    page.get_by_label("Your name").fill("Ann 12")
    page.keyboard.press("Enter")
    for done in range(8):
        if done == 4:
            page.reload()
            expect(page.get_by_role("status")).to_have_text("Item 5 of 8 · 4 rated")
        a, b = shown(page)
        page.keyboard.press("t" if a == b else "a" if a > b else "3")
    expect(page.get_by_role("heading")).to_contain_text("Everything is rated")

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
    expect(page.get_by_role("status")).to_contain_text("8 rated")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").click()
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Item 1 of 8 · 0 rated")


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
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, judged.rate(rows).page)
    expect(page.get_by_text("AI Club")).to_have_css("direction", "rtl")
    page.get_by_role("button", name="فارسی").click()
    expect(page.get_by_text("کدام پاسخ بهتر است؟")).to_have_css("direction", "rtl")
    expect(page.get_by_text(attack)).to_have_css("direction", "ltr")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.locator("#rater").fill("=سارا")
    page.get_by_role("button", name="مساوی").click()
    file = save(page, "Control+s")
    assert '"\'=سارا",tie' in Path(file).read_text()
    assert judged.ratings(file).summary.raters[0].name == "=سارا"


def test_the_sample_is_seeded_and_sides_are_balanced():
    runs = scored_run("heron", [1] * 60), scored_run("ibis", [5] * 60)
    first, again, other = (judged.rate(*runs, sample=20, seed=seed).key for seed in (1, 1, 2))
    assert first.items == again.items
    assert {item.case for item in first.items} != {item.case for item in other.items}
    sides = [item.systems[0] for item in first.items]
    assert Counter(sides) == {"heron": 10, "ibis": 10}
    assert sides not in (sorted(sides), sorted(sides)[::-1], sides[:2] * 10)


def test_names_in_answers_and_differing_contexts_do_not_give_the_system_away():
    rows = [
        {
            "question": f"Is boat {i} ready?",
            "Claude answer": "As Claude, I say the ready boat sails.",
            "Claude contexts": "A long chunk.",
            "ready answer": "Yes.",
            "ready contexts": "Short.",
            "notes": f"note {i}",
        }
        for i in range(4)
    ]
    made = judged.rate(rows)
    assert [system.name for system in made.key.systems] == ["Claude", "ready"]
    for item in page_data(made.page)["items"]:
        assert sorted(item["contexts"]) == ["A long chunk.", "Short."]
        assert {each["text"] for each in item["answers"]} == {"As […], I say the ready boat sails.", "Yes."}
    assert "'notes'" in " ".join(made.notes)

    made = judged.rate(rows, criteria="faithfulness")
    answers = page_data(made.page)["items"][0]["answers"]
    assert next(each["contexts"] for each in answers if each["text"] == "Yes.") == ["Short."]
    assert "may hint at the system" in " ".join(made.notes)


def test_a_table_with_a_model_column_is_paired_by_question():
    rows = [
        {"model": model, "question": f"Question {i}?", "answer": f"Reply {i}"}
        for model, order in [("m1", [0, 1, 2]), ("m2", [2, 1, 0]), ("m3", [1, 0])]
        for i in order
    ]
    made = judged.rate(rows)
    items = page_data(made.page)["items"]
    assert len(items) == 6
    assert all(answer["text"][-1] == item["question"][-2] for item in items for answer in item["answers"])
    assert "leaves out 1 case" in made.notes[0]


def test_one_file_for_each_system_is_paired_whatever_the_order_of_rows():
    Path("heron.csv").write_text("question,answer\nFirst?,one\nSecond?,two")
    Path("ibis.csv").write_text("question,answer\nSecond?,TWO\nFirst?,ONE")
    made = judged.rate("heron.csv", "ibis.csv")
    assert [system.name for system in made.key.systems] == ["heron", "ibis"]
    shown = {
        item["question"]: {each["text"] for each in item["answers"]} for item in page_data(made.page)["items"]
    }
    assert shown == {"First?": {"one", "ONE"}, "Second?": {"two", "TWO"}}


def test_a_key_is_never_overwritten():
    run = scored_run("heron", OLD)
    key = judged.rate(run, out="blind").key
    with pytest.raises(judged.InputError, match="choose another --out"):
        judged.rate(run, out="blind")
    assert json.loads(Path("blind/key.json").read_text())["page"] == key.page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": 0}, "1 or more"),
        ({"mode": "pairs"}, "needs two systems"),
        ({"points": 11}, "from 2"),
        ({"criteria": "=1+1"}, "give a name"),
        ({"systems": "anser"}, "did you mean 'answer'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(judged.InputError, match=message):
        judged.rate([{"question": "Why?", "answer": "Because."}], **options)
