"""--ray, on a real Ray instance that listens on the loopback interface only."""

import json
import secrets
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import judged

# For each line on its input, it kills its two workers.
CLUSTER = """
import sys
from unittest.mock import patch
import ray, psutil

with patch("ray._private.node.Node.start_api_server"):  # which would call cloud metadata addresses
    print(ray.init("local", num_cpus=5, object_store_memory=10**8).address_info["gcs_address"], flush=True)
sys.stdout = sys.stderr
for _ in sys.stdin:
    children = psutil.Process().children(recursive=True)
    for worker in [child for child in children if child.name().startswith("ray::_Actor")]:
        worker.kill()
ray.shutdown()
"""


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())


@pytest.fixture
def answers():
    rows = ({"question": f"Where is room {n}?", "answer": f"It is on floor {n % 9}."} for n in range(80))
    Path("answers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return "answers.jsonl"


def test_the_scores_are_the_same_even_when_workers_die(cli, answers):
    expected = judged.run(answers).to_dict()["cases"]
    assert {case["scores"]["relevancy"]["state"] for case in expected} == {"scored"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-c", CLUSTER], **pipes) as cluster,
        ThreadPoolExecutor() as thread,
    ):
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        running = thread.submit(cli, "run", answers, "--ray", address, "--out", "spread", "--json")
        scores = Path("spread/scores.jsonl")
        while not running.done() and not (scores.exists() and scores.stat().st_size):
            time.sleep(0.01)
        print(file=cluster.stdin, flush=True)
        document = running.result().json
    assert document["cases"] == expected
    assert any("a Ray worker died" in note for note in document["summary"]["notes"])


def test_a_local_instance(cli):
    Path("a.csv").write_text("answer,contexts\nIt opens at 9.,It opens at 9.\n")
    [case] = cli("run", "a.csv", "--ray", "local", "--json").json["cases"]
    assert case["scores"]["faithfulness"]["state"] == "scored"


@pytest.mark.parametrize("address", ["local", "auto"])
def test_no_instance_starts_when_its_api_server_cannot_be_left_out(answers, monkeypatch, address):
    monkeypatch.setenv("RAY_ADDRESS", "local")
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    monkeypatch.delattr("ray._private.node.Node.start_api_server")
    with pytest.raises(judged.InputError, match=r"was not started: pip install 'ray>="):
        judged.run(answers, ray=address)


def test_a_dead_address_stops_the_run_before_it_starts(cli, answers):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = cli("run", answers, "--ray", f"127.0.0.1:{unused.getsockname()[1]}", "--out", "run")
    assert (done.returncode, Path("run").exists()) == (2, False)
    assert "the cluster cannot be reached" in done.stderr
