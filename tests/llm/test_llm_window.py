"""Servers that cut a prompt to their window without a word, and servers that do not."""

from pathlib import Path

import pytest
from llm_runs import CASE, judge, run, write_suite
from peer_script import peer_reply
from scripted_server import Message, ScriptedServer, default, failure

SENTENCES = {
    "English": "Unquestionably the laboratory opens early on weekdays. ",
    "Persian": "کتابخانه دانشگاه هر روز ساعت نه باز می‌شود. ",
    "Chinese": "图书馆每天早上九点开门并且晚上十点关门。",
}
VOCABULARIES = {
    "frugal": lambda text: int(sum(0.21 if char.isascii() else 0.3 for char in text)),
    "wasteful": lambda text: int(sum(0.28 if char.isascii() else 1.2 for char in text)),
}
CUTS = {"to half": lambda window: window // 2 + 2, "to just under": lambda window: window - 5}


def serving(tokens, window=10**9, cut=None, reply=default):
    def script(request):
        count = tokens(request.prompt)
        return Message(reply(request), prompt_tokens=count if count <= window else cut(window))

    return script


def case(sentence, tokens, size):
    return CASE | {"contexts": [sentence * (100 * size // tokens(sentence * 100))]}


@pytest.mark.parametrize("window", [2048, 5000])
@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
@pytest.mark.parametrize("tokens", VOCABULARIES.values(), ids=VOCABULARIES)
@pytest.mark.parametrize("sentence", SENTENCES.values(), ids=SENTENCES)
def test_exactly_the_cut_prompts_are_errors(sentence, tokens, cut, window):
    shares = [0.3, 0.95, 0.6, 1.1, 0.45, 3, 0.75, 0.1]
    cases = [case(sentence, tokens, int(window * share)) for share in shares]
    with ScriptedServer(serving(tokens, window, cut)) as server:
        outcome = judge(server, cases, concurrency=1)
    sizes = [tokens(each.prompt) for each in server.requests if " and and" not in each.prompt]
    assert outcome.states() == ["error" if size > window else "scored" for size in sizes]
    assert "cut the prompt" in outcome.scores()[3].reason


@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
def test_a_small_window_is_found_too(cut):
    tokens = VOCABULARIES["wasteful"]
    with ScriptedServer(serving(tokens, 1100, cut)) as server:
        assert judge(server, [case(SENTENCES["English"], tokens, 1100)]).states() == ["error"]


@pytest.mark.parametrize("tokens", VOCABULARIES.values(), ids=VOCABULARIES)
@pytest.mark.parametrize("sentence", SENTENCES.values(), ids=SENTENCES)
def test_an_honest_server_is_checked_once_for_many_answers(sentence, tokens):
    cases = [case(sentence, tokens, 2500 + 60 * n) for n in range(12)]
    with ScriptedServer(serving(tokens)) as server:
        outcome = judge(server, cases)
    assert outcome.states() == ["scored"] * 12
    assert len(server.requests) == outcome.usage.requests == 13


def test_a_server_that_refuses_the_padded_prompt_is_honest():
    def script(request):
        return failure(400, "prompt is too long") if " and and" in request.prompt else default(request)

    with ScriptedServer(script) as server:
        cases = [CASE | {"contexts": [SENTENCES["English"] * count]} for count in (200, 400, 900)]
        assert judge(server, cases, concurrency=1).states() == ["scored"] * 3
    assert len(server.requests) == 4


@pytest.mark.parametrize("spec", ["deepeval:m", "ragas:m"])
def test_a_peers_cut_prompt_is_an_error(spec):
    tokens = VOCABULARIES["wasteful"]
    cases = [case(SENTENCES["Persian"], tokens, size) for size in (4200, 1500)]
    with ScriptedServer(serving(tokens, 4096, CUTS["to half"], peer_reply)) as server:
        outcome = judge(server, cases, spec=spec, metrics=["faithfulness"])
    assert outcome.states() == ["error", "scored"]
    assert "cut the prompt" in outcome.scores()[0].reason


def test_a_target_whose_oldest_turn_was_dropped_fails_until_the_window_is_enlarged():
    tokens = VOCABULARIES["wasteful"]

    def dropping(request):
        system, *turns = (tokens(message["content"]) for message in request.body["messages"])
        while len(turns) > 1 and system + sum(turns) > window:
            turns.pop(0)
        return Message("Yes.", prompt_tokens=min(window, system + sum(turns)))

    Path("prompt.md").write_text("Be brief.")
    cases = [{"turns": [SENTENCES["Persian"] * count] * 4} for count in (20, 25)]
    window = 4096
    with ScriptedServer(dropping) as server:
        target = {"prompt": "prompt.md", "model": "m", "base_url": server.url}
        suite = write_suite(cases=cases, spec="none", target=target)
        whole, cut = run(suite, out="run").results
        assert (whole.verdict, cut.verdict) == ("PASS", "FAIL")
        assert "cut the prompt" in cut.failures[0].message
        window = 8192
        assert run(suite, out="run", resume=True).exit_code == 0
