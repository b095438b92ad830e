"""The ways in which vendors' servers report trouble, for judges and for prompt targets."""

import json
from pathlib import Path

import pytest
from aiohttp import web
from llm_runs import CASE, cases, judge, run, write_suite
from peer_script import peer_reply
from scripted_server import Message, ScriptedServer, completion, default, failure, grade

from judged.llm.prices import find_tariff

JUDGES = {"openai:m": default, "deepeval:m": peer_reply, "ragas:m": peer_reply}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("judged.llm.pacer.FIRST_WAIT_S", 0.002)


def prompted(server, count=1, **settings):
    Path("prompt.md").write_text("{{ question }}")
    target = {"prompt": "prompt.md", "model": "m", "base_url": server.url, "concurrency": 1, **settings}
    return write_suite(
        cases=[{"question": f"Question {n}?"} for n in range(count)], spec="none", target=target
    )


def relayed(status, raw):
    return failure(
        status, "Provider returned error", code=status, metadata={"raw": raw, "provider_name": "P"}
    )


def said(message, **fields):
    return json.dumps({"error": {"message": message, **fields}})


NO_CREDIT = "Your credit balance is too low to access the Anthropic API."
ACCOUNT = {
    "Gemini's key": web.json_response(
        [{"error": {"code": 400, "message": "API key not valid."}}], status=400
    ),
    "Anthropic's credit": failure(400, NO_CREDIT, type="invalid_request_error"),
    "relayed": relayed(400, said(NO_CREDIT)),
    "402 with no wait": failure(402, "Insufficient credits"),
    "inside a 200": failure(200, "Insufficient credits", code=402),
    "a 403 in other words": failure(403, "Key limit exceeded (total limit)"),
    "a 400 in another language": failure(400, "账户余额不足"),
}


@pytest.mark.parametrize("refusal", ACCOUNT.values(), ids=ACCOUNT)
def test_a_refused_account_fails_no_case_and_can_be_resumed(refusal):
    with ScriptedServer(["Yes.", refusal]) as server:
        suite = prompted(server, 5)
        stopped = run(suite, out="run")
        assert ([each.verdict for each in stopped.results], stopped.exit_code) == (["PASS"], 4)
        assert len(server.requests) <= 3
        server.script = default
        assert [each.verdict for each in run(suite, out="run", resume=True).results] == ["PASS"] * 5


@pytest.mark.parametrize("spec", JUDGES)
@pytest.mark.parametrize("name", ["Gemini's key", "a 400 in another language"])
def test_a_refused_account_stops_a_judge(spec, name):
    with ScriptedServer([ACCOUNT[name]]) as server:
        suite = write_suite(server, cases(5), spec=spec, concurrency=1, metrics=["faithfulness"])
        assert run(suite, out="run").states() == ["error"] * 5
        assert len(server.requests) <= 3
        server.script = JUDGES[spec]
        assert run(suite, out="run", resume=True).states() == ["scored"] * 5


FLAGGED = {"reasons": ["violence"], "flagged_input": "my api key, the temperature and the context length"}


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (failure(403, "Your input was flagged.", code=403, metadata=FLAGGED), "content filter"),
        (failure(403, "Request blocked by a guardrail"), "guardrail"),
        (relayed(400, "this input is odd"), "this input is odd"),
    ],
)
def test_one_refused_input_is_lost_alone_even_as_the_first(refusal, cause):
    def script(request):
        return refusal if " 0" in request.body["messages"][-1]["content"] else default(request)

    with ScriptedServer(script) as server:
        outcome = judge(server, cases(3), concurrency=1)
        assert [each.verdict for each in run(prompted(server, 3)).results] == ["FAIL", "PASS", "PASS"]
    assert outcome.states() == ["error", "scored", "scored"]
    assert cause in outcome.scores()[0].reason


def half_with_error(request):
    body = completion(request, default(request))
    body["choices"][0]["error"] = {"code": 503, "message": "upstream is gone"}
    return web.json_response(body)


BROKEN = {
    "error as the body": (failure(200, "upstream is gone", code=502), "HTTP 502: upstream is gone"),
    "with no status": (failure(200, "upstream is gone"), "upstream is gone"),
    "error in the choice": (half_with_error, "HTTP 503: upstream is gone"),
    "finish_reason": (lambda request: Message(default(request), "error"), "finish_reason: error"),
    "aborted": (lambda request: Message(default(request), "abort"), "finish_reason: abort"),
    "402 with a wait": (failure(402, "In-flight budget", {"Retry-After": "0.001"}), "In-flight budget"),
}


@pytest.mark.parametrize(("fault", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_passing_fault_is_retried_and_is_never_a_pass_or_a_score(fault, cause):
    with ScriptedServer([fault, default, fault, default, fault]) as server:
        assert judge(server).states() == ["scored"]
        assert run(prompted(server)).results[0].verdict == "PASS"
        assert cause in judge(server, cases(1), retries=1).score().reason
        suite = prompted(server, retries=1)
        (lost,) = run(suite, out="run").results
        assert (lost.verdict, cause in lost.failures[0].message) == ("FAIL", True)
        server.script = default
        assert run(suite, out="run", resume=True).results[0].verdict == "PASS"


def test_an_answer_cut_by_its_limit_is_noted():
    with ScriptedServer([Message("It is on", "length")]) as server:
        outcome = run(prompted(server))
    assert "cut off at its token limit" in (outcome.run.folder / "report.md").read_text()


def test_a_gateways_wrapped_cause_drives_the_fallbacks():
    def script(request):
        if "temperature" in request.body:
            return relayed(400, said("Unsupported value", param="temperature"))
        if len(request.prompt) > 4000:
            return relayed(400, said("prompt is too long: 9000 tokens > 8000 maximum"))
        return default(request)

    with ScriptedServer(script) as server:
        outcome = judge(server, [CASE | {"contexts": ["The lab opens at nine. " * 150]}])
    assert outcome.states() == ["scored"]
    assert all(word in " ".join(outcome.notes) for word in ("temperature", "in parts"))


@pytest.mark.parametrize("place", ["output_config.format.schema: ", ""])
def test_a_schema_whose_bounds_are_refused_is_kept_without_them(place):
    def script(request):
        bounds = [word for word in ("maxItems", "minimum", "maximum") if word in json.dumps(request.schema)]
        return failure(400, f"{place}property '{bounds[0]}' is not supported") if bounds else grade(request)

    with ScriptedServer(script, latency=0.02) as server:
        assert judge(server, cases(4)).states() == ["scored"] * 4
    evidence = server.requests[-1].schema["$defs"]["e"]["properties"]["evidence"]
    assert evidence == {"type": "array", "items": {"type": "integer"}}


@pytest.mark.parametrize("spec", JUDGES)
def test_a_400_for_the_output_limit_is_a_reply_that_hit_it(spec):
    used_up = failure(
        400, "Could not finish the message because max_tokens or model output limit was reached."
    )

    def script(request):
        return JUDGES[spec](request) if request.body.get("max_tokens", 0) > 5000 else used_up

    with ScriptedServer(script) as server:
        assert judge(server, spec=spec, metrics=["faithfulness"]).states() == ["scored"]
        assert "token limit" in run(prompted(server, max_tokens=9)).results[0].failures[0].message


def sharing(window, reply=default):
    def script(request):
        limit = request.body["max_tokens"]
        if len(request.prompt) // 4 + limit <= window:
            return reply(request)
        return failure(
            400,
            f"This model's maximum context length is {window} tokens. However, you requested {limit} output "
            f"tokens and your prompt contains at least {window - limit + 1} input tokens.",
        )

    return script


@pytest.mark.parametrize("spec", JUDGES)
def test_a_limit_that_does_not_fit_beside_the_prompt_is_lowered_before_splitting(spec):
    with ScriptedServer(sharing(2000, JUDGES[spec])) as server:
        outcome = judge(server, spec=spec, metrics=["faithfulness"])
        assert run(prompted(server, max_tokens=4000)).results[0].verdict == "PASS"
    assert outcome.states() == ["scored"]
    assert "lowered" in " ".join(outcome.notes) and "in parts" not in " ".join(outcome.notes)


def test_a_reply_that_needs_more_than_the_lowered_limit_has_its_input_split():
    def thinker(request):
        return default(request) if request.body["max_tokens"] > 1500 else Message("", "length")

    with ScriptedServer(sharing(3000, thinker)) as server:
        outcome = judge(server, [CASE | {"contexts": ["The lab opens at nine. " * 200]}])
    assert outcome.states() == ["scored"]
    assert "in parts" in " ".join(outcome.notes)


def test_a_prefix_does_not_hide_a_models_price():
    google = "https://generativelanguage.googleapis.com/v1beta/openai"
    listed = find_tariff("gemini-2.5-flash", google, None)(1000, 100, 0)
    assert find_tariff("models/gemini-2.5-flash", google, None)(1000, 100, 0) == listed > 0
    with ScriptedServer() as server:
        assert judge(server, spec="openai:models/gemini-2.5-flash").usage.cost > 0
        assert judge(server, spec="openai:openai/gpt-oss-20b").usage.cost is None


@pytest.mark.parametrize(
    ("cites", "together", "value", "asked_again"),
    [(True, "contradicted", 0, 1), (True, "supported", 1, 1), (True, "maybe", None, 2), (False, "", 0, 0)],
)
def test_parts_that_disagree_on_a_claim_are_weighed_together(cites, together, value, asked_again):
    old, new = "The club meets on Thursday.", "It has moved to Friday."
    filler = " ".join(f"Locker {n} belongs to member {n}." for n in range(300))

    def script(request):
        numbers = {text: int(n) for context in request.data["contexts"] for n, text in context.items()}
        found = [text for text in (old, new) if text in numbers]
        verdict = {(): "unsupported", (old,): "supported", (new,): "contradicted"}.get(tuple(found), together)
        evidence = [numbers[text] for text in found if cites or text == old]
        return {"claims": {"1": {"evidence": evidence, "verdict": verdict}}}

    case = {"answer": old, "contexts": [f"{old} {filler} {new}"]}
    with ScriptedServer(script) as server:
        assert judge(server, [case], context_tokens=2048).score().value == value
    assert sum(new in each.prompt and each.prompt.count(old) == 2 for each in server.requests) == asked_again
