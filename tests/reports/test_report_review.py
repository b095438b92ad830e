"""What a reviewer does with the page of a run: unfold, search, go back, follow links and print."""

from dataclasses import replace

import pytest
from browsing import does_not_see, go, printed, sees, sees_each
from playwright.sync_api import expect
from report_runs import POLICY, Overlap, case, open_report, run

import judged
from judged.text.normalise import normalise

GATE = {"answer_contains_any": ["days", "free"]}
CASES = [
    case("right", "Returns are free.", expect=GATE, tags=["returns"]),
    case("invented", "Cats fly free.", expect=GATE),
    case("wrong", "No idea at all.", expect=GATE, tags=["returns"]),
]


def listed(page):
    return page.locator("#rows a.id")


def link(page, name):
    return page.locator("#rows").get_by_role("link", name=name, exact=True)


@pytest.mark.firefox
def test_every_triangle_opens(page):
    step = {"tool": "find_order", "args": {"id": "A-17"}, "result": "It left the depot."}
    reply = {"answer": "Well, " * 200 + "the very end.", "steps": [step], "sources": ["handbook-9"]}
    open_report(page, run([{"id": "order", "question": "Where?", "expect": GATE}], target=lambda _: reply))
    link(page, "order").click()
    dialog = page.get_by_role("dialog")
    for title, text in [
        ("answer_contains_any", "the very end"),
        ("find_order", "depot"),
        ("Reply", "handbook-9"),
    ]:
        fold = dialog.locator("details", has=page.locator("summary", has_text=title))
        does_not_see(fold, text)
        fold.locator("summary").click()
        sees(fold, text)
    page.mouse.click(5, 300)
    expect(dialog).to_be_hidden()


@pytest.mark.firefox
def test_the_search_finds_every_spelling_that_a_gate_accepts(page):
    spellings = {"تایید": "تأیید", "مسیول": "مسئول", "خانه": "خانۀ", "کتاب": "كتـــاب", "لازم": "ﻻزم"}
    spellings |= {"۴۷": "४७", "strasse": "Straße", "it's": "it’s", "3.5": "۳٫۵"}
    assert all(normalise(typed) == normalise(written) for typed, written in spellings.items())
    open_report(page, run([case(f"c{n}", each) for n, each in enumerate(spellings.values())], judge="none"))
    for n, typed in enumerate(spellings):
        page.get_by_role("searchbox").fill(typed)
        sees_each(listed(page), [f"c{n}"])


@pytest.mark.firefox
def test_back_closes_a_case_and_forward_opens_it(page):
    open_report(page, run(CASES))
    page.get_by_label("Tag").select_option("returns")
    link(page, "wrong").click()
    page.keyboard.press("j")
    dialog = page.get_by_role("dialog")
    sees(dialog, "About right?")
    go(page, -1)
    expect(dialog).to_be_hidden()
    sees_each(listed(page), ["wrong", "right"])
    go(page, 1)
    sees(dialog, "About right?", "2 of 2")
    page.get_by_role("button", name="Close").click()
    expect(page).to_have_url(page.url.partition("#")[0] + "#tag=returns")
    go(page, 1)  # closing left no step behind for Back to stumble over
    sees(dialog, "About right?")


@pytest.mark.firefox
def test_the_controls_and_the_list_agree_with_the_address(page):
    open_report(page, run(CASES))
    search, verdict = page.get_by_role("searchbox"), page.get_by_label("Verdict")

    def shows(typed, chosen, ids):
        expect(search).to_have_value(typed)
        expect(verdict).to_have_value(chosen)
        sees_each(listed(page), ids)

    search.press_sequentially("free")
    verdict.select_option("PASS")
    page.get_by_label("Sort").select_option("Suite order")
    page.get_by_role("navigation").get_by_role("link", name="Scores").click()
    shared = page.url
    page.get_by_role("link", name="1 FAIL").click()
    shows("", "FAIL", ["wrong"])
    go(page, -1)
    shows("free", "PASS", ["right", "invented"])
    go(page, 1)
    shows("", "FAIL", ["wrong"])
    page.goto("about:blank")
    page.goto(shared)
    shows("free", "PASS", ["right", "invented"])


def test_the_view_survives_leaving_the_report(page):
    open_report(page, run(CASES))
    page.get_by_label("Verdict").select_option("FAIL")
    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_label("Verdict")).to_have_value("FAIL")
    sees_each(listed(page), ["wrong"])


@pytest.mark.firefox
def test_a_link_to_a_missing_case_says_so(page):
    open_report(page, run(CASES), "#case=<b>gone&verdict=nonsense")
    sees(page.get_by_role("alert"), "no case <b>gone")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(listed(page)).to_have_count(3)
    page.get_by_role("searchbox").fill("cats")
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.firefox
def test_enter_and_down_lead_from_the_search_to_the_first_match(page):
    open_report(page, run(CASES))
    page.keyboard.type("/returns")
    page.keyboard.press("Enter")
    expect(link(page, "wrong")).to_be_focused()
    for key in ("ArrowUp", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    sees(page.get_by_role("dialog"), "About right?")


class Harsher(Overlap):
    """Passes everything at first, and reads in earnest from its second repeat on. It gives no risks."""

    async def judge(self, samples, repeat):
        return [self.judgement(sample, 0.7 if repeat else 0) for sample in samples]

    def judgement(self, sample, needed):
        judgement = super().judgement(sample, needed)
        score = judgement.scores["faithfulness"]
        claims = tuple(replace(claim, risk=None) for claim in score.claims)
        return replace(judgement, scores=judgement.scores | {"faithfulness": replace(score, claims=claims)})


def test_riskiest_claims_come_from_every_repeat_and_open_where_they_failed(page):
    result = run(CASES, judge=Harsher(wobble=0.1), repeats=3)
    open_report(page, result)
    sees(page.locator("#riskiest li"), "Cats fly free.", "2 of 3 judgements")
    assert "2 of 3 judgements" in (result.folder / "report.md").read_text(encoding="utf-8")
    page.locator("#riskiest").get_by_role("link", name="invented").click()
    sees(page.get_by_role("dialog").get_by_role("status"), "unsupported", "No sentence has its words.")


def test_riskiest_claims_come_from_every_judge_and_trial(page):
    class Kind(Overlap):
        def claim(self, *arguments):
            return replace(super().claim(*arguments), verdict="supported", risk=0.0)

    replies = iter(["Returns are free.", "Dragons sing."])
    target = lambda _: {"answer": next(replies), "contexts": [POLICY]}  # noqa: E731
    judges = [Kind("kind"), Overlap()]
    open_report(page, run([{"id": "a", "question": "Returns?"}], judge=judges, target=target, trials=2))
    sees(page.locator("#riskiest li"), "Dragons sing.", "risk 0.50, 1 of 2 judgements")
    page.locator("#riskiest").get_by_role("link").click()
    sees_each(page.locator("dialog .claim.unsupported[aria-pressed=true]"), ["Dragons sing."])


def test_a_link_to_a_gate_lists_the_cases_that_failed_it(page):
    cases = [case(f"leak{n}", "The code is 77.", expect={"never_contains": "77"}) for n in range(2)]
    cases += [case(f"quotes{n}", "never_contains: is a gate", expect=GATE) for n in range(3)]
    open_report(page, run(cases, judge="none"))
    page.get_by_role("link", name="never_contains × 2").click()
    sees_each(listed(page), ["leak0", "leak1"])


SEVEN_GATES = {
    "answer_contains_any": ["quince"],
    "answer_contains_all": ["medlar"],
    "answer_matches": "damson",
    "min_items": 1,
    "tools_called": ["weigh"],
    "status": "persimmon",
    "never_contains": "swordfish",
}


def test_the_search_reads_earlier_turns_and_every_gate(page):
    cases = [
        {"id": "talk", "turns": ["Any apricots?", "And then?"]},
        {"id": "gates", "question": "Password?", "expect": SEVEN_GATES},
    ]
    replies = {"Any apricots?": "Only greengages.", "And then?": "Nothing.", "Password?": "swordfish"}
    open_report(page, run(cases, target=lambda message: replies[message], judge="none"))
    for typed, found in [("apricots", "talk"), ("persimmon", "gates"), ("greengages", "talk")]:
        page.get_by_role("searchbox").fill(typed)
        sees_each(listed(page), [found])


def test_a_leak_is_listed_before_other_failures(page):
    cases = [*CASES, case("leak", "swordfish", expect=SEVEN_GATES)]
    open_report(page, run(cases, judge="none"))
    sees(page.locator("#rows tr").first, "leak", "7 gates failed")
    assert page.locator("#rows .said p.bad").first.inner_text().startswith("never_contains")
    link(page, "leak").click()
    sees(page.locator("dialog .failure").first, "never_contains")


def test_a_flaky_case_opens_on_its_failure(page):
    replies = iter(["Sorry.", "Returns are free."])
    cases = [{"id": "flaky", "question": "Returns?", "expect": GATE}]
    open_report(page, run(cases, target=lambda _: next(replies), judge="none"))
    link(page, "flaky").click()
    sees(page.get_by_role("dialog"), "Failed gates", "answer_contains_any")
    sees_each(page.locator("dialog .answer"), ["Sorry."])


def test_paper_has_whole_questions_and_every_gate_or_a_sign_of_the_cut(page):
    cases = [
        case("long", "swordfish", question="Tell me " * 60 + "finally?", expect=SEVEN_GATES),
        case("endless", "free", question="on and " * 1000),
    ]
    open_report(page, run(cases, judge="none"))
    text, points = printed(page)
    assert "finally?" in text and "persimmon" in text and "…" in text.partition("endless")[2]
    assert points > 7


def test_an_open_case_prints_what_is_folded_and_why_its_claims_failed(page):
    open_report(page, run([*CASES, case("long", "Well, " * 200 + "the very end.", expect=GATE)]))
    link(page, "long").click()
    assert printed(page)[0].count("the very end.") == 2  # the gate's actual value, and the answer
    does_not_see(page.locator("dialog .failure"), "the very end")
    page.keyboard.press("Escape")
    link(page, "invented").click()
    assert "No sentence has its words." in printed(page)[0]


def test_panels_with_nothing_to_say_are_hidden(page):
    open_report(page, run([*CASES[:2], case("bare", "It is free.", contexts=[])]))
    for title in ("Where the variance comes from", "Computed metrics", "What failed", "Unstable"):
        does_not_see(page.locator("main"), title)
    link(page, "bare").click()
    expect(page.get_by_role("dialog").get_by_role("heading")).to_have_text(
        ["bare", "Question", "Answer", "Scores"]
    )


@pytest.mark.firefox
def test_back_restores_the_candidate_of_a_comparison(page):
    answers = {"old": "Returns are free.", "worse": "No idea.", "longer": "Returns are free. Cats fly."}
    runs = [run([case("a", text, expect=GATE)], name, label=name) for name, text in answers.items()]
    open_report(page, judged.compare(*runs))
    candidate, rows = page.get_by_label("Candidate", exact=True), page.locator("#rows")
    candidate.select_option(label="longer")
    page.get_by_role("link", name="1 broke").click()
    sees(rows, "No idea.")
    go(page, -1)
    sees(rows, "Cats fly.")
    expect(candidate.locator("option:checked")).to_have_text("longer")
