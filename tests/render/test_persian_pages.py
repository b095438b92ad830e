"""Right-to-left text on a page, as it is painted."""

import re

import pytest
from browsing import PHONE, painted, sees_each
from playwright.sync_api import expect
from rated_runs import fill_in
from report_runs import Overlap, case, open_report, run

import judged

pytestmark = pytest.mark.firefox

WHOLE = [
    "021-9100-1234",
    "۰۲۱-۹۱۰۰-۱۲۳۴",
    "٠٢١-٩١٠٠-١٢٣٤",
    "021 91001234",
    "+98 21 9100 1234",
    "+989121234567",
    "(021) 9100-1234",
    "6037 9912 3456 7890",
    "6037-****-****-7890",
    "IR82 0540 1026 8002",
    "2026-03-21",
    "1234-AB",
    "https://shop.example/help/",
]
DIRECTIONS = {
    "به https://shop.example/help/returns/how-to-send-it-back بروید.": "rtl",
    "[راهنما](https://shop.example/a/guide/to/the/returns) را ببینید.": "rtl",
    "Samsung Galaxy S24 Ultra و iPhone 15 Pro Max موجودند.": "rtl",
    "iphone 15 pro max دارید؟": "rtl",
    "کتاب The Lord of the Rings را دارید؟": "rtl",
    'خطای "the server could not be reached at this time" یعنی اتصال قطع است.': "rtl",
    "Contact علی رضایی for help.": "ltr",
    "The shop is called دیجی کالا": "ltr",
    "سلام is the word that they use for hello.": "ltr",
}


def test_numbers_and_codes_read_from_the_left(page):
    cases = [case(f"c{n}", f"شماره {each} است.") for n, each in enumerate([*WHOLE, "3-5", "10:00-12:00"])]
    open_report(page, run(cases, judge="none"))
    *whole, days, hours = (painted(each) for each in page.locator("#rows .said p:last-child").all())
    assert whole == [f".تسا {each} هرامش" for each in WHOLE]
    assert "5-3" in days and "12:00-10:00" in hours  # a range reads like the words around it


def test_a_number_stays_whole_in_claims_evidence_and_failed_gates(page):
    text = "تلفن ما 021-9100-1234 است."
    cases = [case("claim", text, contexts=[text]), case("gate", text, expect={"answer_contains_any": ["x"]})]
    open_report(page, run([*cases, case("other", "تلفن ما 021-9100-5678 است.", contexts=[text])]))
    assert "021-9100-1234" in painted(page.locator("#gates li"))
    assert "021-9100-5678" in painted(page.locator("#riskiest li"))
    page.locator("#rows").get_by_role("link", name="claim").click()
    page.locator("dialog .claim").click()
    for part in ("dialog .answer", "dialog .context"):
        assert "021-9100-1234" in painted(page.locator(part))
    assert page.locator("dialog .answer").inner_text() == text  # what is copied has no marks in it


def test_links_and_names_do_not_turn_a_sentence(page):
    open_report(page, run([case(f"c{n}", text) for n, text in enumerate(DIRECTIONS)], judge="none"))
    answers = page.locator("#rows .said p:last-child")
    sees_each(answers, list(DIRECTIONS))
    for answer, direction in zip(answers.all(), DIRECTIONS.values(), strict=True):
        expect(answer).to_have_css("direction", direction)


def test_json_and_lines_in_the_other_script_keep_their_order(page):
    result = '{"وضعیت": "ارسال شد", "شهر": "تهران"}'
    answer = "سفارش شما ارسال شد و فردا می‌رسد. پیام سامانه این است:\nYour order has shipped."
    open_report(page, run([case("a", answer, contexts=[result])], judge="none"), "#case=a")
    assert painted(page.locator("dialog .answer")).endswith("Your order has shipped.")
    assert painted(page.locator("dialog .context p")) == '{"تیعضو": "دش لاسرا", "رهش": "نارهت"}'


def test_names_keep_their_places_beside_their_counts(page):
    result = run([case(id, "Returns are free.") for id in "abc"])
    form = judged.rate(result, out="form", criteria=["relevancy"]).page
    judged.ratings(fill_in(form, "علی", lambda item: 4), fill_in(form, "مریم", lambda item: 2, only={1, 2}))
    open_report(page, result)
    lines = [painted(each) for each in page.locator("#people :is(p, tr)", has_text="مریم").all()]
    assert re.search(r"میرم\W*2", lines[0])


def test_names_in_a_message_keep_its_order(page):
    cases = [case(id, "Returns are free today.") for id in ("علی", "مریم")]
    open_report(page, run(cases, judge=Overlap(wobble=0.2), repeats=2))
    assert re.search("یلع, ?میرم", painted(page.locator("#trust dd", has_text="unstable")))


def test_a_number_is_not_broken_across_lines(page):
    page.set_viewport_size(PHONE)
    answer = " ".join(f"{'کارت ' * words}6037-9912-3456-7890" for words in range(1, 8))
    open_report(page, run([case("a", answer)], judge="none"), "#case=a")
    assert painted(page.locator("dialog .answer")).count("6037-9912-3456-7890") == 7
