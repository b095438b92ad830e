"""A conversation on the page of a run: each turn's claims, and where each piece of evidence came from."""

import shutil
from dataclasses import replace

import pytest
from browsing import does_not_see, sees, sees_each
from conftest import ROOT
from report_runs import POLICY, Overlap, case, open_report, run

import judged

SAID = {
    "How long is delivery?": {"answer": "Delivery takes 900 days.", "contexts": [POLICY]},
    "And my parcel?": {
        "answer": "Your parcel left the depot.",
        "steps": [{"tool": "track", "args": {"id": 7}, "result": "Your parcel left the depot today."}],
    },
}


@pytest.mark.firefox
def test_each_turn_has_its_own_claims_and_the_evidence_says_where_it_is_from(page):
    open_report(page, run([{"id": "talk", "turns": list(SAID)}], target=lambda message: SAID[message]))
    sees(page.locator("#riskiest li"), "Delivery takes 900 days.", "turn 1")
    sees(page.locator("#rows tr"), "turn 1 of 2", "How long is delivery?", "Delivery takes 900 days.")
    page.locator("#riskiest").get_by_role("link").click()
    first, second = page.locator("dialog .turn").all()
    sees_each(first.locator(".claim.contradicted"), ["Delivery takes 900 days."])
    sees(first, "faithfulness 0.00", "The numbers differ.", "no. 1 (passage, turn 1)")
    sees_each(page.locator("dialog mark"), ["🚚🚚 Delivery takes 3 days."])
    sees_each(page.locator(".origin"), ["Passage, turn 1", "Tool result, turn 2: came after this claim"])

    second.locator(".claim.supported").click()
    sees(second, "faithfulness 1.00", 'track({"id":7})', "no. 2 (tool result, turn 2)")
    sees(page.locator("dialog mark"), "Your parcel left the depot today.")
    does_not_see(first, "The numbers differ.")


def test_a_log_labels_its_system_prompt_and_what_the_user_stated(page):
    messages = [
        {"role": "system", "content": "You work for a shop. Returns are free."},
        {"role": "user", "content": "My kettle is blue. Can I return it?"},
        {"role": "assistant", "content": "Returns are free."},
    ]
    open_report(page, judged.run([{"id": "log", "messages": messages}], judge=Overlap()), "#case=log")
    sees_each(page.locator(".origin"), ["System prompt", "User's statement"])


def test_a_failure_is_shown_in_its_turn(page):
    def target(message):
        if message == "Two?":
            raise RuntimeError("the line went dead")
        return "Fine."

    cases = [{"id": "cut", "turns": ["One?", "Two?", "Three?"]}]
    open_report(page, run(cases, target=target, judge="none"), "#case=cut")
    first, second, third = page.locator("dialog .turn").all()
    does_not_see(first, "failed a gate")
    sees(second, "failed a gate", "The target gave no reply.")
    sees(third, "did not get this far")


def test_a_claim_says_who_decided_it(page):
    class Shared(Overlap):
        def claim(self, *arguments):
            claim = super().claim(*arguments)
            return replace(claim, decided_by="llm" if claim.failed else "local")

    open_report(page, run([case("a", "Returns are free. Cats fly.")], judge=Shared()), "#case=a")
    for words, who in [("Returns are free.", "the local judge"), ("Cats fly.", "the LLM")]:
        page.get_by_role("button", name=words).click()
        sees(page.get_by_role("dialog").get_by_role("status"), f"decided by {who}")


def test_a_run_of_an_earlier_release_opens_with_its_claims(page):
    shutil.copytree(ROOT / "tests/inputs/run_format_1/local", "old")
    judged.report("old")
    open_report(page, "old")
    page.locator("#rows a").first.click()
    page.locator("dialog .claim").first.click()
    sees(page.get_by_role("dialog").get_by_role("status"), "risk")
    sees(page.locator(".origin").first, "Passage")
