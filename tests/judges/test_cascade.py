"""--judge cascade:MODEL, with the real local judge. The LLM is scripted, to be right, wrong or down."""

import asyncio
import json
from itertools import count, islice
from pathlib import Path

import pytest
from llm_runs import Outcome, requests_in, result_of, run, save, write_suite
from scripted_server import ScriptedServer, failure, grade

import judged
from judged.judges.cascade.routing import audit
from judged.judges.local.judge import LocalJudge
from judged.judges.local.thresholds import Thresholds
from judged.records.scores import Sample, Scored
from judged.store.cache import Cache

SPEC = "cascade:gpt-4o-mini"
CONTEXTS = [
    "The AI Club meets on Thursday in room 4. Members pay 40 dollars a term. "
    "Guests are welcome at the first meeting.",
    "The lab opens at nine and is closed in August.",
]
QUESTION, OPENING = "When does the AI Club meet?", "The AI Club meets on Thursday."
UNSURE, INTEREST = "Anyone can come along.", "With 7% interest, three years of fees come to 273.41 dollars."


def case(answer, question=QUESTION, **fields):
    return {"question": question, "contexts": CONTEXTS, "answer": answer} | fields


GOOD, BAD = case(OPENING), case("The AI Club meets on Monday.")
DOUBTFUL, DERIVED = case(f"{OPENING} {UNSURE}"), case(f"{OPENING} {INTEREST}")
OBLIQUE = case("Members pay 40 dollars a term.", "Is the club good value?")


def is_drawn(answer, seed=0):
    return bool(audit(Sample(answer, QUESTION), {"faithfulness": Scored(1)}, seed))


def drawn(number):
    """Sure answers that the audit draws: the same sentence, spaced in other ways."""
    answers = (
        OPENING.replace(" ", " " * (1 + n % 9), 1).replace("on ", "on " + " " * (n // 9)) for n in count()
    )
    return [case(answer) for answer in islice(filter(is_drawn, answers), number)]


def strict(request):
    return grade(request, "unsupported", "off_topic")


def cascade(server, cases, **settings):
    return write_suite(server, cases, SPEC, **settings)


def values(outcome, metric="faithfulness"):
    return [score.value for score in outcome.scores(metric)]


def reports(folder):
    return [" ".join((Path(folder) / name).read_text().split()) for name in ("report.md", "report.html")]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(autouse=True)
def local_scores_are_shared(folder, home, monkeypatch):
    """The LLM's replies are not, since they are cached by the server's address."""
    monkeypatch.setenv("JUDGED_HOME", str(home))


@pytest.fixture
def server():
    with ScriptedServer() as server:
        yield server


def test_only_doubtful_claims_go_to_the_llm_and_each_claim_says_who_decided_it(server):
    server.script = strict
    document = judged.run(cascade(server, [GOOD, BAD, DOUBTFUL]), repeats=1).to_dict()
    (request,) = server.requests
    assert (request.data["claims"], request.data["answer"]) == ({"1": UNSURE}, DOUBTFUL["answer"])
    assert "relevancy" not in request.schema["properties"]
    scores = [each["scores"]["faithfulness"] for each in document["cases"]]
    assert [score["value"] for score in scores] == [1, 0, 0.5]
    deciders = [[claim["decided_by"] for claim in score["claims"]] for score in scores]
    assert deciders == [["local"], ["local"], ["local", "llm"]]
    assert (scores[2]["claims"][1]["reason"], scores[2]["risk"] > 0.8) == ("scripted as unsupported", True)
    (routing,) = document["summary"]["cascade"]
    assert (routing["answers"], routing["doubtful"], routing["audited"]) == (3, 1, 0)


def test_a_request_takes_along_the_claims_that_would_not_cause_one(server):
    likely, wrong = "The lab shuts for a summer month.", "The lab opens at noon."
    rests = [likely, f"{UNSURE} {likely}", f"{wrong} {UNSURE}", f"{wrong} {INTEREST}"]
    outcome = run(cascade(server, [case(f"{OPENING} {rest}") for rest in rests]), metrics=["faithfulness"])
    asked = {tuple(request.data["claims"].values()) for request in server.requests}
    assert asked == {(UNSURE, likely), (wrong, INTEREST)}
    assert [value == 1 for value in values(outcome)] == [True, True, False, True]


def test_a_figure_that_code_cannot_derive_goes_however_sure_the_local_judge_is(server):
    worked_out = case(f"{OPENING} Two terms cost 80 dollars.")
    invented = GOOD | {"contexts": [OPENING], "answer": f"{OPENING} The fee is 95 dollars."}
    assert judged.score(**DERIVED)["faithfulness"].risk > 0.9
    outcome = run(cascade(server, [DERIVED, worked_out, invented]))
    asked = [claim for request in server.requests for claim in request.data["claims"].values()]
    assert INTEREST in asked
    assert "The fee is 95 dollars." not in asked
    assert [score.claims[1].unconfirmed for score in outcome.scores()] == [True, False, False]
    assert (outcome.scores()[0].value, outcome.scores()[0].risk < 0.5) == (1, True)


def test_a_doubtful_relevancy_goes_alone_or_in_the_request_for_the_claims(server):
    server.script = lambda request: grade(request, relevancy="mostly")
    assert values(run(cascade(server, [OBLIQUE, GOOD])), "relevancy")[0] == 0.75
    assert ["contexts" in request.data for request in server.requests] == [False]

    standard = {"judge": SPEC, "versions": {}, "thresholds": {"relevancy_band": [0.4, 1]}}
    Path("wide.json").write_text(json.dumps(standard))
    outcome = run(cascade(server, [DOUBTFUL], calibration="wide.json"))
    assert (values(outcome), values(outcome, "relevancy"), len(server.requests)) == ([1], [0.75], 2)
    assert server.requests[1].data["answer"] == DOUBTFUL["answer"]
    assert outcome.run.info.judges[0].details["relevancy_band"] == "0.4 to 1"


def test_the_flagging_threshold_moves_verdicts_and_is_part_of_the_identity():
    usual, lax = (LocalJudge(["faithfulness"], Cache(), 1, Thresholds(flag)) for flag in (0.5, 0.9))
    sample = Sample(f"{OPENING} It meets every week.", QUESTION, tuple(CONTEXTS), metrics=("faithfulness",))
    found = [asyncio.run(judge.judge([sample], 0))[0].scores["faithfulness"] for judge in (usual, lax)]
    assert [score.value for score in found] == [0.5, 1]
    assert ("flag" in usual.identity.details, lax.identity.details["flag"]) == (False, "0.9")


def test_of_long_inputs_the_llm_sees_the_claims_surroundings_and_its_evidence(server):
    filler = " ".join(
        f"Greenhouse {n} grows ferns under glass, and volunteers water them." for n in range(180)
    )
    rows = [f"| Shelf {n} | {n + 500} | oak |" for n in range(60)]
    table = "\n".join(["| Name | Fee | Wood |", "|---|---|---|", *rows, "| Chess circle | 31 | elm |"])
    claim = "At 7% interest, the chess circle's fee grows to 37.98 in three years."
    courtesies = ["Good morning!", *["Thank you very much for your question."] * 14]
    answer = f"{' '.join(courtesies)}\n\n{claim}"
    outcome = run(cascade(server, [case(answer, contexts=[filler, table])]), metrics=["faithfulness"])
    request = server.requests[0]  # A long prompt is sent once more, to see whether the server cuts it.
    shown = [text for context in request.data["contexts"] for text in context.values()]
    assert {"| Name | Fee | Wood |", "| Chess circle | 31 | elm |"} <= set(shown)
    assert len(" ".join(shown)) < len(filler) / 2
    assert claim in request.data["claims"].values()
    assert request.data["answer"].endswith(f"{courtesies[-1]}\n\n{claim}")
    assert courtesies[0] not in request.data["answer"]
    (span,) = outcome.score().claims[-1].evidence
    assert [filler, table][span.context][span.start : span.end] == shown[0]
    assert any("evidence was long" in note for note in outcome.notes)


@pytest.mark.parametrize("failing", [False, True])
def test_verdicts_and_exit_codes_are_the_same_with_the_llm_up_down_or_wrong(failing):
    gate = {"expect": {"answer_contains_any": ["Friday" if failing else "Thursday"]}}
    cases = [DOUBTFUL, DERIVED | gate, *drawn(1), GOOD, BAD]
    found = {}
    scripts = {"up": grade, "wrong": strict, "mad": ["no"], "down": [failure(503)], "shut": [failure(401)]}
    for name, script in scripts.items():
        with ScriptedServer(script) as server:
            outcome = found[name] = run(cascade(server, cases, retries=0, concurrency=1))
        assert server.requests
        verdicts = [result.verdict for result in outcome.results]
        assert (verdicts, outcome.exit_code) == (
            ["PASS", "FAIL" if failing else "PASS", *["PASS"] * 3],
            failing,
        )
        assert values(outcome)[2:] == [1, 1, 0]
    assert [outcome.scores()[0].value for outcome in found.values()] == [1, 0.5, None, None, None]
    assert {found[name].states()[0] for name in ("mad", "down", "shut")} == {"error"}
    assert any(note.startswith("an audit failed") for note in found["mad"].notes)


def test_an_audit_changes_no_score_and_warns_only_when_the_judges_differ():
    cases = [*drawn(4), GOOD]
    local = run(write_suite(None, cases, "local"))
    for script, agreement in ((grade, 1), (strict, 0)):
        with ScriptedServer(script) as server:
            result = judged.run(cascade(server, cases), repeats=2, out=f"run{agreement}")
        assert len(server.requests) == 4
        assert all(values(Outcome(result), m) == values(local, m) for m in ("faithfulness", "relevancy"))
        audits = result.to_dict()["summary"]["cascade"][0]["audits"]
        found = [(each["metric"], each["agreement"]["value"], each["distrusted"]) for each in audits]
        assert found == [(metric, agreement, not agreement) for metric in ("faithfulness", "relevancy")]
        for report in reports(f"run{agreement}"):
            assert f"the LLM agrees on {agreement:.0%}" in report
            assert ("do not trust the local judge" in report) == (not agreement)
    assert list(audits[0]["only_llm_flagged"]) == ["c0", "c1", "c2", "c3"]


def test_the_seed_draws_a_twentieth(server):
    first, second = ({n for n in range(4000) if is_drawn(f"Answer {n}", seed)} for seed in (0, 1))
    assert 160 < len(first) < 240 and 160 < len(second) < 240 and len(first & second) < 30
    run(cascade(server, drawn(3)), seed=1)
    assert len(server.requests) == sum(is_drawn(each["answer"], 1) for each in drawn(3)) < 3


def test_repeats_measure_the_llms_noise_and_are_cached(server):
    server.script = [grade, strict, grade]
    suite = cascade(server, [DOUBTFUL, GOOD], concurrency=1)
    for _ in range(2):
        document = judged.run(suite, repeats=3).to_dict()
        repeats = [sorted(each["scores"]["faithfulness"]["repeats"]) for each in document["cases"]]
        assert (repeats, len(server.requests)) == ([[0.5, 1, 1], [1, 1, 1]], 3)
    assert [each["case"] for each in document["summary"]["metrics"][0]["noise"]["unstable"]] == ["c0"]


def test_a_spent_budget_leaves_the_sure_answers_scored_and_resume_does_the_rest(server):
    suite = cascade(server, [DOUBTFUL, DERIVED, *[GOOD] * 60])
    stopped = run(suite, max_cost=0.000001, out="a")
    assert (stopped.states(), server.requests) == (["error"] * 2 + ["scored"] * 60, [])
    assert "--max-cost" in stopped.scores()[0].reason
    assert (values(run(suite, resume=True, out="a")), len(server.requests)) == ([1] * 62, 2)


def test_a_local_run_and_a_dry_run_say_what_the_cascade_then_sends(server, cli):
    cases = [GOOD, BAD, DOUBTFUL, DERIVED, OBLIQUE, *drawn(1)]
    suite = cascade(server, cases)
    forecast = judged.run(suite, judge="local", out="a").to_dict()["summary"]["cascade"][0]["forecast"]
    line = "3 of 6 answers. For an LLM's second opinion, --judge cascade:MODEL would take 4 requests"
    assert line in " ".join(cli("run", suite, "--judge", "local").stdout.split())
    estimate = judged.estimate(suite, repeats=1).total
    assert (forecast["requests"], forecast["prompt_tokens"]) == (estimate.requests, estimate.prompt_tokens)
    assert (forecast["cost"], server.requests) == (pytest.approx(estimate.cost), [])
    assert run(suite).usage.requests == estimate.requests == 4
    assert judged.estimate(suite, repeats=1).total.requests == 0


def test_a_dry_run_of_a_live_target_assumes_the_usual_share(server):
    Path("agent.py").write_text("def answer(question):\n    raise SystemExit\n")
    suite = cascade(server, [{"question": f"Question {n}?"} for n in range(20)], target="agent.py:answer")
    estimate = judged.estimate(suite, repeats=1)
    assert estimate.usage[SPEC].requests == 7
    assert any("35% of the answers" in note for note in estimate.notes)


def test_a_batch_holds_the_doubts_and_the_audit(server):
    suite = cascade(server, [GOOD, DOUBTFUL, DERIVED, *drawn(1)])
    judged.run(suite, batch_out="batch.jsonl", repeats=1, out="a")
    doubtful, _, audited = requests_in("batch.jsonl")
    results = save([result_of(audited, strict), result_of(doubtful, strict)])
    result = judged.rejudge("a", batch_in=results, base_url=server.url)
    assert (values(Outcome(result)), server.requests) == ([1, 0.5, None, 1], [])
    assert result.to_dict()["summary"]["cascade"][0]["audits"][0]["agreement"]["value"] == 0

    sure = run(cascade(server, [GOOD, BAD]), batch_out="none.jsonl")
    assert (values(sure), requests_in("none.jsonl")) == ([1, 0], [])


def test_other_metrics_and_a_rubric_of_the_users_go_to_the_llm_for_every_answer(server):
    suite = cascade(server, [GOOD | {"reference": "On Thursday."}])
    result = judged.run(suite, metrics=["faithfulness", "correctness"], judge=[SPEC, "local"], repeats=1)
    (request,) = server.requests
    assert "references" in request.data
    assert result.to_dict()["cases"][0]["scores"]["correctness"]["value"] == 1
    assert [each["doubtful"] for each in result.to_dict()["summary"]["cascade"]] == [0, 0]

    rubric = {"inputs": ["answer", "contexts"], "per": "claim", "rubric": "Be harsh."}
    Path("faithfulness.yaml").write_text(json.dumps(rubric))
    server.script = strict
    assert values(run(suite, metrics=["faithfulness.yaml"])) == [0]


def test_score_takes_the_cascade(server):
    server.script = lambda request: grade(request, "no_claim")
    score = judged.score(**DOUBTFUL, judge=SPEC, base_url=server.url)["faithfulness"]
    assert [(c.verdict, c.decided_by) for c in score.claims] == [("supported", "local"), ("no_claim", "llm")]


def test_each_turn_is_routed_by_itself(server):
    server.script = strict
    messages = [
        ("user", QUESTION),
        ("assistant", DERIVED["answer"]),
        ("user", QUESTION),
        ("assistant", OPENING),
    ]
    row = {"messages": [{"role": role, "content": text} for role, text in messages], "contexts": CONTEXTS}
    document = judged.run([row], judge=SPEC, base_url=server.url, repeats=1).to_dict()
    claims = document["cases"][0]["scores"]["faithfulness"]["claims"]
    assert [(each["turn"], each["decided_by"]) for each in claims] == [(1, "local"), (1, "llm"), (2, "local")]
    (routing,) = document["summary"]["cascade"]
    assert (routing["answers"], routing["doubtful"], len(server.requests)) == (2, 1, 1)


def test_a_request_too_long_for_the_model_is_split_and_loses_no_evidence(server):
    more = " ".join(f"Greenhouse {n} grows ferns under glass." for n in range(50))
    outcome = run(cascade(server, [DERIVED | {"contexts": [*CONTEXTS, more]}], context_tokens=1024))
    shown = {
        text for each in server.requests for context in each.data["contexts"] for text in context.values()
    }
    assert (len(server.requests) > 1, len(shown), outcome.score().value) == (True, 54, 1)
    assert {claim for each in server.requests for claim in each.data["claims"].values()} == {INTEREST}
