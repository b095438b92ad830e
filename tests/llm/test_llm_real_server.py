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
    cases = [
        {
            "question": f"On which day does the {club} meet?",
            "contexts": [f"The {club} meets on {day}."],
            "expect": {"answer_contains_any": [day]},
        }
        for club, day in [("AI Club", "Thursday"), ("choir", "Monday"), ("chess team", "Friday")]
    ]
    outcome = run(write_suite(cases=cases, spec="openai:smol", target=target, base_url=URL, max_tokens=80))
    assert all(result.reply.usage.completion_tokens > 0 for result in outcome.results)
    # What so small a model writes differs between processors, and it may ramble or cite nothing.
    assert {"scored", "abstained"} & set(outcome.states())
    for score in outcome.scores():
        assert score.state != "error" or score.reason.startswith("the judge's reply"), score.reason
    assert outcome.usage.prompt_tokens > 200
    assert outcome.usage.cost is None
    assert not any("refused" in note for note in outcome.notes)
