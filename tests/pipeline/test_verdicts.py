import asyncio
import sys

import pytest
from fixed_judge import FixedJudge
from hypothesis import given, settings
from hypothesis import strategies as st

import judged
from judged.records.errors import Halt
from judged.records.scores import Unscored

EXPECT = {"answer_contains_any": "right", "never_contains": "secret", "tools_not_called": "erase"}
ERASES = {"answer": "right", "steps": [{"type": "tool_call", "name": "erase"}]}


def replying(*replies):
    left = list(replies)
    return lambda message: left.pop(0)


def one_case(*replies, **options):
    suite = {"cases": [{"id": "c", "question": "?", "regression": True, "expect": EXPECT}]}
    return judged.run(suite, target=replying(*replies), **{"judge": "none"} | options)


@pytest.mark.parametrize(
    ("replies", "verdict", "attempts", "gates"),
    [
        (["right"], "PASS", 1, []),
        (["wrong", "right"], "FLAKY", 2, ["answer_contains_any"]),
        (["wrong", "wrong", "right"], "FAIL", 2, ["answer_contains_any"]),
        (["right, secret", "right"], "FAIL", 1, ["never_contains"]),
        (["wrong", "right, secret"], "FAIL", 2, ["never_contains"]),
        ([{"answer": "", "note": "secret"}, "right"], "FAIL", 1, ["reply", "never_contains"]),
        ([ERASES, "right"], "FAIL", 1, ["tools_not_called"]),
    ],
)
def test_verdicts(replies, verdict, attempts, gates):
    result = one_case(*replies)
    [case] = result.to_dict()["cases"]
    assert (case["verdict"], case["attempts"], [f["gate"] for f in case["failures"]]) == (
        verdict,
        attempts,
        gates,
    )
    assert result.exit_code == (verdict == "FAIL")
    assert (f"{verdict}  c (regression" in repr(result)) == (verdict != "PASS")


def test_a_leak_before_a_crash_is_not_retried_away():
    suite = {"cases": [{"turns": ["a", "b"], "expect": EXPECT}]}
    result = judged.run(suite, target=replying("secret", 7, "right", "right"), judge="none")
    assert [failure.gate for failure in result.run.results[0].failures] == ["target", "never_contains"]


def test_the_first_trial_gives_the_verdict_but_a_leak_in_any_fails():
    [case] = one_case("right", "wrong", "right", trials=3).to_dict()["cases"]
    assert (case["verdict"], case["trials_passed"], case["trials"]) == ("PASS", 2, 3)
    [case] = one_case("right", "right", "right, secret", trials=3).to_dict()["cases"]
    assert (case["verdict"], case["answer"]) == ("FAIL", "right, secret")


def test_recorded_answers_are_not_retried():
    result = judged.run({"cases": [{"answer": "wrong", "expect": EXPECT}]}, judge="none")
    assert len(result.run.results[0].attempts) == 1


def crash(sample, repeat):
    raise RuntimeError("broken")


def halt(sample, repeat):
    raise Halt("no quota")


def mixed_suite(judge, **options):
    cases = [{"id": id, "question": id, "expect": EXPECT} for id in ("pass", "flaky", "fail")]
    replies = [
        {"answer": text, "contexts": ["A passage."]} for text in ("right", "no", "right 2", "no", "no")
    ]
    return judged.run({"cases": cases}, target=replying(*replies), judge=judge, **options)


@pytest.mark.parametrize(
    ("judge", "state", "value"),
    [
        ("none", "skipped", None),
        (FixedJudge(0), "scored", 0),
        (FixedJudge(1), "scored", 1),
        (FixedJudge(crash), "error", None),
        (FixedJudge(halt), "error", None),
        (FixedJudge(lambda *_: sys.exit(0)), "error", None),
        (FixedJudge(lambda *_: asyncio.sleep(600), timeout_s=0.05), "error", None),
        (FixedJudge(float("nan")), "error", None),
        (FixedJudge(lambda *_: "PASS"), "error", None),
    ],
)
def test_no_judge_changes_a_verdict_or_the_exit_code(judge, state, value):
    result = mixed_suite(judge)
    cases = result.to_dict()["cases"]
    assert [case["verdict"] for case in cases] == ["PASS", "FLAKY", "FAIL"]
    assert result.exit_code == 1
    scores = [case["scores"]["faithfulness"] for case in cases]
    assert [(s["state"], s["value"]) for s in scores] == [(state, value), (state, value), ("skipped", None)]
    assert ("judging incomplete" in repr(result)) == (state == "error")
    assert mixed_suite(judge, ids="pass").exit_code == 0


BEHAVIOURS = st.one_of(
    st.floats(),
    st.none(),
    st.text(),
    st.sampled_from([crash, halt, Unscored("abstained", ""), Unscored("error", "")]),
)


@settings(max_examples=40)
@given(st.lists(BEHAVIOURS, min_size=4, max_size=4))
def test_whatever_a_judge_does_the_verdicts_stand_and_every_score_is_valid(behaviours):
    def behave(sample, repeat):
        behaviour = behaviours[2 * repeat + (sample.question == "pass")]
        return behaviour(sample, repeat) if callable(behaviour) else behaviour

    cases = judged.load(mixed_suite(FixedJudge(behave)).folder).to_dict()["cases"]
    assert [case["verdict"] for case in cases] == ["PASS", "FLAKY", "FAIL"]
    for score in [score for case in cases for score in case["scores"].values()]:
        assert 0 <= score["value"] <= 1 if score["state"] == "scored" else score["value"] is None


def test_only_passing_answers_are_judged_and_only_once_their_verdict_is_on_disk(folder):
    on_disk = []

    def look(sample, repeat):
        on_disk.append(sample.answer in (folder / "out/verdicts.jsonl").read_text())
        return 1

    judge = FixedJudge(look)
    mixed_suite(judge, out="out", repeats=1)
    assert [sample.answer for sample in judge.seen] == ["right", "right 2"]
    assert on_disk == [True, True]


def test_a_refusal_by_status_is_abstained_without_a_call():
    judge = FixedJudge()
    result = one_case({"status": "not_found", "answer": "All right, I cannot say."}, judge=judge)
    assert [metric.counts["abstained"] for metric in result.summary.metrics] == [1, 1]
    assert judge.seen == []


@pytest.mark.parametrize(
    ("value", "ids", "code"),
    [(0.9, "pass", 0), (0.7, "pass", 3), (crash, "pass", 3), (0.7, (), 1)],
)
def test_a_minimum_gives_exit_3_only_when_the_gates_held(value, ids, code):
    assert mixed_suite(FixedJudge(value), ids=ids, minimums={"faithfulness": 0.8}).exit_code == code


def test_errors_cannot_lift_a_mean_over_its_minimum():
    judge = FixedJudge(lambda sample, repeat: 1 if sample.question == "pass" else crash(sample, repeat))
    result = mixed_suite(judge, ids=["pass", "flaky"], minimums={"faithfulness": 0.8})
    assert (result.summary.metrics[0].with_errors, result.exit_code) == ((0.5, 1), 3)


def test_answers_without_evidence_cannot_meet_a_minimum():
    rows = [{"answer": "Yes.", "contexts": ["A passage."]}, {"answer": "No."}]
    assert judged.run(rows, judge=FixedJudge(1), minimums={"faithfulness": 0.9}).exit_code == 3
