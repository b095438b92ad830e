"""The real deepeval and ragas as judges."""

import sys
from pathlib import Path

import pytest
from llm_runs import CASE, cases, judge, run, write_suite
from peer_script import peer_reply
from scripted_server import ScriptedServer, embeddings, failure

from judged.records.errors import InputError

both = pytest.mark.parametrize("spec", ["deepeval:gpt-4o-mini", "ragas:gpt-4o-mini"])


def faithfulness(spec, **replies):
    with ScriptedServer(lambda request: peer_reply(request, **replies)) as server:
        return judge(server, spec=spec, metrics=["faithfulness"]).score()


@pytest.mark.parametrize(("spec", "requests"), [("deepeval:gpt-4o-mini", 5), ("ragas:gpt-4o-mini", 7)])
def test_their_metrics_gain_our_cost_repeats_and_cache(spec, requests):
    with ScriptedServer(peer_reply) as server:
        suite = write_suite(server, spec=spec)
        outcome = run(suite)
        assert (outcome.score().value, outcome.score("relevancy").value) == (1, 1)
        assert len(server.requests) == outcome.usage.requests == requests
        assert outcome.usage.cost > 0
        assert run(suite, repeats=2).states() == ["scored"]
    # The second repeat asks the model again, but the embeddings are the same.
    assert len(server.requests) == requests + 5
    assert {path.name for path in Path().iterdir()} <= {"suite.json", ".judged"}


@both
def test_unsupported_claims_count_against_faithfulness(spec):
    score = faithfulness(spec, verdicts=[True, True, False, False, False, False])
    assert (score.value, score.risk) == (pytest.approx(1 / 3), 1)
    assert "not there" in score.reason


@both
@pytest.mark.parametrize(
    "verdicts", [[True] * 2, [True] * 7, [], [-1] * 6], ids=["few", "many", "none", "off"]
)
def test_verdicts_that_do_not_match_the_claims_are_an_error(spec, verdicts):
    score = faithfulness(spec, verdicts=verdicts)
    assert score.state == "error"
    assert "verdict" in score.reason


@both
def test_no_claims_and_refusals_are_abstained(spec):
    assert faithfulness(spec, claims=[]).state == "abstained"
    with ScriptedServer(peer_reply) as server:
        outcome = judge(server, [CASE | {"answer": "I don't know."}], spec=spec)
    assert outcome.states() == outcome.states("relevancy") == ["abstained"]


@both
def test_one_case_that_keeps_getting_429_is_the_only_error(spec):
    with ScriptedServer(lambda r: failure(429, "busy") if "has 3 " in r.prompt else peer_reply(r)) as server:
        outcome = judge(server, cases(10), spec=spec, metrics=["faithfulness"], retries=0)
    assert outcome.states() == ["scored"] * 3 + ["error"] + ["scored"] * 6
    assert "429" in outcome.scores()[3].reason


@both
def test_a_bad_key_stops_them_too(spec):
    with ScriptedServer([failure(401)]) as server:
        outcome = judge(server, cases(10), spec=spec, concurrency=1)
    assert (outcome.states(), len(server.requests)) == (["error"] * 10, 1)


@pytest.mark.parametrize("reply", [failure(404, "no embeddings here"), embeddings([[0.0, 0.0]])])
def test_ragas_without_embeddings_still_gives_faithfulness(reply):
    with ScriptedServer(lambda request: reply if "input" in request.body else peer_reply(request)) as server:
        outcome = judge(server, spec="ragas:gpt-4o-mini")
    assert (outcome.states(), outcome.states("relevancy")) == (["scored"], ["error"])


def test_a_failure_that_ragas_swallows_is_still_an_error():
    with ScriptedServer([{"rating": 4}, {"rating": 3}]) as server:
        outcome = judge(
            server, [CASE | {"reference": "Thursday."}], spec="ragas:m", metrics=["ragas:AnswerAccuracy"]
        )
    assert outcome.states("ragas:AnswerAccuracy") == ["error"]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("spec", "metric", "script", "value"),
    [
        (
            "deepeval:m",
            "deepeval:BiasMetric",
            lambda r: peer_reply(r, verdicts=["yes"] * 3 + ["no"] * 3),
            0.5,
        ),
        ("deepeval:m", "deepeval:ExactMatchMetric", peer_reply, 0),
        (
            "deepeval:m",
            "context_precision",
            lambda r: {"verdicts": [{"verdict": v, "reason": ""} for v in ("no", "yes")]},
            0.5,
        ),
        ("ragas:m", "context_recall", peer_reply, 1),
        ("ragas:m", "ragas:SemanticSimilarity", peer_reply, 1),
        ("ragas:m", "ragas:NoiseSensitivity", peer_reply, 1),
        ("ragas:m", "ragas:RubricsScoreWithoutReference", [{"feedback": "fine", "score": 4}], 0.75),
    ],
)
def test_a_suite_can_name_their_other_metrics(spec, metric, script, value):
    with ScriptedServer(script) as server:
        score = judge(server, [CASE | {"reference": "Thursday."}], spec=spec, metrics=[metric]).score(metric)
    assert score.value == pytest.approx(value), score.reason


def test_a_metric_file_gives_a_class_its_arguments():
    Path("clear.yaml").write_text(
        "metric: deepeval:GEval\nargs: {name: clear, criteria: Clear?, evaluation_params: [actual_output]}"
    )
    with ScriptedServer(
        [{"steps": ["Read it."]}, {"score": 70, "reason": ""}, {"score": 7, "reason": "Mostly."}]
    ) as server:
        score = judge(server, spec="deepeval:m", metrics=["clear.yaml"]).score("clear")
    assert (score.value, score.reason) == (0.7, "Mostly.")


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("deepeval:BiasMetrik", "did you mean 'BiasMetric'"),
        ("deepeval:GEval", "args"),
        ("deepeval:AudioIntegrityMetric", "needs audio"),
        ("ragas:AgentGoalAccuracy", "needs a conversation"),
    ],
)
def test_a_metric_that_cannot_run_is_refused_before_any_call(metric, message):
    with ScriptedServer() as server, pytest.raises(InputError, match=message):
        judge(server, spec=f"{metric.partition(':')[0]}:m", metrics=[metric])


def test_their_telemetry_is_off():
    with ScriptedServer(peer_reply) as server:
        judge(server, spec="deepeval:m")
        judge(server, spec="ragas:m")
    from deepeval.telemetry import telemetry_opt_out
    from ragas._analytics import do_not_track

    assert telemetry_opt_out()
    assert do_not_track()


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "judged.judges.peers.ragas", raising=False)
    monkeypatch.setitem(sys.modules, "ragas.embeddings.base", None)
    with ScriptedServer() as server, pytest.raises(InputError, match=r"pip install '\.\[ragas\]'"):
        judge(server, spec="ragas:m")
