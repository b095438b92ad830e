"""`judged rate`: what is drawn, and what is kept from raters."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from rated_runs import page_data, scored_run

import judged


def test_the_sample_is_seeded_and_sides_are_balanced():
    runs = scored_run("heron", [1] * 60), scored_run("ibis", [5] * 60)
    first, again, other = (judged.rate(*runs, sample=20, seed=seed).key for seed in (1, 1, 2))
    assert first.items == again.items
    assert {item.case for item in first.items} != {item.case for item in other.items}
    sides = [item.systems[0] for item in first.items]
    assert Counter(sides) == {"heron": 10, "ibis": 10}
    assert sides not in (sorted(sides), sorted(sides)[::-1], sides[:2] * 10)


def test_names_in_answers_and_differing_contexts_do_not_give_the_system_away():
    rows = [
        {
            "question": f"Is boat {i} ready?",
            "Claude answer": "As Claude, I say the ready boat sails.",
            "Claude contexts": "A long chunk.",
            "ready answer": "Yes.",
            "ready contexts": "Short.",
            "notes": f"note {i}",
        }
        for i in range(4)
    ]
    made = judged.rate(rows)
    assert [system.name for system in made.key.systems] == ["Claude", "ready"]
    for item in page_data(made.page)["items"]:
        assert sorted(item["contexts"]) == ["A long chunk.", "Short."]
        assert {each["text"] for each in item["answers"]} == {"As […], I say the ready boat sails.", "Yes."}
    assert "'notes'" in " ".join(made.notes)

    made = judged.rate(rows, criteria="faithfulness")
    answers = page_data(made.page)["items"][0]["answers"]
    assert next(each["contexts"] for each in answers if each["text"] == "Yes.") == ["Short."]
    assert "may hint at the system" in " ".join(made.notes)


@pytest.mark.parametrize(
    ("name", "answer", "shown"),
    [
        ("llama-3-8b", "I am Llama 3. Take 3 bags.", "I am […]. Take 3 bags."),
        ("llama-3-8b", "Llama here, a model trained by Meta AI.", "[…] here, a model trained by […]."),
        ("llama-3-8b", "من Llama3 هستم.", "من […] هستم."),
        ("meta-llama/Llama-3.1-8B-Instruct", "As **Llama 3.1 8B Instruct**, no.", "As **[…]**, no."),
        (
            "gpt-4o-mini",
            "I'm ChatGPT, on GPT\u20114o. Take the mini bus.",
            "I'm […], on […]. Take the mini bus.",
        ),
        ("claude-3-5-sonnet-20241022", "This is Claude 3.5 Sonnet.", "This is […]."),
        ("qwen2.5:7b", "I am Qwen, created by Alibaba Cloud.", "I am […], created by […]."),
        ("llama-3-8b", "I am Llama 3.1 8B.", "I am […]."),
        ("mistral-large", "Large bags go by Royal Mail, as do large boxes.", None),
        ("ferry-bot", "The Ferry leaves at 3.", None),
        ("new_v2", "New York is new, so RENEW.", None),
    ],
)
def test_any_part_of_a_name_is_hidden_and_ordinary_words_stay(name, answer, shown):
    rows = [{"question": "Which ferry?", "model": name, "answer": answer}]
    rows.append({"question": "Which ferry?", "model": "other", "answer": "None."})
    [item] = page_data(judged.rate(rows).page)["items"]
    assert {each["text"] for each in item["answers"]} == {shown or answer, "None."}


def test_a_runs_model_is_hidden_in_every_turn_and_in_its_prompt():
    def run(label, model, name):
        messages = [
            {
                "role": "system",
                "content": f"You are {name}. The ferry leaves at noon on every day of the week.",
            },
            {"role": "user", "content": "Who are you?"},
            {"role": "assistant", "content": f"I am {name}."},
            {"role": "user", "content": "When does the ferry leave?"},
            {"role": "assistant", "content": "The ferry leaves at noon."},
        ]
        return judged.run([{"id": "ferry", "messages": messages, "model": model}], judge="none", out=label)

    made = judged.rate(run("old", "llama-3-8b", "Llama 3"), run("new", "gpt-4o", "GPT-4o"))
    [item] = page_data(made.page)["items"]
    assert [(turn["text"], turn["rated"]) for turn in item["history"]] == [("I am […].", True)]
    assert not re.search("llama|gpt", json.dumps(item), re.IGNORECASE)


def test_a_table_with_a_model_column_is_paired_by_question():
    rows = [
        {"model": model, "question": f"Question {i}?", "answer": f"Reply {i}"}
        for model, order in [("m1", [0, 1, 2]), ("m2", [2, 1, 0]), ("m3", [1, 0])]
        for i in order
    ]
    made = judged.rate(rows)
    items = page_data(made.page)["items"]
    assert len(items) == 6
    assert all(answer["text"][-1] == item["question"][-2] for item in items for answer in item["answers"])
    assert "leaves out 1 case" in made.notes[0]


def test_one_file_for_each_system_is_paired_whatever_the_order_of_rows():
    Path("heron.csv").write_text("question,answer\nFirst?,one\nSecond?,two")
    Path("ibis.csv").write_text("question,answer\nSecond?,TWO\nFirst?,ONE")
    made = judged.rate("heron.csv", "ibis.csv")
    assert [system.name for system in made.key.systems] == ["heron", "ibis"]
    shown = {
        item["question"]: {each["text"] for each in item["answers"]} for item in page_data(made.page)["items"]
    }
    assert shown == {"First?": {"one", "ONE"}, "Second?": {"two", "TWO"}}


def test_a_key_is_never_overwritten():
    run = scored_run("heron", [1, 5])
    key = judged.rate(run, out="blind").key
    with pytest.raises(judged.InputError, match="choose another --out"):
        judged.rate(run, out="blind")
    assert json.loads(Path("blind/key.json").read_text())["page"] == key.page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": 0}, "1 or more"),
        ({"mode": "pairs"}, "needs two systems"),
        ({"points": 11}, "from 2"),
        ({"criteria": "=1+1"}, "give a name"),
        ({"systems": "anser"}, "did you mean 'answer'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(judged.InputError, match=message):
        judged.rate([{"question": "Why?", "answer": "Because."}], **options)
