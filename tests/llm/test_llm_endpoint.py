"""The client against servers that refuse, stall and charge."""

import asyncio
import json
import signal
import ssl
import subprocess
import sys
import time
from email.utils import formatdate
from pathlib import Path

import pytest
import trustme
from aiohttp import web
from llm_runs import CASE, cases, judge, run, write_suite
from scripted_server import Message, ScriptedServer, failure, grade

from judged.records.errors import InputError

KEY = "sk-test-0123456789abcdefghij"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("judged.llm.pacer.FIRST_WAIT_S", 0.002)


def stored_text():
    return "".join(p.read_bytes().decode(errors="replace") for p in Path().rglob("*") if p.is_file())


def test_refused_parameters_are_swapped_or_dropped_once_and_recorded():
    def fussy(request):
        body = request.body
        if "max_tokens" in body:
            return failure(400, "Unsupported parameter. Use 'max_completion_tokens'.", param="max_tokens")
        if "temperature" in body:
            return failure(403, "You may not set temperature")
        if "top_k" in body:
            return web.json_response([{"error": {"message": 'Unknown name "top_k"'}}], status=400)
        if "response_format" in body:
            return failure(400, "response_format is not supported")
        if body["messages"][0]["role"] == "system":
            return failure(400, "System role not supported")
        return {"claims": {"1": {"evidence": [1], "verdict": "supported"}}, "relevancy": "full"}

    with ScriptedServer(fussy) as server:
        outcome = judge(server, cases(3), concurrency=1, extra_body={"top_k": 1})
    assert outcome.states() == ["scored"] * 3
    assert len(server.requests) == 6 + 3
    assert server.requests[4].body["response_format"] == {"type": "json_object"}
    assert set(server.requests[-1].body) == {"model", "messages", "max_completion_tokens"}
    assert "JSON" in server.requests[-1].prompt
    assert all(
        name in " ".join(outcome.notes) for name in ("max_tokens", "temperature", "top_k", "response_format")
    )


def test_many_requests_refused_at_once_all_recover():
    def script(request):
        return failure(400, "no", param="temperature") if "temperature" in request.body else grade(request)

    with ScriptedServer(script, latency=0.02) as server:
        assert judge(server, cases(20)).states() == ["scored"] * 20


@pytest.mark.parametrize(
    "header",
    [
        lambda: {"retry-after-ms": "300"},
        lambda: {"Retry-After": "0.3"},
        lambda: {"Retry-After": formatdate(time.time() + 1.4, usegmt=True)},
    ],
    ids=["milliseconds", "seconds", "date"],
)
def test_the_wait_that_a_server_asks_for_is_kept(header):
    times = []

    def script(request):
        times.append(time.monotonic())
        return grade(request) if request.number else failure(429, "slow down", header())

    with ScriptedServer(script) as server:
        assert judge(server).states() == ["scored"]
    assert times[1] - times[0] >= 0.3


@pytest.mark.parametrize("status", [429, 503])
def test_a_server_with_one_slot_loses_nothing(status):
    busy = False

    async def one_slot(request):
        nonlocal busy
        if busy:
            return failure(status, "no slot")
        busy = True
        await asyncio.sleep(0.01)
        busy = False
        return grade(request)

    with ScriptedServer(one_slot) as server:
        assert judge(server, cases(40)).states() == ["scored"] * 40
    assert len(server.requests) < 80


def test_concurrency_falls_and_rises_again_up_to_its_ceiling():
    seen = []

    async def script(request):
        if request.number < 4:
            return failure(503, "loading")
        # The first is held until all four have waited out their back-off.
        await asyncio.sleep(0.4 if request.number == 4 else 0.03)
        seen.append(server.in_flight)
        return grade(request)

    with ScriptedServer(script, latency=0.05) as server:
        assert judge(server, cases(70), concurrency=4).states() == ["scored"] * 70
    assert (seen[0], max(seen)) == (1, 4)


@pytest.mark.parametrize("limit", [{"requests_per_minute": 600}, {"tokens_per_minute": 200_000}])
def test_limits_by_the_minute_space_the_requests(limit):
    times = []
    with ScriptedServer(lambda request: times.append(time.monotonic()) or grade(request)) as server:
        judge(server, cases(6), **limit)
    assert times[-1] - times[0] >= 0.3


@pytest.mark.parametrize("fault", [failure(429, "busy"), failure(500, "oops"), web.Response(text="<html>")])
def test_one_case_that_keeps_failing_is_the_only_error(fault):
    with ScriptedServer(lambda request: fault if "has 3 " in request.prompt else grade(request)) as server:
        assert judge(server, cases(10)).states() == ["scored"] * 3 + ["error"] + ["scored"] * 6


@pytest.mark.parametrize(
    "stop",
    [
        failure(429, "Check your plan", code="insufficient_quota"),
        failure(429, "Quota: GenerateRequestsPerDayPerProject", {"Retry-After": "1"}),
        failure(429, "Come back tomorrow", {"Retry-After": "86400"}),
        failure(401, "Bad key"),
    ],
)
def test_a_spent_quota_or_a_bad_key_stops_the_calls_and_can_be_resumed(stop):
    with ScriptedServer([grade, grade, stop, grade]) as server:
        suite = write_suite(server, cases(6), concurrency=1)
        outcome = run(suite, out="run")
        assert (outcome.states(), len(server.requests)) == (["scored"] * 2 + ["error"] * 4, 3)
        assert "--resume" in outcome.scores()[-1].reason
        assert outcome.exit_code == 0
        assert run(suite, out="run", resume=True).states() == ["scored"] * 6
    assert len(server.requests) == 7


@pytest.mark.parametrize("fault", [failure(404, "no such model"), failure(500, "down")])
def test_an_endpoint_that_never_works_is_not_asked_for_every_case(fault):
    with ScriptedServer([fault]) as server:
        assert judge(server, cases(400)).states() == ["error"] * 400
    assert len(server.requests) < 250


async def silence(request):
    await asyncio.sleep(600)


async def trickle(request):
    response = web.StreamResponse()
    await response.prepare(request.raw)
    while True:
        await response.write(b" ")
        await asyncio.sleep(0.02)


@pytest.mark.parametrize("script", [silence, trickle])
def test_the_deadline_covers_the_whole_request(script):
    with ScriptedServer(script) as server:
        outcome = judge(server, cases(60), timeout_s=0.15)
    assert outcome.states() == ["error"] * 60
    assert "timed out after 0.15 s" in outcome.scores()[0].reason
    assert len(server.requests) < 30


def test_time_outs_on_the_longest_answers_leave_them_unscored():
    with ScriptedServer(
        lambda request: silence(request) if "Pizza" in request.prompt else grade(request)
    ) as server:
        outcome = judge(server, [*cases(8), CASE], timeout_s=1, retries=0)
    assert outcome.states() == ["scored"] * 8 + ["error"]
    assert "could move the mean to between 0.89 and 1.00" in (outcome.run.folder / "report.md").read_text()


def test_openai_variables_go_only_to_the_default_endpoint(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-private")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "admin-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "x-gateway: private\nauthorization: Bearer private")
    monkeypatch.setenv("OTHER_KEY", "other-0123456789")
    with ScriptedServer() as default, ScriptedServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", default.url)
        judge(None)
        judge(other)
        judge(other, cases(1), api_key_env="OTHER_KEY", headers={"x-gateway": "${OTHER_KEY}"})
    assert default.requests[0].headers.getall("Authorization") == [f"Bearer {KEY}"]
    assert default.requests[0].headers["OpenAI-Organization"] == "org-private"
    bare, keyed = (request.headers for request in other.requests)
    assert "Authorization" not in bare
    assert (keyed["Authorization"], keyed["x-gateway"]) == ("Bearer other-0123456789", "other-0123456789")
    assert not any("private" in value or KEY in value for value in [*bare.values(), *keyed.values()])
    assert KEY not in stored_text()
    assert "other-0123456789" not in stored_text()


def test_a_key_that_the_server_quotes_is_masked_and_a_redirect_is_not_followed(monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with ScriptedServer() as elsewhere:
        moved = web.Response(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"})
        with ScriptedServer([failure(401, "x" * 285 + KEY), moved]) as server:
            assert "MY_KEY" in judge(server, api_key_env="MY_KEY").score().reason
            assert "redirect" in judge(server, api_key_env="MY_KEY").score().reason
    assert not elsewhere.requests
    assert KEY[:12] not in stored_text()


def test_azure_gets_its_path_version_and_header(monkeypatch):
    monkeypatch.setenv("AZURE_KEY", KEY)
    with ScriptedServer() as server:
        judge(
            None,
            spec="openai:my-judge",
            base_url=server.origin,
            api_version="2024-10-21",
            api_key_env="AZURE_KEY",
        )
    (request,) = server.requests
    assert request.path == "/openai/deployments/my-judge/chat/completions?api-version=2024-10-21"
    assert (request.headers["api-key"], request.headers.get("Authorization")) == (KEY, None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"api_key_env": "NOT_SET_ANYWHERE"}, "NOT_SET_ANYWHERE is not set"),
        ({"api_key_env": KEY}, "not the key itself"),
        ({"base_url": "localhost:8000"}, "not a web address"),
        ({"headers": {"X-Team": "a\nb"}}, "one line"),
        ({"extra_body": {"stream": True}}, "cannot be set"),
    ],
)
def test_a_bad_setting_is_found_before_any_call(settings, message):
    with ScriptedServer() as server, pytest.raises(InputError, match=message):
        judge(server, **settings)
    assert not server.requests


def test_openai_itself_needs_a_key():
    from judged.llm.address import Address
    from judged.llm.endpoint import Endpoint

    # Below the front door, where a broken check could not lead to a real call.
    with pytest.raises(InputError, match="OPENAI_API_KEY is not set"):
        Address(Endpoint(), "gpt-4o-mini").headers()


@pytest.fixture
def tls():
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path("ca.pem")
    return context


def test_a_private_authority_and_the_proxy_variables_are_honoured(tls, monkeypatch):
    with ScriptedServer(ssl=tls) as server, ScriptedServer([web.Response(status=502)]) as proxy:
        assert "CERTIFICATE_VERIFY_FAILED" in judge(server, retries=0).score().reason
        monkeypatch.setenv("SSL_CERT_FILE", "ca.pem")
        monkeypatch.setenv("https_proxy", proxy.origin)
        monkeypatch.setenv("no_proxy", "")
        assert judge(server, retries=0).states() == ["error"]
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert judge(server, retries=0).states() == ["scored"]
    assert [request.raw.method for request in proxy.requests] == ["CONNECT"]


def test_cost_is_published_given_or_unknown():
    with ScriptedServer() as server:
        known = judge(server).usage
        given = judge(server, spec="openai:mine", price={"input": 2, "output": 10}).usage
        assert judge(server, spec="openai:llama3.1:8b").usage.cost is None
        with pytest.raises(InputError, match="price"):
            run(write_suite(server, spec="openai:llama3.1:8b"), max_cost=1)
    assert known.cost == pytest.approx((known.prompt_tokens * 0.15 + known.completion_tokens * 0.6) / 1e6)
    assert given.cost == pytest.approx((given.prompt_tokens * 2 + given.completion_tokens * 10) / 1e6)


def test_the_cap_on_cost_holds_with_many_in_flight_and_can_be_resumed():
    with ScriptedServer(lambda request: Message(grade(request), prompt_tokens=1000), latency=0.02) as server:
        suite = write_suite(server, cases(30), price={"input": 1000})
        outcome = run(suite, max_cost=7.5, out="run")
        assert (len(server.requests), outcome.usage.cost, outcome.states().count("scored")) == (7, 7, 7)
        assert "--max-cost" in outcome.scores()[-1].reason
        assert run(suite, out="run", resume=True).states() == ["scored"] * 30
    assert len(server.requests) == 30


def test_a_killed_run_repeats_only_what_was_in_flight(cli):
    with ScriptedServer(
        lambda request: silence(request) if 20 <= request.number < 24 else grade(request)
    ) as server:
        arguments = [
            "run",
            write_suite(server, cases(40), concurrency=4),
            "--repeats",
            "1",
            "--out",
            "run",
            "--no-cache",
        ]
        with subprocess.Popen(
            [sys.executable, "-m", "judged", *arguments], stdout=subprocess.DEVNULL
        ) as process:
            while len(server.requests) < 24 and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(signal.SIGKILL)
        resumed = cli(*arguments, "--resume", "--json")
    assert [case["scores"]["faithfulness"]["value"] for case in resumed.json["cases"]] == [1] * 40
    assert len(server.requests) == 44
    assert len({json.dumps(request.body) for request in server.requests}) == 40
