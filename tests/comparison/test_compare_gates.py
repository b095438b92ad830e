"""Comparing verdicts: what broke, whether it breaks again, and what the target spent."""

import shutil
from pathlib import Path

import pytest
from comparison_runs import Reader
from conftest import ROOT
from scripted_server import Message, ScriptedServer

import judged
from judged.comparison.making import load_comparison

AGENT = """
from collections import Counter

def agent(failures):
    calls = Counter()

    def chat(message):
        calls[message] += 1
        return "0 no" if calls[message] <= failures.get(message, 0) else "1 ok"

    return chat

old = agent({"fixed": 99, "hopeless": 99})
new = agent({"broken": 99, "unlucky": 2, "shaky": 1, "hopeless": 99})
"""
SUITE = """
name: desk
variants: {old: "agent.py:old", new: "agent.py:new"}
defaults: {expect: {answer_contains_any: [ok]}}
cases:
  - {id: steady, question: steady, tags: [easy]}
  - {id: fixed, question: fixed, tags: [easy]}
  - {id: broken, question: broken, tags: [hard]}
  - {id: unlucky, question: unlucky, tags: [hard]}
  - {id: shaky, question: shaky}
  - {id: hopeless, question: hopeless}
"""


@pytest.fixture
def suite():
    Path("agent.py").write_text(AGENT)
    Path("suite.yaml").write_text(SUITE)
    return "suite.yaml"


def test_variants_that_run_together_have_their_broken_cases_tried_again(suite):
    result = judged.run(suite, variant=["old", "new"], judge=Reader(), out="both").comparison
    document = result.to_dict()
    gates = document["gates"]
    assert (document["advice"], gates["outcome"], result.exit_code) == ("do_not_ship", "regressed", 1)
    assert (gates["broke"], gates["fixed"]) == (["broken", "unlucky"], ["fixed"])
    assert (gates["turned_flaky"], gates["still_failing"]) == (["shaky"], ["hopeless"])
    assert document["rechecks"] == {"broken": "reproducible", "unlucky": "unstable"}
    change = gates["changes"][0]
    assert (change["a"]["answer"], change["b"]["answer"]) == ("1 ok", "0 no")
    assert change["b"]["failures"][0]["gate"] == "answer_contains_any"
    rates = gates["first_attempt"]
    assert (rates["a"], rates["b"], rates["mcnemar_p"]) == pytest.approx((4 / 6, 2 / 6, 0.625))
    assert {tag: (t["passed_a"], t["passed_b"]) for tag, t in document["tags"].items()} == {
        "easy": (1, 2),
        "hard": (2, 0),
    }
    assert "broken (reproducible)" in repr(result)
    assert load_comparison(result.folder).deciding.gates.broke[1].stability == "unstable"


def test_a_stored_baseline_is_not_tried_again(suite, cli):
    cli("run", suite, "--variant", "old", "--judge", "none")
    cli("run", suite, "--variant", "new", "--judge", "none", "--baseline", "latest")
    compared = cli("compare", "old", "new", "--require-no-worse", "--json")
    assert (compared.returncode, compared.json["gates"]["broke"]) == (1, ["broken", "unlucky"])
    assert compared.json["rechecks"] == {}
    assert cli("compare", "old", "old", "--json").json["gates"]["outcome"] == "held"


def test_better_scores_do_not_make_up_for_one_broken_case():
    cases = [
        {"id": f"c{n}", "question": str(n), "expect": {"answer_contains_any": ["ok"]}} for n in range(99)
    ]
    a = judged.run({"cases": cases}, target=lambda message: "0.1 ok", judge=Reader())
    b = judged.run(
        {"cases": cases}, target=lambda message: "1 no" if message == "0" else "1 ok", judge=Reader()
    )
    result = judged.compare(a, b)
    assert result.to_dict()["metrics"]["faithfulness"]["outcome"] == "better"
    assert (result.advice, result.exit_code) == ("do_not_ship", 1)


def test_trials_count_as_one_case_and_each_refusal_counts():
    suite = {"cases": [{"id": "only", "question": "Why?"}]}
    replies = iter(["1", "decline", "0.5", "decline"])
    a = judged.run(suite, target=lambda message: "1", judge=Reader(), trials=4)
    b = judged.run(suite, target=lambda message: next(replies), judge=Reader(), trials=4)
    document = judged.compare(a, b).to_dict()
    assert (document["metrics"]["faithfulness"]["n"], document["metrics"]["faithfulness"]["b"]) == (1, 0.75)
    assert document["answer_rate"]["b"] == 0.5


def test_the_example_prompts_are_compared_on_tokens_cost_and_latency(monkeypatch):
    def model(request):
        cheerful = "cheerful" in request.prompt
        assert "50 minutes" in request.prompt
        return Message("It is £9." if cheerful else "I don't know.", prompt_tokens=2000 if cheerful else 1000)

    shutil.copytree(ROOT / "golden" / "prompts", "prompts")
    with ScriptedServer(model) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        document = judged.run("prompts", variant=["careful", "friendly"], judge="none").comparison.to_dict()
    assert document["rechecks"] == {"wifi": "reproducible", "senior_fare": "reproducible"}
    spent = document["resources"]
    assert list(spent) == ["latency_median", "latency_p95", "tokens", "cost"]
    assert spent["tokens"]["delta"] == pytest.approx(1000, abs=5)
    assert spent["cost"]["ratio"] > 1.5


def test_two_ragas_files_become_a_migration_review_in_three_commands(cli):
    for name in ("old", "new"):
        assert cli("run", ROOT / "golden" / "migration" / f"{name}_model.csv", "--out", name).returncode == 0
    review = cli("compare", "old", "new", "--out", "review", "--json")
    assert (review.returncode, review.json["advice"], review.json["paired"]) == (0, "do_not_ship", 36)
    assert review.json["metrics"]["fully_supported"]["outcome"] == "worse"
    assert "Do not ship new" in Path("review/report.md").read_text(encoding="utf-8")
