"""The terminal's default is one screen, and nothing grave falls off it."""

import json
from pathlib import Path

import pytest
from conftest import ROOT
from fixed_judge import FixedJudge
from report_runs import case, run

import judged
from judged.records.scores import judge_failed

AGENT = """
from report_runs import Overlap

judge = Overlap()
POLICY = ["Delivery takes 3 days. Returns are free."]
CHAT = "**Great question!** " + "Returns are free. " * 12

def version(broken, invented):
    def chat(question):
        number = int(question.split()[1])
        answer = "Soon." if number in broken else "Delivery takes 3 days."
        leak = " The code is hunter2." if number == 13 and 13 in broken else ""
        return {"answer": CHAT + answer + leak + invented * (number % 3), "contexts": POLICY}
    return chat

old = version({0, 1}, "")
new = version({1, 2, 3, 4, 5, 13}, " ارسال با پیک موتوری در همه شهرها رایگان است و زود می‌رسد.")
other = version({6}, " Cats fly.")
"""


@pytest.fixture
def suite(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=":")
    Path("agent.py").write_text(AGENT, encoding="utf-8")
    cases = "".join(
        f"- {{id: order_number_{n}, question: 'Order {n} is where?', reference: 3 days, tags: [t{n}],\n"
        "   expect: {answer_contains_any: [days], answer_matches: '\\d days', never_contains: [hunter2]}}\n"
        for n in range(14)
    )
    variants = ", ".join(f"{name}: 'agent.py:{name}'" for name in ("old", "new", "other"))
    Path("suite.yaml").write_text(f"variants: {{{variants}}}\ncases:\n{cases}")
    return "run", "suite.yaml", "--judge", "agent.py:judge"


def one_screen(done, width):
    lines = done.stdout.splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= width and "does not fit" not in done.stdout
    places = [done.stdout.index(part) for part in ("order_number_13", "\nScores", "faithfulness  ", "\nNext")]
    assert places == sorted(places)
    return done.stdout


def test_run_rejudge_and_compare_fit_one_screen_and_verbose_has_the_rest(cli, suite, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = one_screen(cli(*suite, "--variant", "old", "--variant", "new", "--out", "both"), 80)
    assert shown.startswith("Do not ship new") and "newly unsupported" in shown
    assert shown.count("order_number_13") == shown.count("never_contains: ") == 1
    one_screen(cli("rejudge", "both/new", "--judge", "agent.py:judge"), 80)
    monkeypatch.setenv("COLUMNS", "100")
    one_screen(cli("compare", "both/old", "both/new"), 100)
    everything = cli("compare", "both/old", "both/new", "--verbose").stdout
    assert all(f"order_number_{n} " in everything for n in (0, 1, 2, 3, 4, 5, 13))
    assert "It counts words." in everything and "It counts words." not in shown


def test_three_variants_with_trials_fit_too(cli, suite, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    variants = [part for name in ("old", "new", "other") for part in ("--variant", name)]
    shown = one_screen(cli(*suite, *variants, "--trials", "2"), 80)
    assert "Do not ship other" in shown and "other broke order_number_6" in shown


def test_a_leak_comes_before_other_cases_and_other_gates(cli):
    gates = {"answer_contains_any": ["days"], "answer_contains_all": ["free"], "answer_matches": "^Yes"}
    cases = [case(f"c{n}", "No.", expect=gates, regression=True) for n in range(30)]
    result = run([*cases, case("leaky", "It is hunter2.", expect=gates | {"never_contains": ["hunter2"]})])
    first = next(line for line in Path("run/report.md").read_text().splitlines() if line.startswith("| FAIL"))
    assert first.startswith("| FAIL | `leaky` | `never_contains`: ")
    assert all(gate in first for gate in gates)
    assert repr(result).index("never_contains") < repr(result).index("answer_contains_any")


def test_judging_incomplete_names_its_cause_when_only_a_repeat_failed():
    judge = FixedJudge(lambda _, repeat: judge_failed("the quota is spent") if repeat else 1.0)
    result = run([case("a", "Returns are free.")], judge=judge, repeats=2)
    assert result.summary.metrics[0].counts["error"] == 0
    for shown in (repr(result), Path("run/report.md").read_text()):
        assert "judging incomplete" in shown.splitlines()[0] and "the quota is spent" in shown.splitlines()[0]
        assert "faithfulness: 1 judgement failed" in shown


def test_panels_with_nothing_to_say_are_hidden():
    judge = FixedJudge(lambda sample, _: len(sample.answer) / 10)
    a, b = (
        run([case(f"c{n}", word * (n + 1), tags=["all"]) for n in range(4)], word, judge, repeats=1)
        for word in "ab"
    )
    assert "variance" not in repr(a)
    shown = repr(judged.compare(a, b))
    assert "no gates defined" in shown and "decide the verdict" not in shown and "By tag" not in shown


def test_the_next_step_names_the_run_by_its_label(cli):
    Path("suite.yaml").write_text(
        "target: recorded\ncases: [{id: a, question: Q, answer: A, expect: {refuses: no}}]"
    )
    command = "run", "suite.yaml", "--judge", "none"
    assert "--baseline 'first try'" in cli(*command, "--label", "first try").stdout
    assert "Nothing changed" in cli(*command, "--baseline", "first try").stdout


def test_the_answer_rate_has_its_counts(cli, suite):
    unanswerable = case("b", "I don't know.", expect={"admits_not_knowing": True})
    run([case("a", "Returns are free."), unanswerable])
    lines = cli("rejudge", "run", "--judge", "agent.py:judge").stdout.splitlines()
    assert next(line for line in lines if "answer_rate" in line).split()[-4:] == ["1", "0", "1", "0"]


def test_a_risky_claim_stands_beside_its_nearest_evidence():
    result = run([case("a", "Returns earn you a big voucher.")])
    for shown in (repr(result), Path("run/report.md").read_text()):
        assert "evidence: Returns are free." in shown


def test_a_sentence_that_shares_no_word_is_not_shown_as_evidence(cli):
    row = {"question": "Any pets?", "answer": "Cats fly to Mars.", "contexts": ["Delivery takes 3 days."]}
    Path("rows.jsonl").write_text(json.dumps(row))
    printed = cli("run", "rows.jsonl").stdout
    assert "Cats fly to Mars." in printed
    assert "Delivery takes" not in printed
