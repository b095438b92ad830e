"""A real llama-server as the target and as the judge. Its tiny model proves the protocol, not the judging."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest
from conftest import ROOT
from llm_runs import run, write_suite
from programs import CACHE, program

import judged


def small_model():
    model = CACHE / "smol.gguf"
    if not model.exists():
        script = ROOT / "scripts/smollm_to_gguf.py"
        subprocess.run([sys.executable, script, "HuggingFaceTB/SmolLM2-135M-Instruct", model], check=True)
    return model


def is_ready(address):
    try:
        return httpx2.get(f"{address}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


@pytest.fixture(scope="module")
def url():
    command = [program("llama-server"), "-m", small_model(), "-c", "4096", "--threads", "1", "--offline"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 120
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)]) as server:
        try:
            while not is_ready(address):
                assert server.poll() is None and time.monotonic() < deadline, "llama-server did not start"
                time.sleep(0.2)
            yield f"{address}/v1"
        finally:
            server.kill()


def test_llama_server_answers_and_judges(url):
    Path("prompt.md").write_text("{{ contexts }}\n\nAnswer in one sentence: {{ question }}")
    target = {"prompt": "prompt.md", "model": "smol", "base_url": url, "temperature": 0, "max_tokens": 20}
    cases = [
        {
            "question": f"On which day does the {club} meet?",
            "contexts": [f"The {club} meets on {day}."],
            "expect": {"answer_contains_any": [day]},
        }
        for club, day in [("AI Club", "Thursday"), ("choir", "Monday"), ("chess team", "Friday")]
    ]
    outcome = run(write_suite(cases=cases, spec="openai:smol", target=target, base_url=url, max_tokens=80))
    assert all(result.reply.usage.completion_tokens > 0 for result in outcome.results)
    # What so small a model writes differs between processors, and it may ramble or cite nothing.
    assert {"scored", "abstained"} & set(outcome.states())
    for score in outcome.scores():
        assert score.state != "error" or score.reason.startswith("the judge's reply"), score.reason
    assert outcome.usage.prompt_tokens > 200
    assert outcome.usage.cost is None
    assert not any("refused" in note for note in outcome.notes)


def test_llama_server_decides_what_a_cascade_doubts(url):
    sure = {
        "question": "What is the fee?",
        "contexts": ["The fee is 40 dollars."],
        "answer": "It is 40 dollars.",
    }
    derived = sure | {"answer": "The fee is 40 dollars. With 7% interest it is 49.01 after three years."}
    suite = write_suite(cases=[sure, derived], spec="cascade:smol", base_url=url, max_tokens=80)
    outcome = run(suite, metrics=["faithfulness"])
    first, second = outcome.scores()
    assert [claim.decided_by for claim in first.claims] == ["local"]
    if second.state == "error":
        assert second.reason.startswith("the judge's reply"), second.reason
    else:
        assert [claim.decided_by for claim in second.claims] == ["local", "llm"]
    assert outcome.usage.prompt_tokens > 100
    assert not any("refused" in note for note in outcome.notes)


def test_llama_server_drafts(url):
    Path("club.md").write_text("# AI Club\n\nThe AI Club meets every Thursday at 5 PM in room 204.")
    draft = judged.draft("club.md", model="smol", base_url=url, cases=1, endpoint={"max_tokens": 300})
    assert draft.usage.prompt_tokens > 500
    assert not any("refused" in note for note in draft.to_dict()["notes"])
    # The server holds its reply to the schema. So small a model may still ramble, or write no usable case.
    assert all("cut off" in failure for failure in draft.failures)
    assert not any(each.detail in ("kind", "question", "its kind is unknown") for each in draft.dropped)
    assert Path("suite.yaml").exists() == bool(draft.cases)
