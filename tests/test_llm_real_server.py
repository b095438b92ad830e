"""A real llama-server as the target and as the judge. Its tiny model proves the protocol, not the judging."""

import os
from pathlib import Path

import pytest
from llm_runs import run, write_suite

URL = os.environ.get("JUDGED_TEST_LLAMA_URL")


@pytest.mark.skipif(not URL, reason="JUDGED_TEST_LLAMA_URL does not name a llama-server; .ci/run starts one")
def test_llama_server_answers_and_judges():
    Path("prompt.md").write_text("{{ contexts }}\n\nAnswer in one sentence: {{ question }}")
    target = {"prompt": "prompt.md", "model": "smol", "base_url": URL, "temperature": 0, "max_tokens": 20}
    case = {
        "question": "On which day does the AI Club meet?",
        "contexts": ["The AI Club meets on Thursday."],
        "expect": {"answer_contains_any": ["Thursday"]},
    }
    suite = write_suite(cases=[case], spec="openai:smol", target=target, base_url=URL, max_tokens=200)
    outcome = run(suite)
    (result,) = outcome.results
    assert result.verdict == "PASS"
    assert result.reply.usage.completion_tokens > 0
    assert {*outcome.states(), *outcome.states("relevancy")} <= {"scored", "abstained"}, (
        outcome.score().reason
    )
    assert outcome.usage.prompt_tokens > 200
    assert outcome.usage.cost is None
    assert not outcome.notes, "the server takes every parameter, the schema included"
    assert run(suite).usage.requests == 0
