import json
import os
import subprocess
import sys

import pytest
from conftest import ROOT
from scripted_server import ScriptedServer, failure, grade

import judged

OPENAI_KEY, OWN_KEY = "sk-test-0123456789abcdefghij", "own-9876543210"
WATCHED = """\
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        with open("connections", "a") as log:
            print(arguments[-1] if event in ("socket.connect", "socket.sendto") else arguments[:2], file=log)
sys.addaudithook(watch)
from judged.cli.main import main
main()
"""


def watched(folder, *arguments):
    """Run the command line; return what it printed and every address that it looked up or connected to."""
    log = folder / "connections"
    log.write_text("")
    keys = {"OPENAI_API_KEY": OPENAI_KEY, "OWN": OWN_KEY}
    command = [sys.executable, "-c", WATCHED, *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | keys)
    return done, set(log.read_text().splitlines())


def test_the_default_run_stays_on_the_machine_even_with_a_key_set(folder):
    judged.score(
        question="When?", answer="At nine, I think.", contexts="It opens early."
    )  # fetches the models
    done, addresses = watched(
        folder, "run", ROOT / "golden/campus", "--variant", "embellishes", "--id", "shuttle"
    )
    assert json.loads(done.stdout)["cases"][0]["scores"]["faithfulness"]["state"] == "scored"
    assert addresses == set()


def test_a_run_connects_only_where_it_was_told_to_and_no_key_reaches_a_file(folder):
    (folder / "agent.py").write_text(
        "import os\n"
        "def answer(message):\n"
        "    key = os.environ['OPENAI_API_KEY']\n"
        "    if message == 'crash':\n"
        "        raise ValueError(f'wrong key: {key}')\n"
        "    return {'answer': f'{message} {key}.', 'contexts': ['Text.']}\n"
    )
    (folder / "suite.yaml").write_text(
        "target: agent.py:answer\ncases: [question: crash, question: echo, question: refuse]"
    )

    def echoing(request):
        header = request.headers["Authorization"]
        if request.data["question"] == "refuse":
            return failure(400, f"bad request from {header}")
        reply = grade(request, "unsupported")
        reply["claims"]["1"]["reason"] = header
        return reply

    with ScriptedServer(echoing) as server:
        judge = ["--judge", "openai:m", "--base-url", server.url, "--api-key-env", "OWN"]
        done, addresses = watched(folder, "run", ".", *judge)
    states = [case["scores"]["faithfulness"]["state"] for case in json.loads(done.stdout)["cases"]]
    assert states == ["skipped", "scored", "error"]
    port = server.origin.rpartition(":")[2]
    assert addresses and all("127.0.0.1" in address and port in address for address in addresses)
    assert {request.headers["Authorization"] for request in server.requests} == {f"Bearer {OWN_KEY}"}
    written = [path.read_bytes() for path in (folder / ".judged").rglob("*") if path.is_file()]
    seen = [*written, (done.stdout + done.stderr).encode(), *(r.prompt.encode() for r in server.requests)]
    assert len(written) > 6
    assert not [key for key in (OPENAI_KEY, OWN_KEY) for content in seen if key.encode() in content]


def test_a_suites_key_does_not_follow_another_base_url(monkeypatch):
    monkeypatch.setenv("OWN", OWN_KEY)
    with ScriptedServer() as meant, ScriptedServer() as other:
        judge = {"spec": "openai:m", "base_url": meant.url, "api_key_env": "OWN"}
        suite = {"judge": judge, "cases": [{"question": "When?", "answer": "At nine."}]}
        judged.run(suite, judge="openai:another")
        judged.run(suite, base_url=other.url)
        judged.run(suite, endpoint={"base_url": other.url}, cache=False)
    assert {request.headers["Authorization"] for request in meant.requests} == {f"Bearer {OWN_KEY}"}
    assert other.requests and not any(OWN_KEY in str(request.headers) for request in other.requests)


def test_a_forgotten_base_url_does_not_turn_to_openai(folder):
    (folder / "rows.jsonl").write_text('{"question": "When?", "answer": "At nine."}')
    with ScriptedServer() as server:
        run = judged.run("rows.jsonl", judge="openai:m", base_url=server.url).folder
    # The run is complete, so nothing would be sent even if this check failed.
    done, addresses = watched(folder, "run", "rows.jsonl", "--judge", "openai:m", "--out", run, "--resume")
    assert (done.returncode, addresses) == (2, set())
    assert "add --base-url" in done.stderr


def test_a_batch_does_not_overwrite_another_file(folder):
    (folder / "rows.jsonl").write_text('{"question": "When?", "answer": "At nine."}')
    with pytest.raises(judged.InputError, match="not a batch"):
        judged.run("rows.jsonl", judge="openai:m", batch_out="rows.jsonl")
