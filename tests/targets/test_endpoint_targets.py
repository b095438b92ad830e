"""The prompt, http and command targets."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from aiohttp import web
from llm_runs import run, write_suite
from scripted_server import Message, ScriptedServer, failure

from judged.records.errors import InputError

TRICKY = 'a "quote" {{ 7*7 }} ${HOME} $(touch x) & \\ \n سلام'
ASK = {"question": "When?", "contexts": ["On Thursday.", "In room 4."], "variables": {"shop": "Acme"}}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("judged.llm.pacer.FIRST_WAIT_S", 0.002)


def try_target(target, *cases):
    return run(write_suite(cases=cases or [ASK], spec="none", target=target))


def prompted(server, template="{{ question }}", **settings):
    Path("prompt.md").write_text(template)
    return {"prompt": "prompt.md", "model": "gpt-4o-mini", "base_url": server.url, **settings}


def test_a_prompt_is_filled_with_the_case_as_data():
    with ScriptedServer(["<think>hm</think>\nThursday."]) as server:
        target = prompted(server, "For {{ shop }}:\n{{ contexts }}\nQ: {{ question }}")
        (result,) = try_target(target, ASK | {"question": TRICKY}).results
    content = f"For Acme:\nOn Thursday.\n\nIn room 4.\nQ: {TRICKY}"
    assert server.requests[0].body == {
        "model": "gpt-4o-mini",
        "messages": [{"role": "user", "content": content}],
    }
    assert (result.answer, result.attempt.contexts) == ("Thursday.", tuple(ASK["contexts"]))
    assert result.reply.usage.cost > 0


def test_a_prompt_without_the_question_is_the_system_message_of_a_conversation():
    with ScriptedServer(["First.", "Second."]) as server:
        case = {"turns": ["One?", "Two?"], "contexts": ["Never sent."]}
        (result,) = try_target(prompted(server, "Be brief."), case).results
    assert [(m["role"], m["content"]) for m in server.requests[1].body["messages"]] == [
        ("system", "Be brief."),
        ("user", "One?"),
        ("assistant", "First."),
        ("user", "Two?"),
    ]
    assert result.attempt.contexts == ()


def test_a_transport_retry_is_not_flaky_and_no_answer_comes_from_the_cache():
    case = ASK | {"expect": {"answer_contains_any": ["Thursday"]}}
    with ScriptedServer([failure(429), failure(503), "Thursday.", "Friday.", "Thursday."]) as server:
        assert [try_target(prompted(server), case).results[0].verdict for _ in range(2)] == ["PASS", "FLAKY"]
    assert len(server.requests) == 5


@pytest.mark.parametrize("content", ["", None, "<think>Let me see"])
def test_a_reply_lost_to_the_token_limit_fails_with_that_cause(content):
    with ScriptedServer([Message(content, "length")]) as server:
        (result,) = try_target(prompted(server)).results
    assert result.verdict == "FAIL"
    assert "finish_reason: length" in result.failures[0].message


def test_a_bad_key_leaves_cases_without_a_verdict():
    with ScriptedServer([failure(401)]) as server:
        outcome = try_target(prompted(server))
    assert (outcome.results, outcome.exit_code) == ((), 4)


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{ shop }} {{ question }}", "case 'c1'.*'shop' is undefined"),
        ("{{ questoin }}", "did you mean 'question'"),
        ("Q: {question}", r"write \{\{ question \}\}"),
        ("fine\n{% if %}", "prompt.md:2"),
        ("{{ question.__class__.__mro__ }}", "unsafe"),
    ],
)
def test_a_fault_in_a_template_is_found_before_the_first_call(template, message):
    with ScriptedServer() as server, pytest.raises(InputError, match=message):
        try_target(prompted(server, template), ASK, {"question": "Where?"})
    assert not server.requests


def test_http_sends_a_body_and_picks_the_reply_apart(monkeypatch):
    monkeypatch.setenv("SERVICE_KEY", "key-0123456789")
    found = {
        "data": {"text": "Thursday, key-0123456789.", "docs": [{"body": "It is on Thursday."}]},
        "ok": "answered",
    }
    with ScriptedServer([web.json_response(found)]) as server:
        http = {
            "url": server.origin + "/chat?q={{ question }}",
            "headers": {"Authorization": "Bearer ${SERVICE_KEY}"},
            "body": {"query": "Q: {{ question }}", "passages": "{{ contexts }}", "top": 3},
            "reply": {"answer": "$.data.text", "contexts": "$.data.docs[*].body", "status": "$.ok"},
        }
        outcome = try_target({"http": http}, ASK | {"question": TRICKY, "expect": {"status": "answered"}})
    (request,), (result,) = server.requests, outcome.results
    assert request.body == {"query": f"Q: {TRICKY}", "passages": ASK["contexts"], "top": 3}
    assert parse_qs(urlsplit(request.path).query) == {"q": [TRICKY]}
    assert request.headers["Authorization"] == "Bearer key-0123456789"
    assert (result.verdict, result.attempt.contexts) == ("PASS", ("It is on Thursday.", *ASK["contexts"]))
    assert result.answer == "Thursday, **************."


def test_each_http_conversation_has_its_own_session_and_cookies():
    def script(request):
        return web.json_response(
            {"answer": "Yes.", "thread": request.number}, headers={"Set-Cookie": f"n={request.number}"}
        )

    body = {
        "q": "{{ question }}",
        "s": "{{ session }}",
        "thread": "{{ previous.thread }}",
        "h": "{{ history }}",
    }
    with ScriptedServer(script) as server:
        case = {"turns": ["One?", "Two?"], "contexts": ["Never sent."]}
        outcome = try_target({"http": {"url": server.url, "body": body, "concurrency": 1}}, case, case)
    bodies = [request.body for request in server.requests]
    assert [request.headers.get("Cookie") for request in server.requests] == [None, "n=0", None, "n=2"]
    assert [each["thread"] for each in bodies] == [None, 0, None, 2]
    assert bodies[0]["s"] == bodies[1]["s"] != bodies[2]["s"]
    assert [turn["content"] for turn in bodies[1]["h"]] == ["One?", "Yes."]
    assert outcome.results[0].attempt.contexts == ()


@pytest.mark.parametrize(
    ("first", "verdict", "cause"),
    [
        (failure(503), "PASS", None),
        (failure(500, "crashed"), "FLAKY", "crashed"),
        (web.json_response({"other": 1}), "FLAKY", "nothing is at"),
        (web.Response(text="<html>"), "FLAKY", "not JSON"),
        (lambda request: asyncio.sleep(60), "FLAKY", "timed out"),
    ],
)
def test_what_an_http_fault_counts_as(first, verdict, cause):
    with ScriptedServer([first, web.json_response({"text": "Yes."})]) as server:
        (result,) = try_target({"http": {"url": server.url, "reply": "$.text", "timeout_s": 1}}).results
    assert (result.verdict, result.answer) == (verdict, "Yes.")
    assert cause is None or cause in result.failures[0].message


@pytest.mark.parametrize(
    ("http", "message"),
    [
        ({"reply": {"answer": "$.["}}, "not a JSONPath"),
        ({"body": {"q": "hello"}}, "never sends the question"),
        ({"headers": {"A": "${NOT_SET_ANYWHERE}"}}, "not set"),
    ],
)
def test_a_bad_http_block_is_found_before_the_first_call(http, message):
    with ScriptedServer() as server, pytest.raises(InputError, match=message):
        try_target({"http": {"url": server.url, **http}})
    assert not server.requests


def program(source):
    Path("agent.py").write_text(source)
    return {"command": [sys.executable, "-S", "agent.py", "$(touch x); *"]}


def test_a_command_reads_json_and_gets_its_arguments_with_no_shell():
    source = "from json import *; import sys; print(dumps({'got': load(sys.stdin), 'argv': sys.argv[1:]}))"
    (result,) = try_target(program(source), {"turns": ["One?", TRICKY]}).results
    got = result.reply.data["got"]
    assert (got["question"], len(got["history"]), result.reply.data["argv"]) == (TRICKY, 2, ["$(touch x); *"])
    assert not Path("x").exists()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise KeyError('oops')", "KeyError: 'oops'"),
        ("pass", "empty"),
        ("while True: print('y' * 99999)", "50 MB"),
    ],
)
def test_a_command_that_fails_gives_its_cause(source, cause):
    (result,) = try_target(program(source), {"question": "long " * 100_000}).results
    assert result.verdict == "FAIL"
    assert cause in result.failures[0].message


def test_a_command_that_hangs_is_killed_with_its_children():
    source = "import os, time\nif not os.fork(): open('pids', 'a').write(f'{os.getpid()} ')\ntime.sleep(600)"
    suite = Path(write_suite(cases=[ASK], spec="none", target=program(source)))
    suite.write_text(json.dumps(json.loads(suite.read_text()) | {"timeout_s": 1}))
    assert "timed out" in run(suite).results[0].failures[0].message
    for pid in Path("pids").read_text().split():
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
        assert state.strip()[:1] in ("", "Z")


def test_a_missing_program_is_found_before_the_first_case():
    with pytest.raises(InputError, match="separate entries"):
        try_target({"command": ["python agent.py"]})


WATCH_IMPORTS = """
import json, sys, httpx2, judged

send, loaded = httpx2.AsyncClient.send, []

async def watched(*args, **options):
    loaded.append(set(sys.modules))
    response = await send(*args, **options)
    loaded.append(set(sys.modules))
    return response

httpx2.AsyncClient.send = watched
judged.run({"target": json.loads(sys.argv[1]), "cases": [{"question": "A?"}] * 9}, judge="none")
print(len(loaded), *loaded[-1] - loaded[0])
"""


@pytest.mark.parametrize("kind", ["prompt", "http"])
def test_no_start_up_import_falls_within_a_latency(kind):
    with ScriptedServer(lambda _: "Hello.") as server:
        body = {"model": "m", "messages": [{"role": "user", "content": "{{ question }}"}]}
        http = {"http": {"url": f"{server.url}/chat/completions", "body": body}}
        target = json.dumps(prompted(server) if kind == "prompt" else http)
        assert subprocess.check_output([sys.executable, "-c", WATCH_IMPORTS, target], text=True) == "18\n"
