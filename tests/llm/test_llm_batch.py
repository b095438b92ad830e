"""--batch-out, --batch-in and --dry-run."""

from pathlib import Path

import pytest
from llm_runs import CASE, Outcome, cases, requests_in, result_of, run, save, write_suite
from peer_script import peer_reply
from scripted_server import Message, ScriptedServer, grade

import judged
from judged.records.errors import InputError


@pytest.fixture
def server():
    with ScriptedServer() as server:
        yield server


def test_results_in_any_order_pass_the_checks_of_live_replies(server, cli):
    failing = CASE | {"id": "failing", "expect": {"answer_contains_any": ["Friday"]}}
    suite = write_suite(server, [*cases(8), failing])
    assert cli("run", suite, "--batch-out", "batch.jsonl", "--out", "a", "--repeats", 1).returncode == 1
    lines = requests_in("batch.jsonl")
    assert (len(lines), lines[0]["method"], lines[0]["url"]) == (8, "POST", "/v1/chat/completions")
    results = [
        result_of(lines[0]),
        result_of(lines[1], lambda request: grade(request, "unsupported")),
        result_of(lines[2], lambda request: grade(request, "maybe")),
        result_of(lines[3], lambda request: Message(grade(request), "length")),
        result_of(lines[4], lambda request: Message(grade(request), prompt_tokens=5)),
        result_of(lines[5]) | {"response": None, "error": {"code": "batch_expired", "message": "Too late"}},
        result_of(lines[6]) | {"response": {"status_code": 500, "body": {"error": {"message": "Oops"}}}},
    ]
    done = cli("rejudge", "a", "--batch-in", save(reversed(results)), "--base-url", server.url, "--json")
    scores = [case["scores"]["faithfulness"] for case in done.json["cases"]]
    assert [score["value"] for score in scores] == [1, 0] + [None] * 7
    causes = ["one of", "length", "cut the prompt", "Too late", "Oops", "no result", "gates"]
    assert [
        cause for cause, score in zip(causes, scores[2:], strict=True) if cause not in score["reason"]
    ] == []
    assert not server.requests

    live = Outcome(judged.rejudge("a", judge="openai:gpt-4o-mini", base_url=server.url, repeats=1))
    assert ([score.value for score in live.scores()[:8]], len(server.requests)) == ([1, 0] + [1] * 6, 6)


def test_a_batch_holds_the_default_repeats_and_goes_on_in_another_file(server, monkeypatch):
    monkeypatch.setattr("judged.llm.batch.MOST_REQUESTS", 15)
    run(write_suite(server, cases(12)), batch_out="batch.jsonl", out="a", repeats=None)
    files = [requests_in(name) for name in ("batch.jsonl", "batch-2.jsonl")]
    assert [len(lines) for lines in files] == [15, 7]
    paths = [save(map(result_of, lines), f"results{n}.jsonl") for n, lines in enumerate(files)]
    outcome = Outcome(judged.rejudge("a", batch_in=paths, base_url=server.url))
    assert (outcome.states(), len(outcome.run.scores), outcome.usage.requests) == (["scored"] * 12, 22, 22)


def test_results_fit_the_settings_that_the_batch_was_written_with(server):
    settings = {"context_tokens": 2048, "system_prefix": "/no_think", "extra_body": {"temperature": None}}
    long = CASE | {"contexts": [" ".join(f"Group {n} meets on Thursday at five." for n in range(300))]}
    written = run(write_suite(server, [long], **settings), batch_out="batch.jsonl", out="a")
    lines = requests_in("batch.jsonl")
    assert len(lines) > 2
    assert "temperature" not in lines[0]["body"]
    outcome = Outcome(judged.rejudge("a", batch_in=save(map(result_of, lines)), base_url=server.url))
    assert outcome.states() == ["scored"]
    assert outcome.run.info.judges == written.run.info.judges


def test_the_wrong_file_is_refused(server):
    run(write_suite(server, cases(1)), batch_out="other.jsonl")
    run(write_suite(server), batch_out="batch.jsonl", out="a")
    with pytest.raises(InputError, match="not its requests"):
        judged.rejudge("a", batch_in="batch.jsonl", base_url=server.url)
    with pytest.raises(InputError, match="belongs to run"):
        judged.rejudge("a", batch_in=save(map(result_of, requests_in("other.jsonl"))), base_url=server.url)


def test_a_dry_run_foretells_the_real_one_and_knows_the_cache(server):
    suite = write_suite(server, cases(30), api_key_env="NOT_SET_ANYWHERE")
    foretold = judged.estimate(suite).total
    assert not server.requests
    used = run(write_suite(server, cases(30)), repeats=None).usage
    assert foretold.requests == used.requests == 40
    # The scripted server does not count the schema.
    assert used.prompt_tokens < foretold.prompt_tokens < 1.5 * used.prompt_tokens
    assert foretold.cost == pytest.approx(
        (foretold.prompt_tokens * 0.15 + foretold.completion_tokens * 0.6) / 1e6
    )
    assert judged.estimate(suite).total.requests == 0


def test_a_dry_run_counts_a_prompt_target_without_calling_it(server):
    Path("prompt.md").write_text("{{ contexts }} {{ question }}")
    target = {"prompt": "prompt.md", "model": "unheard-of", "base_url": server.url}
    suite = write_suite(server, [{"turns": ["One?", "Two?"], "contexts": ["A."]}] * 3, target=target)
    foretold = judged.estimate(suite, repeats=1, trials=2)
    assert [usage.requests for usage in foretold.usage.values()] == [12, 12]
    assert (foretold.total.cost, server.requests) == (None, [])


@pytest.mark.parametrize("spec", ["deepeval:gpt-4o-mini", "ragas:gpt-4o-mini"])
def test_a_dry_run_counts_the_requests_of_a_peer(spec):
    with ScriptedServer(peer_reply) as server:
        suite = write_suite(server, spec=spec)
        foretold = judged.estimate(suite, repeats=1).total
        assert not server.requests
        assert foretold.requests == run(suite).usage.requests
