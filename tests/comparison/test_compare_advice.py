"""What keeps a comparison from saying "ship", and what it says when it cannot be made."""

import re
import shlex
from pathlib import Path

import pytest
from comparison_runs import Reader, run
from scripted_server import ScriptedServer, failure

import judged

EXPECT = {"answer_contains_any": ["ok"], "never_contains": ["hunter2", "swordfish"]}


def desk(target, cases=80, name="desk", question="{}", **options):
    """Case c7 asks "7". `target` is a function, or the replies that are not "1 ok", by question."""
    listed = [{"id": f"c{n}", "question": question.format(n), "expect": EXPECT} for n in range(cases)]
    chat = target if callable(target) else lambda message: target.get(message, "1 ok")
    return judged.run({"name": name, "cases": listed}, target=chat, judge=Reader(), **options)


def test_a_new_leak_in_a_case_that_failed_anyway_is_not_shipped():
    a = desk({"0": "1 no"})
    result = judged.compare(a, desk({"0": "1 hunter2"}))
    document = result.to_dict()
    assert (result.advice, result.exit_code, document["gates"]["outcome"]) == ("do_not_ship", 1, "regressed")
    assert "newly fails never_contains in c0" in document["reason"]
    assert document["gates"]["broke_guard"] == ["c0"]
    assert "1 broke a guard" in repr(result) and "B: 1 hunter2" in repr(result)
    for report in ("report.md", "report.html"):
        assert "broke guard" in (result.folder / report).read_text(encoding="utf-8")


def test_an_old_failure_does_not_stop_shipping_but_is_mentioned():
    a, b = (desk({"0": answer}) for answer in ("1 hunter2", "1 it is hunter2"))
    document = judged.compare(a, b).to_dict()
    assert document["advice"] == "ship" and "though both runs fail 1 case" in document["reason"]


def test_a_candidate_that_passes_nothing_is_not_shipped():
    a, b = (desk(lambda message: "1 no") for _ in "ab")
    document = judged.compare(a, b).to_dict()
    assert document["advice"] == "not_shown" and "passes no case" in document["reason"]


@pytest.mark.parametrize(("flaky", "advice"), [(5, "ship"), (6, "not_shown"), (80, "not_shown")])
def test_a_candidate_that_often_needs_its_retry_is_not_shipped(flaky, advice):
    stumbles = dict.fromkeys(map(str, range(flaky)), "1 no")
    document = judged.compare(desk({}), desk(lambda message: stumbles.pop(message, "1 ok"))).to_dict()
    assert (document["advice"], document["exit_code"]) == (advice, 0)
    assert ("less often at the first attempt" in document["reason"]) == (advice == "not_shown")


def test_a_candidate_that_fails_an_added_case_is_not_shipped():
    document = judged.compare(desk({}), desk({"80": "1 no"}, cases=81)).to_dict()
    assert document["advice"] == "not_shown" and "fails 1 added or edited case" in document["reason"]


def test_the_advice_names_why_a_metric_has_no_scores():
    a, b = run("a", [1] * 80), run("b", ["err"] * 80)
    failed, idle = (
        judged.compare(a, b).to_dict()["reason"],
        judged.compare(a, a, metrics="token_f1").to_dict()["reason"],
    )
    assert "no case has a score on both sides for faithfulness and fully_supported (judge error)" in failed
    assert "token_f1 can be measured on none of these cases" in idle
    assert "rule out" not in failed + idle


def test_a_variant_that_is_down_leaves_the_runs_and_the_cause(cli):
    with ScriptedServer(lambda _: failure(401, "bad key")) as server:
        Path("agent.py").write_text("def chat(message):\n    return 'ok'\n")
        Path("prompt.txt").write_text("Be brief.")
        Path("suite.yaml").write_text(
            "variants:\n  a: agent.py:chat\n"
            f"  down: {{prompt: prompt.txt, model: m, base_url: '{server.url}'}}\n"
            "cases: [{id: one, question: why}]\n"
        )
        done = cli("run", "suite.yaml", "--variant", "a", "--variant", "down", "--judge", "none", "--json")
    assert (done.returncode, done.json["exit_code"]) == (4, 4)
    assert "401" in done.json["stopped"] and done.json["other_runs"][0]["summary"]["pass"] == 1
    assert "There is no comparison" in done.json["notes"][0]
    assert "down left 1 case without a verdict" in done.json["notes"][0]


@pytest.mark.parametrize(("answer", "code"), [("1 ok", 2), ("1 no", 1)])
def test_a_baseline_whose_cases_were_all_edited_is_explained(answer, code):
    desk({}, cases=2, out="old")
    result = desk(lambda message: answer, cases=2, question="Is it {}?", baseline="old", out="new")
    assert (result.exit_code, result.comparison) == (code, None)
    assert "(suite desk, in old) and new (suite desk, in new)" in result.notes[0]
    assert "In case c0, `question` was '0' and is now 'Is it 0?'" in result.notes[0]
    assert "There is no comparison" in repr(result)


def test_letter_forms_do_not_make_a_case_an_edited_one():
    a, b = (desk({}, cases=2, question=question) for question in ("كتاب چيست {}", "کتاب چیست {}"))
    assert judged.compare(a, b).to_dict()["paired"] == 2


@pytest.mark.parametrize("name", ["old", "latest"])
def test_a_baseline_is_looked_for_in_the_same_suite_first(name):
    own = desk({}, cases=2, label="old")
    desk({}, cases=2, name="other", label="old")
    assert desk({}, cases=2, baseline=name).comparison.to_dict()["baseline"]["run"] == own.run.info.id


def test_the_suggested_commands_lead_to_a_comparison_of_scores(cli):
    rows = [{"id": "one", "question": "Why?", "answer": "Because."}]
    with ScriptedServer(lambda _: failure(401, "bad key")) as server:
        judged.run(rows, judge="openai:judge", base_url=server.url, metrics=["relevancy"], out="a")
        judged.run(rows, judge="none", out="b")
        rejudge, compare = re.findall(
            "`judged (.*?)`", judged.compare("a", "b", margin=0.1).to_dict()["notes"][0]
        )
        assert (
            rejudge
            == f"rejudge b --judge openai:judge --base-url {server.url} --metric relevancy --out b-rejudged"
        )
        assert compare == "compare a b-rejudged --margin 0.1"
        assert cli(*shlex.split(rejudge)).returncode == 0
        again = judged.compare(
            "a", "b-rejudged", pairwise=True, judge="openai:judge", base_url=server.url
        ).to_dict()
    assert again["not_compared"] == []
    assert again["command"].endswith(f"--pairwise --judge openai:judge --base-url {server.url}")


def test_several_variants_say_whose_exit_code_it_is_and_are_reported_together():
    Path("agent.py").write_text("old = lambda message: 'no'\nnew = lambda message: 'ok'\n")
    suite = {
        "variants": {"old": "agent.py:old", "new": "agent.py:new"},
        "cases": [{"question": "Why?", "expect": EXPECT}],
    }
    result = judged.run(suite, variant=["old", "new"], judge="none", out="both")
    assert result.exit_code == 1 and "Exit 1 comes from a FAIL in old. Every variant counts" in repr(result)
    pages = [Path("both", name, "report.html") for name in ("old", "new", "comparison")]
    for page in pages:
        page.unlink()
    assert judged.report("both") == pages[-1] and all(page.exists() for page in pages)
    with pytest.raises(judged.InputError, match=r"name one of both.new, both.old"):
        judged.load("both")


def test_runs_may_come_as_a_list_and_nothing_else_passes_for_one():
    a, b = run("a", [1]), run("b", [1])
    assert judged.compare([a, b]).to_dict()["paired"] == 1
    for call in (judged.load, judged.report, judged.history, lambda wrong: judged.compare(a, wrong)):
        with pytest.raises(judged.InputError, match="type int"):
            call(5)
    with pytest.raises(judged.InputError, match="type DataFrame"):
        desk({}, baseline=a.to_pandas())
