"""`judged draft RUN`: what went wrong in a run, as cases that load and fail for the same fault."""

import asyncio
import json

import pytest
import yaml
from conftest import ROOT

import judged

POLICY = "Unused items can be returned within 30 days of delivery. Refunds go to the original card."
ASKED = {"question": "How long do I have to return an item?", "contexts": [POLICY]}
RIGHT = "Unused items can be returned within 30 days of delivery."


def verdicts(suite, **options):
    return {each.case.id: each.verdict for each in judged.run(suite, judge="none", **options).run.results}


def test_a_logs_unfaithful_answers_get_gates_that_a_right_answer_passes(cli, folder):
    rows = [
        ASKED | {"answer": RIGHT},
        ASKED | {"answer": "Unused items can be returned within **90 days** of delivery."},
        ASKED | {"answer": f"{RIGHT}\n\n# You also get a free gift voucher."},
        ASKED | {"answer": "Sorry, I don't know.", "reference": "Within 30 days."},
    ]
    (folder / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    judged.run("log.jsonl")
    done = cli("draft", "latest", "--json")
    added = {case["id"]: case["added"] for case in done.json["cases"]}
    assert (done.returncode, done.json["suite"]) == (0, "regressions.yaml")
    assert added.keys() == {"log-2", "log-3", "log-4"}
    assert added["log-2"] == {"answer_has_figures": ["30"]} and added["log-4"] == {"refuses": False}
    assert verdicts("regressions.yaml") == dict.fromkeys(added, "FAIL")
    assert verdicts("regressions.yaml", target=lambda message: RIGHT) == dict.fromkeys(added, "PASS")
    with pytest.raises(judged.InputError, match="already exists"):
        judged.draft("latest")


def test_a_failed_case_keeps_its_gates_and_what_they_need(folder):
    result = judged.run(ROOT / "golden/campus", variant="invents_password", judge="none")
    made = judged.draft(result, out="golden/more.yaml")
    assert [(case.id, case.reason) for case in made.cases] == [("wifi_password", "failed")]
    [again] = judged.run(made.path, judge="none").run.results
    [first] = [each for each in result.run.results if not each.passed]
    assert again.case.regression and again.failures == first.failures
    agent = f"{ROOT}/golden/campus/agent.py:ChatSession"
    assert verdicts(made.path, target=agent) == {"wifi_password": "PASS"}


def test_a_fault_in_an_earlier_turn_is_gated_in_that_turn():
    result = judged.run(ROOT / "golden/orders", variant="overclaims", ids="cancel_too_late")
    made = judged.draft(result)
    [case] = yaml.safe_load(made.path.read_text())["cases"]
    assert "answer_not_contains" in case["turns"][1]["expect"]
    for agent, verdict in (("Overclaims", "FAIL"), ("Agent", "PASS")):
        target = f"{ROOT}/golden/orders/agent.py:{agent}"
        assert verdicts(made.path, target=target) == {"cancel_too_late": verdict}


def test_awkward_replies_load_again_and_outages_are_left_out():
    replies = {"empty": "", "yaml": "- a: ${HOME} {{x}}\n\x07# no", "fa": "نمی‌دانم"}

    async def agent(message):
        return replies[message] if message in replies else await asyncio.Event().wait()

    cases = [
        {"id": id, "question": id, "expect": {"answer_contains_all": "yes"}} for id in [*replies, "down"]
    ]
    made = judged.draft(judged.run({"cases": cases}, target=agent, judge="none", timeout_s=0.5))
    again = judged.run(made.path, judge="none").run.results
    assert {each.case.id: each.answer for each in again} == replies and not any(each.passed for each in again)
    assert "1 case in which the target was only down" in repr(made)


def test_a_clean_run_writes_nothing_and_a_run_takes_no_model(folder):
    result = judged.run({"cases": [ASKED | {"answer": RIGHT}]}, judge="none", out="run")
    assert judged.draft(result).path is None and not (folder / "regressions.yaml").exists()
    with pytest.raises(judged.InputError, match="takes no --model"):
        judged.draft("run", model="gpt-4o")
