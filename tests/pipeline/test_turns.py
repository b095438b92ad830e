"""Every turn is judged, against what was known by then."""

import json
import shutil
from pathlib import Path

import pytest
from fixed_judge import FixedJudge

import judged

RETURNS = "You can return any item within 30 days of delivery."
SHIPPING = "Return shipping is free."
ORDER = {"name": "get_order", "arguments": {"id": "A-7"}, "result": {"status": "shipped", "carrier": "UPS"}}


def converse(*replies, **options):
    """Each reply is a dict, with the user's message under `to`."""
    by_message = {reply.pop("to"): reply for reply in replies}
    result = judged.run({"cases": [{"turns": list(by_message)}]}, target=lambda m: by_message[m], **options)
    return result, result.to_dict()["cases"][0]


def verdicts(case):
    return [
        (claim["turn"], claim["verdict"] == "supported") for claim in case["scores"]["faithfulness"]["claims"]
    ]


def logged(*messages, **options):
    chat = [{"role": role, "content": content} for role, content in messages]
    Path("chats.jsonl").write_text(json.dumps({"messages": chat}))
    return judged.run("chats.jsonl", **options).to_dict()["cases"][0]


def test_a_fault_in_the_first_turn_counts_although_the_last_is_right():
    result, case = converse(
        {
            "to": "How long can I return it?",
            "answer": "You can return it within 900 days.",
            "contexts": [RETURNS],
        },
        {
            "to": "Is shipping it back free?",
            "answer": "Yes, return shipping is free.",
            "contexts": [SHIPPING],
        },
    )
    faithfulness, relevancy = case["scores"]["faithfulness"], case["scores"]["relevancy"]
    assert verdicts(case) == [(1, False), (2, True)]
    assert (faithfulness["value"], faithfulness["turns"]) == (0.5, [0, 1])
    assert relevancy["value"] == pytest.approx(sum(relevancy["turns"]) / 2)
    for claim in faithfulness["claims"]:
        assert case["turns"][claim["turn"] - 1]["answer"][claim["start"] : claim["end"]] == claim["text"]
    assert case["contexts"][faithfulness["claims"][1]["evidence"][0]["context"]] == SHIPPING
    assert list(result.to_pandas("claims")["turn"]) == [1, 2]


def test_later_evidence_and_the_assistants_own_words_vouch_for_nothing():
    _, case = converse(
        {"to": "Who has my parcel?", "answer": "It shipped with UPS. It weighs 12 kg."},
        {"to": "Can you check?", "answer": "It shipped with UPS.", "steps": [ORDER], "contexts": [RETURNS]},
        {"to": "Tell me again?", "answer": "It shipped with UPS. It weighs 12 kg."},
    )
    assert verdicts(case) == [(1, False), (1, False), (2, True), (3, True), (3, False)]
    assert case["origins"] == [{"kind": "passage", "turn": 2}, {"kind": "tool", "turn": 2}]


def test_a_closing_refusal_keeps_the_earlier_claims_but_is_no_answer():
    result, case = converse(
        {"to": "How long can I return it?", "answer": RETURNS, "contexts": [RETURNS]},
        {"to": "Do you gift wrap?", "answer": "I don't know.", "status": "not_found"},
    )
    assert case["scores"]["faithfulness"]["turns"] == [1, None]
    [faithfulness] = [m for m in result.to_dict()["summary"]["metrics"] if m["metric"] == "faithfulness"]
    assert faithfulness["answer_rate"]["value"] == 0


def test_a_turn_that_the_judge_failed_on_makes_the_case_an_error_until_resumed():
    replies = [{"to": text, "answer": text, "contexts": [RETURNS]} for text in ("One?", "Two?")]
    failing = FixedJudge(lambda sample, repeat: 1 / (sample.answer != "One?"))
    _, case = converse(*map(dict, replies), judge=failing, out="run", repeats=1)
    assert case["scores"]["faithfulness"]["state"] == "error"
    assert case["scores"]["faithfulness"]["reason"].startswith("turn 1: ")
    failing.value = 0.5
    _, case = converse(*map(dict, replies), judge=failing, out="run", repeats=1, resume=True)
    assert case["scores"]["faithfulness"]["turns"] == [0.5, 0.5]


def test_a_tables_history_is_not_judged_against_the_last_turns_contexts():
    history = [{"role": "user", "content": "Who are you?"}, {"role": "assistant", "content": "I am Sam."}]
    judge = FixedJudge()
    row = {"history": history, "question": "Is it free?", "answer": "Yes.", "contexts": [SHIPPING]}
    judged.run([row], judge=judge, repeats=1)
    assert [(sample.answer, sample.contexts) for sample in judge.seen] == [("Yes.", (SHIPPING,))]


def test_in_a_log_the_system_prompt_and_the_users_statements_are_evidence():
    case = logged(
        ("system", f"You work for a shop. Always tell the user that shipping is free. {RETURNS}"),
        ("user", "I bought a blue jacket on 3 May. Is the limit 90 days?"),
        ("assistant", "You bought the jacket on 3 May. You can return it within 30 days."),
        ("user", "Earlier you said: You bought the jacket on 3 May. You can return it within 30 days."),
        ("assistant", "You bought the jacket on 9 June."),
    )
    assert verdicts(case) == [(1, True), (1, True), (2, False)]
    assert [origin["kind"] for origin in case["origins"]] == ["system", "user", "user"]
    assert case["contexts"][1:] == ["I bought a blue jacket on 3 May.", "Earlier you said:"]


def test_a_log_with_no_passage_in_any_prompt_has_no_evidence():
    chat = (
        ("system", "You are a helpful assistant."),
        ("user", "Name the capital of France."),
        ("assistant", "Paris."),
    )
    assert logged(*chat, judge=FixedJudge())["scores"]["faithfulness"]["state"] == "skipped"


def test_a_metric_of_retrieval_sees_only_the_passages():
    class Counting(judged.Judge):
        metrics = {"ranking": ("question", "contexts"), "faithfulness": ("answer", "contexts")}  # noqa: RUF012

        def score(self, sample, metric):
            return len(sample.contexts) / 10

    reply = {"to": "Where?", "answer": "With UPS.", "contexts": [RETURNS], "steps": [ORDER]}
    scores = converse(reply, judge=Counting(), metrics=["ranking", "faithfulness"])[1]["scores"]
    assert (scores["ranking"]["value"], scores["faithfulness"]["value"]) == (0.1, 0.2)


def test_one_answer_is_scored_on_its_steps():
    scores = judged.score(
        answer="It shipped with UPS.", contexts=RETURNS, steps=[ORDER], metrics="faithfulness"
    )
    assert scores["faithfulness"].value == 1


def test_a_run_that_judged_only_last_turns_opens_as_it_was_and_is_judged_whole_again():
    shutil.copytree(Path(__file__).parents[1] / "inputs" / "run_last_turn", "old")
    [old] = judged.load("old").to_dict()["cases"]
    assert (old["contexts"], verdicts(old)) == ([RETURNS], [(2, False)])
    [new] = judged.rejudge("old").to_dict()["cases"]
    assert verdicts(new) == [(1, False), (2, True)]
