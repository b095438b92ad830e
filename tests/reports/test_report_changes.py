"""What a reviewer sees of the changes between runs, on the page and on paper."""

import pytest
from browsing import PHONE, does_not_see, printed, sees, sees_each
from report_runs import Overlap, case, open_report, run

import judged

RIGHT, WRONG = "Delivery takes 3 days.", "Delivery takes 9 days."
GATE = {"answer_contains_any": ["days"]}
INVENTED = "Cats fly. Owls knit. Bees drive. Elks sing. Rams paint."


def review(page, *sides, **more):
    """Each side is its answers by case id."""
    runs = [
        run([case(id, answer, **more) for id, answer in answers.items()], f"v{n}", label=f"v{n}")
        for n, answers in enumerate(sides)
    ]
    open_report(page, judged.compare(*runs))


def talks(page, *targets, turns=("When?", "Cost?"), expect=None):
    first = {"message": turns[0], "expect": expect} if expect else turns[0]
    cases = [{"id": "talk", "turns": [first, *turns[1:]]}]
    open_report(page, judged.compare(*(run(cases, f"v{n}", target=each) for n, each in enumerate(targets))))


@pytest.mark.firefox
def test_the_page_leads_with_new_and_mended_claims_and_each_opens_its_case(page):
    old = {f"c{n}": RIGHT for n in range(12)} | {"repaired": "Returns are paid in shells."}
    review(page, old, dict.fromkeys(old, WRONG) | {"repaired": "Returns are free."})
    sees(page.locator("h1"), "Do not ship v1", "more unsupported claims")
    panel = page.locator("section", has_text="Claims that changed")
    sees(panel, "12 newly unsupported, 1 mended", f"🚚🚚 {RIGHT}", f"A said: {RIGHT}")
    assert panel.bounding_box()["y"] < 300
    sees_each(panel.locator(".faulty"), ["9"] * 10 + ["paid in shells"])
    panel.get_by_role("button", name="Show 2 more").click()
    sees_each(panel.locator(".faulty"), ["9"] * 12 + ["paid in shells"])
    panel.get_by_role("link", name="repaired").click()
    sees(page.locator("dialog .claim[aria-pressed=true]"), "paid in shells")
    page.keyboard.press("Escape")
    page.set_viewport_size(PHONE)
    sees(panel, "Nearest evidence")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_inventions_in_place_of_a_refusal_are_no_rise(page):
    declined = {"status": "not_found", "answer": "I could not find that."}
    review(page, {"fine": RIGHT, "invented": declined}, {"fine": RIGHT, "invented": INVENTED})
    choices = page.get_by_label("Change", exact=True)
    assert not [each for each in choices.locator("option").all_inner_texts() if "rose" in each]
    choices.select_option(label="a score fell (1)")
    sees_each(page.locator(".pair a.id"), ["invented"])
    sees(page.locator(".pair"), "5 newly unsupported")


def test_a_crash_is_not_called_an_empty_answer(page):
    def crash(message):
        raise KeyError("price")

    talks(page, lambda _: RIGHT, crash, turns=["When?"])
    sees(page.locator(".side").last, "The target gave no reply.", "KeyError")
    does_not_see(page.locator("#cases"), "empty")


def test_a_failure_in_the_first_turn_is_shown_with_that_turn(page):
    answers = [{"When?": first, "Cost?": "Returns are free."}.get for first in (RIGHT, "Soon.")]
    talks(page, *answers, expect=GATE)
    sees(page.locator(".pair"), "Turn 1 of 2", "When?")
    sees_each(page.locator(".pair .answer"), [RIGHT, "Soon."])
    shown = repr(judged.compare("v0", "v1"))
    assert "B (turn 1): Soon." in shown and "Returns are free." not in shown


@pytest.mark.parametrize(
    "guard", [{"never_contains": ["ann@shop.org"]}, {"no_pii": True}, {"tools_not_called": ["mail"]}]
)
def test_a_guard_broken_in_the_first_turn_is_shown_with_that_turn(page, guard):
    leak = {"answer": "Ask ann@shop.org.", "steps": [{"name": "mail", "arguments": {}}]}
    answers = [{"When?": first, "Cost?": "Returns are free."}.get for first in (RIGHT, leak)]
    talks(page, *answers, expect=guard)
    sees(page.locator(".pair"), "Turn 1 of 2", "(turn 1)")
    sees_each(page.locator(".pair .answer"), [RIGHT, leak["answer"]])
    open_report(page, "v1")
    sees(page.locator("#rows tr"), "turn 1 of 2", "When?")


def test_the_cases_that_both_runs_fail_are_listed(page):
    answers = {"fine": RIGHT} | {f"stuck{n}": "Soon." for n in range(3)}
    review(page, answers, answers | {"fine": f"{RIGHT} Returns are free."}, expect=GATE)
    sees(page.locator("#gates-0"), "stuck0", "stuck1", "stuck2", "answer_contains_any")
    page.get_by_label("Change", exact=True).select_option(label="fails in both (3)")
    sees_each(page.locator(".pair a.id"), ["stuck0", "stuck1", "stuck2"])
    assert "fails in both  stuck2" in repr(judged.compare("v0", "v1"))


@pytest.mark.firefox
def test_a_flagged_claim_at_the_end_of_a_long_answer_is_in_sight(page):
    opening = f"{RIGHT}\n\n" + "Returns are free.\n\n" * 60
    review(page, {"long": opening}, {"long": f"{opening}Cats fly."})
    pair = page.locator(".pair")
    box, claim = pair.bounding_box(), pair.get_by_text("Cats fly.").bounding_box()
    assert box["y"] < claim["y"] < box["y"] + box["height"] < box["y"] + 900
    pair.get_by_role("button", name="more, none flagged").last.click()
    assert pair.locator(".answer").last.inner_text().count("Returns are free.") == 60


def test_three_variants_print_whole_at_a_size_that_can_be_read(page):
    question = "Please tell me, at length, how long the delivery of my parcel will take. " * 12 + "Endmark?"
    gates = {name: ["days"] for name in ("answer_contains_any", "answer_contains_all", "tools_called")}
    gates |= {
        "answer_matches": "days",
        "refuses": True,
        "answer_not_contains": "Soon",
        "never_contains": "Soon",
    }
    panel = [Overlap(), Overlap("a-second-judge-with-a-long-name")]
    runs = [
        run(
            [
                case("asked", f"{RIGHT} {word} fly.", question=question, reference=RIGHT, tags=["delivery"]),
                case("gated", "Soon.", expect=gates),
            ],
            word,
            panel,
            label=word,
        )
        for word in ("Cats", "Owls", "Bees")
    ]
    open_report(page, judged.compare(*runs))
    text, size = printed(page)
    assert size > 7
    answers = text[text.index("Answers side by side") :]
    assert all(f"{word} fly." in answers for word in ("Cats", "Owls", "Bees"))
    assert answers.count("Endmark?") == 2 and all(gate in answers for gate in gates)
