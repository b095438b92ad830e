"""Our judges inside the real deepeval and ragas."""

import math

import pytest
from llm_runs import CASE
from scripted_server import ScriptedServer, grade

from judged.judges.peers.extras import switch_telemetry_off

switch_telemetry_off()

ANSWERS = [CASE["answer"], "I don't know.", "This breaks the judge.", ""]
FIELDS = [
    {"user_input": CASE["question"], "retrieved_contexts": CASE["contexts"], "response": a} for a in ANSWERS
]


@pytest.fixture
def options():
    def verdict(claim):
        return "unsupported" if "Pizza" in claim else "no_claim" if "know" in claim else "supported"

    with ScriptedServer(lambda r: "{}" if "breaks" in r.prompt else grade(r, verdict)) as server:
        yield {"judge": "openai:gpt-4o-mini", "base_url": server.url}


def test_inside_deepeval_evaluate(options):
    from deepeval import evaluate
    from deepeval.evaluate import CacheConfig, DisplayConfig
    from deepeval.test_case import LLMTestCase

    from judged.api.deepeval import JudgedMetric

    cases = [
        LLMTestCase(input=CASE["question"], actual_output=a, retrieval_context=CASE["contexts"])
        for a in ANSWERS
    ]
    quiet = {
        "display_config": DisplayConfig(show_indicator=False, print_results=False),
        "cache_config": CacheConfig(write_cache=False),
    }
    results = evaluate(cases, [JudgedMetric(threshold=0.4, **options)], **quiet).test_results
    scored, declined, broken, empty = (
        {r.actual_output: r.metrics_data[0] for r in results}[a] for a in ANSWERS
    )
    assert (scored.score, scored.success) == (0.5, True)
    assert "Pizza is free." in scored.reason
    assert (declined.score, declined.success, declined.error) == (None, False, None)
    assert (broken.score, broken.success) == (None, False)
    assert (empty.score, empty.success, empty.reason) == (None, False, "abstained: the answer is empty")
    assert "not valid" in broken.error
    assert JudgedMetric("relevancy", **options).measure(cases[0]) == 1


def test_inside_ragas(options):
    from judged.api.ragas import JudgedMetric

    metric = JudgedMetric(**options)
    scored, declined, broken, empty = metric.batch_score(FIELDS)
    assert (scored.value, declined.value, broken.value) == (0.5, None, None)
    assert (empty.value, empty.reason) == (None, "abstained: the answer is empty")
    assert declined.reason.startswith("abstained")
    assert JudgedMetric("relevancy", **options).score(user_input="When?", response="Now.").value == 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_inside_the_older_ragas_evaluate(options):
    from ragas import EvaluationDataset, evaluate

    from judged.api.ragas import JudgedSingleTurnMetric

    data = EvaluationDataset.from_list(FIELDS)
    result = evaluate(
        data, [JudgedSingleTurnMetric(**options)], show_progress=False, allow_nest_asyncio=False
    )
    scored, *unscored = result["judged_faithfulness"]
    assert scored == 0.5
    assert [math.isnan(value) for value in unscored] == [True] * 3


def test_the_default_judge_is_the_local_one():
    from judged.api.ragas import JudgedMetric

    result = JudgedMetric().score(
        response="The AI Club meets on Friday.", retrieved_contexts=CASE["contexts"]
    )
    assert result.value == 0
    assert "Friday" in result.reason
