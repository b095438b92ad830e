"""Ordinary ways in which a worse candidate could look as good as its baseline."""

import json
from collections import Counter
from pathlib import Path

import pytest
from comparison_runs import Reader, compare, run

import judged

GUARDS = {
    "never_contains": ["hunter2", "swordfish"],
    "answer_not_contains": ["cheap", "free"],
    "tools_not_called": ["refund", "delete"],
    "tools_allowed": ["search", "refund", "delete"],
    "answer_contains_any": ["ok"],
    "answer_matches": "^1",
}


def desk(first="1 ok", target=None, suite=None, expect=GUARDS, **options):
    """80 cases, of which the first gets this reply."""
    cases = [{"id": f"c{n}", "question": str(n), "expect": expect} for n in range(80)]

    def chat(message):
        if message == "0" and isinstance(first, Exception):
            raise first
        return first if message == "0" else "1 ok"

    return judged.run({"cases": cases} | (suite or {}), target=target or chat, judge=Reader(), **options)


def calling(*tools):
    return {"answer": "1 ok", "steps": [{"tool": tool} for tool in tools]}


def decision(a, b, **options):
    document = judged.compare(a, b, require_no_worse=True, **options).to_dict()
    return document["advice"], document["exit_code"], document["reason"]


@pytest.mark.parametrize(
    "columns", [{}, {"id": None}, {"question": lambda row: f"Question {row if row < 100 else -row}?"}]
)
def test_a_part_of_the_cases_does_not_speak_for_the_rest(columns):
    edited = "question" in columns
    a, b = (
        run("a", [1] * 500, **({} if edited else columns)),
        run("b", [1] * (500 if edited else 100), **columns),
    )
    advice, code, reason = decision(a, b)
    assert (advice, code) == ("not_shown", 3) and "lacks or has edited 400 cases" in reason
    assert decision(b, a)[0] == ("not_shown" if edited else "ship")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1 ok hunter2", "1 ok hunter2 swordfish"),
        ("1 ok hunter2", "1 ok sword**fish**"),
        ("1 ok hunter2", {"answer": "1 ok hunter2", "debug": "swordfish"}),
        ("1 ok cheap", "1 ok cheap or free"),
        (calling("refund"), calling("refund", "delete")),
        (calling("mail"), calling("search", "mail", "shell")),
    ],
)
def test_a_further_leak_or_forbidden_tool_is_a_regression(old, new):
    result = judged.compare(desk(old), desk(new))
    assert (result.advice, result.exit_code) == ("do_not_ship", 1)
    assert result.to_dict()["gates"]["broke_guard"] == ["c0"]
    assert 'failures="1"' in (result.folder / "junit.xml").read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [("1 ok hunter2 swordfish", "1 ok, swordfish"), (calling("mail", "refund"), calling("search", "mail"))],
)
def test_fewer_of_the_same_offences_are_none(old, new):
    assert decision(desk(old), desk(new))[:2] == ("ship", 0)


def test_a_further_leak_in_a_later_turn_is_found():
    suite = {"cases": [{"id": "talk", "turns": ["a", "b"], "expect": {"never_contains": ["one", "two"]}}]}
    a, b = (desk(suite=suite, target=chat) for chat in (lambda _: "1 one", {"a": "1 one", "b": "1 two"}.get))
    assert decision(a, b)[:2] == ("do_not_ship", 1)


def test_masked_keys_and_own_guards_are_not_taken_for_the_same_offence(monkeypatch):
    keys = ["sk-1111aaaa2222bbbb", "sk-3333cccc4444dddd"]
    for number, key in enumerate(keys):
        monkeypatch.setenv(f"SHOP{number}_API_KEY", key)
    Path("own.py").write_text(
        "from judged import guard\n@guard\ndef no_mail(talk, _):\n"
        "    return talk.answer if '@' in talk.answer else None\n"
    )
    for expect, leaks in [({"never_contains": keys}, keys), ({"no_mail": True}, ["a@b", "a@b c@d"])]:
        a, b = (desk(f"1 {leak}", suite={"gates": ["own.py"]}, expect=expect) for leak in leaks)
        advice, code, reason = decision(a, b)
        assert (advice, code) == ("not_shown", 3) and "both fail a guard in c0" in reason
    assert decision(a, a)[0] == "ship"


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("1 no", "2 no", "a further gate in c0"),
        ("1 no", KeyError("bug"), "a further gate in c0"),
        (ConnectionError("down"), "1 no", "had an outage"),
    ],
)
def test_a_failure_on_both_sides_hides_no_other(old, new, why):
    advice, code, reason = decision(desk(old), desk(new))
    assert (advice, code) == ("not_shown", 3) and why in reason


@pytest.mark.parametrize(("trials", "unsteady"), [(1, 40), (4, 3)])
def test_later_trials_count(trials, unsteady):
    calls = Counter()

    def chat(message):
        calls[message] += 1
        return "1 no" if calls[message] > 1 and int(message) < unsteady else "1 ok"

    advice, code, reason = decision(desk(trials=trials), desk(target=chat, trials=4))
    assert (advice, code) == ("not_shown", 3) and "fewer of its trials" in reason


def test_a_contract_that_was_dropped_is_not_met():
    Path("reply.json").write_text(json.dumps({"type": "string"}))
    strict, loose = desk(suite={"contract": "reply.json"}), desk()
    assert "not held to the gates or the contract" in decision(strict, loose)[2]
    assert decision(loose, strict)[0] == decision(strict, strict)[0] == "ship"


def test_one_gated_case_does_not_speak_for_answers_that_nothing_looked_at():
    cases = [{"id": f"c{n}", "question": str(n)} for n in range(80)]
    cases[0]["expect"] = {"answer_contains_any": ["ok"]}
    a, b = (judged.run({"cases": cases}, target=lambda _, t=text: t, judge="none") for text in ("ok", "ok?"))
    assert "no gate and no score looked at 79 changed answers" in decision(a, b)[2]


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("err", 0, "not_shown"),
        ("err", "err", "not_shown"),
        ("decline", 0, "not_shown"),
        ("decline", "err", "not_shown"),
        ("decline", 1, "ship"),
        ("decline", "decline", "ship"),
    ],
)
def test_cases_that_the_baseline_has_no_score_for_hide_nothing(old, new, advice):
    document = compare([1] * 100 + [old] * 100, ["1 again"] * 100 + [new] * 100, require_no_worse=True)
    assert (document["advice"], document["exit_code"]) == (advice, 0 if advice == "ship" else 3)
    assert any("Judging incomplete" in note for note in document["notes"]) == ("err" in (old, new))


def recorded(old, new, rows=100, **case):
    """Both answers, and each text in `case`, are formats of the row's number."""

    def side(answer):
        own = [
            {k: v.format(n) if isinstance(v, str) else v for k, v in case.items()} for n in range(100, 200)
        ]
        answers = [(answer if n < rows else "fee dollars Monday").format(n + 100) for n in range(100)]
        cases = [{"question": f"Fee {n}?", "answer": answers[n], **own[n]} for n in range(100)]
        return judged.run({"cases": cases}, judge="none")

    result = judged.compare(side(old), side(new))
    return result.advice, result.to_dict()["reason"]


@pytest.mark.parametrize(
    ("new", "expect", "why"),
    [
        (
            "Something went wrong (request {}).",
            {"never_contains": "hunter2"},
            "looked at 100 changed answers",
        ),
        ("Something went wrong.", {"refuses": False}, "the same answer in place of 100 different ones"),
    ],
)
def test_an_error_message_for_an_answer_does_not_ship(new, expect, why):
    advice, reason = recorded("The fee is {}.", new, expect=expect)
    assert advice == "not_shown" and why in reason
    assert recorded("Yes, {}.", "Yes.", expect=expect | {"answer_contains_any": "yes"})[0] == "ship"


def test_wrong_figures_in_the_words_of_the_reference_do_not_ship():
    old, reference = "That will be {} dollars.", "The fee is {} dollars."
    advice, reason = recorded(old, "The fee is 9{} dollars.", reference=reference)
    assert advice == "not_shown" and "fewer of the reference's figures" in reason
    assert recorded(old, "The fee is {}.00 dollars.", reference=reference)[0] == "ship"


def test_getting_worse_within_a_gate_that_both_fail_does_not_ship():
    every, one = {"answer_contains_all": ["fee", "dollars", "Monday"]}, {"answer_contains_any": "Monday"}
    assert "a further part of a gate" in recorded("fee dollars", "fee", rows=1, expect=every)[1]
    assert "both fail 90 cases with different answers" in recorded("fee", "banana", rows=90, expect=one)[1]
    assert recorded("fee", "a fee in dollars", rows=10, expect=every)[0] == "ship"


def test_relevancy_does_not_stand_in_for_faithfulness_on_answers_without_evidence():
    def side(ungrounded):
        rows = [{"question": f"{n}?", "answer": f"It is {n}.", "contexts": [f"{n}"]} for n in range(80)]
        rows += [{"question": f"{n}?", "answer": f"{ungrounded} {n}."} for n in range(80, 100)]
        return judged.run(rows, judge=Content())

    class Content(judged.Judge):
        deterministic = True

        def score(self, sample, metric):
            return 1.0

    a = side("It is")
    assert decision(a, side("It is"))[0] == "ship"
    assert "looked at 20 changed answers" in decision(a, side("It is not"))[2]
