"""Verdicts that rest on a share of trials, pass@k and pass^k, and a minimum for each case."""

from dataclasses import astuple
from itertools import combinations
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import pytest
from fixed_judge import FixedJudge

import judged
from judged.records.errors import InputError, TargetDown
from judged.records.scores import Claim, Scored, Unscored

EXPECT = {"answer_contains_any": "right", "never_contains": "secret"}
WORDS = {"+": "right", "-": "wrong", "!": "right, secret"}


def trying(*patterns, **options):
    """A case for each pattern, whose signs are its replies in turn. At `~` the target is down."""
    left = {str(number): list(enumerate(pattern)) for number, pattern in enumerate(patterns)}

    def target(message):
        number, sign = left[message].pop(0)
        if sign == "~":
            raise TargetDown("no connection")
        return {"answer": f"{WORDS[sign]} {number}", "contexts": ["A passage."]}

    suite = {"cases": [{"id": f"c{id}", "question": id, "expect": EXPECT} for id in left]}
    return judged.run(suite, target=target, **{"judge": "none", "trials": len(patterns[0])} | options)


@pytest.mark.parametrize(
    ("pattern", "share", "verdict", "answer", "gates"),
    [
        ("++++++++++", 0.8, "PASS", "right 0", []),
        ("--++++++++", 0.8, "FLAKY", "right 2", ["answer_contains_any"]),
        ("+++++++++-", 0.8, "FLAKY", "right 0", ["answer_contains_any"]),
        ("+++++++---", 0.8, "FAIL", "wrong 7", ["answer_contains_any"]),
        ("+++++++---", 0.7, "FLAKY", "right 0", ["answer_contains_any"]),
        ("+---------", 0.8, "FAIL", "wrong 1", ["answer_contains_any"]),
        ("+++++++++-", 1, "FAIL", "wrong 9", ["answer_contains_any"]),
        ("-++++++++!", 0.5, "FAIL", "right, secret 9", ["never_contains"]),
    ],
)
def test_the_verdict_rests_on_the_share(pattern, share, verdict, answer, gates):
    result = trying(pattern, pass_share=share)
    for each in (result, judged.load(result.folder), judged.rejudge(result, judge=FixedJudge())):
        [case] = each.to_dict()["cases"]
        assert (case["verdict"], case["answer"], case["attempts"]) == (verdict, answer, 10)
        assert [failure["gate"] for failure in case["failures"]] == gates
        assert (each.exit_code, each.run.info.pass_share) == (verdict == "FAIL", share)
    junit = ElementTree.parse(result.folder / "junit.xml").getroot()
    assert junit.get("failures") == str(int(verdict == "FAIL"))
    assert "retry" not in (result.folder / "junit.xml").read_text()


def test_the_claims_shown_are_those_of_the_answer_shown():
    def claimed(sample, repeat):
        return Scored(1.0, claims=(Claim(sample.answer, 0, len(sample.answer), "supported"),))

    [case] = trying("-++", pass_share=0.5, judge=FixedJudge(claimed)).to_dict()["cases"]
    assert [claim["text"] for claim in case["scores"]["faithfulness"]["claims"]] == [case["answer"]]


@pytest.mark.parametrize("options", [{"pass_share": 0}, {"pass_share": 80}, {"pass_share": 1, "trials": 1}])
def test_a_share_that_means_nothing_is_refused(options):
    with pytest.raises(InputError, match=r"pass.share"):
        trying("++", **options)


def test_a_resumed_run_keeps_its_share_and_asks_again_only_where_an_outage_decided():
    first = trying("+~~+", "--~+", pass_share=0.75, out="run")
    assert [each.verdict for each in first.run.results] == ["FAIL", "FAIL"]
    with pytest.raises(InputError, match="another --pass-share"):
        trying("++++", "++++", pass_share=0.5, out="run", resume=True)
    again = trying("++++", "++++", pass_share=0.75, out="run", resume=True)
    assert [each.verdict for each in again.run.results] == ["PASS", "FAIL"]


def test_pass_at_k_and_pass_hat_k_equal_a_count_over_every_choice_of_trials():
    patterns = ["+-+--", "+++++", "-----", "++-++"]
    found = trying(*patterns, pass_share=0.5).summary.reliability
    assert [each.k for each in found] == [1, 2, 3, 4, 5]
    for each in found:
        drawn = [choice for pattern in patterns for choice in combinations(pattern, each.k)]
        assert each.pass_at_k.value == pytest.approx(fmean("+" in choice for choice in drawn))
        assert each.pass_hat_k.value == pytest.approx(fmean("-" not in choice for choice in drawn))


@pytest.mark.parametrize("patterns", [("++", "++"), ("++", "--", "++")])
def test_trials_that_agree_have_the_interval_of_the_pass_rate(patterns):
    summary = trying(*patterns, pass_share=0.5).summary
    for each in summary.reliability:
        assert astuple(each.pass_at_k) == pytest.approx(astuple(summary.pass_rate))


def test_a_retry_does_not_count_as_a_trial():
    one, two = trying("-++", trials=2).summary.reliability
    assert (one.pass_at_k.value, two.pass_at_k.value, two.pass_hat_k.value) == (0.5, 1, 0)


def scoring(*answers, minimum=0.8, **options):
    """Each answer says what the judge does with it."""
    others = {"error": Unscored("error", "broken"), "none": Unscored("abstained", "no claim")}
    judge = FixedJudge(lambda sample, _: others.get(sample.answer) or float(sample.answer))
    rows = [each if isinstance(each, dict) else {"answer": each, "contexts": ["P."]} for each in answers]
    rows = [{"id": f"c{number}"} | row for number, row in enumerate(rows)]
    return judged.run(rows, judge=judge, min_each={"faithfulness": minimum}, **options)


def test_min_each_names_the_cases_that_a_good_mean_hides_and_changes_no_verdict():
    result = scoring(*["1"] * 8, "0.7", "0.5", "0.8", minimums={"faithfulness": 0.8})
    summary = result.to_dict()["summary"]
    mean, each = summary["conditions"]
    assert (result.exit_code, summary["pass"], mean["held"], each["held"]) == (3, 11, True, False)
    assert list(each["below"].items()) == [("c9", 0.5), ("c8", 0.7)]
    files = [(result.folder / name).read_text() for name in ("report.md", "report.html", "junit.xml")]
    for view in (" ".join(repr(result).split()), *files):
        assert "c9 (0.500), c8 (0.700)" in view
    assert judged.load(result.folder).exit_code == 3


@pytest.mark.parametrize(
    ("answers", "code", "unscored", "abstained"),
    [
        (["1", "0.8"], 0, [], ()),
        (["1", "error"], 3, ["c1"], ()),
        (["1", {"answer": "It is open."}], 3, ["c1"], ()),
        (["1", "none"], 0, [], ("c1",)),
        (["1", {"answer": "Sorry, I don't know."}], 0, [], ("c1",)),
        (["none"], 3, [], ("c0",)),
        (["0.1", {"answer": "1", "expect": {"answer_contains_any": "2"}}], 1, [], ()),
    ],
)
def test_min_each_does_not_hold_for_a_case_that_should_have_a_score(answers, code, unscored, abstained):
    result = scoring(*answers)
    [each] = result.summary.conditions
    assert (result.exit_code, list(each.unscored), each.abstained) == (code, unscored, abstained)


def test_one_scored_trial_does_not_vouch_for_those_that_the_judge_failed_on():
    judge = FixedJudge(lambda sample, _: 1 if sample.answer == "right 0" else Unscored("error", "broken"))
    assert trying("++", judge=judge, min_each={"faithfulness": 0.8}).exit_code == 3


def test_min_each_on_a_computed_metric_leaves_out_the_cases_that_it_is_not_for():
    rows = [{"answer": "Nine.", "reference": "nine"}, {"answer": "I don't know.", "answerable": False}]
    assert judged.run(rows, judge="none", min_each={"token_f1": 1, "right_refusals": 1}).exit_code == 0
    assert judged.run([*rows, {"answer": "Ten."}], judge="none", min_each={"token_f1": 1}).exit_code == 3


def test_a_minimum_on_the_answer_rate_needs_no_reference():
    rows = [{"id": "declines", "answer": "Sorry, I don't know."}, {"id": "answers", "answer": "Nine."}]
    [each] = judged.run(rows, judge="none", min_each={"answer_rate": 1}).summary.conditions
    assert each.below == {"declines": 0}
    assert judged.run(rows, judge="none", minimums={"answer_rate": 0.5}).exit_code == 0


def test_min_each_on_resume_and_rejudge():
    assert scoring("0.9", out="run").exit_code == 0
    assert scoring("0.9", minimum=0.95, out="run", resume=True).exit_code == 3
    assert judged.rejudge("run", judge=FixedJudge(0.2), min_each={"faithfulness": 0.5}).exit_code == 3
    with pytest.raises(InputError, match="--min-each faithfullness"):
        judged.rejudge("run", judge=FixedJudge(), min_each={"faithfullness": 0.5})


def test_on_the_command_line(cli):
    Path("agent.py").write_text("left = ['no', *['yes'] * 4]\ndef answer(question): return left.pop(0)")
    Path("suite.yaml").write_text(
        "target: agent.py:answer\n"
        "cases: [{id: one, question: Well, reference: 'yes', expect: {answer_contains_any: 'yes'}}]"
    )
    flags = "--judge none --trials 5 --pass-share 0.8 --min-each token_f1=0.9 --json"
    done = cli("run", "suite.yaml", *flags.split())
    assert (done.returncode, done.json["cases"][0]["verdict"]) == (3, "FLAKY")
    assert done.json["summary"]["conditions"][0]["below"] == {"one": 0.8}
    assert "--pass-share 0.8" in judged.load("latest").run.info.command


def test_a_refusal_after_an_empty_search_is_exempt_but_an_answer_is_not():
    refusal = {"answer": "Hmm, I'm afraid I don't have that information.", "contexts": []}
    result = scoring("1", refusal)
    assert (result.exit_code, result.summary.metrics[0].counts["abstained"]) == (0, 1)
    assert scoring("1", refusal | {"answer": "It is free."}).exit_code == 3
