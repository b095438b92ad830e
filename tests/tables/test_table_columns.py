"""What the columns of a table mean."""

import json

import pytest

import judged
from judged.records.errors import InputError
from judged.records.replies import Reply, ToolCall
from judged.suites.rows import read_cases


def case(row, need_answer=True, **mapping):
    return read_cases([row], mapping, need_answer)[1][0]


@pytest.mark.parametrize(
    "names",
    [
        ["Query", "Generated Answer", "Retrieved-Contexts", "REFERENCE ANSWER"],
        ["input", "completion", "passages", "ideal"],
        ["question", "answer", "contexts", "ground_truths"],
        ["سوال", "پاسخ مدل", "زمينه ها", "پاسخ صحيح"],
        ["Questions", "Answers", "Documents", "Target"],
    ],
)
def test_column_names(names):
    found = case(dict(zip(names, ["q", "a", "a passage of some words", "r"], strict=True)))
    assert found == {
        "question": "q",
        "answer": "a",
        "contexts": ["a passage of some words"],
        "reference": "r",
    }


def test_two_candidates_are_a_message_until_one_is_chosen():
    row = {"answer": "old", "Model Answer": "new"}
    with pytest.raises(InputError, match=r"'answer' and 'Model Answer' could each be the answer.*--map"):
        case(row)
    assert case(row, answer="model answer") == {"answer": "new", "metadata": {"answer": "old"}}
    assert case(row, reference="answer") == {"answer": "new", "reference": "old"}


def test_map_reaches_into_objects_and_switches_a_column_off():
    found = case({"out": '{"texts": ["a"]}', "context": "chat"}, answer="out.texts.0", contexts="")
    assert (found["answer"], found.get("contexts"), found["metadata"]["context"]) == ("a", None, "chat")


@pytest.mark.parametrize(
    "mapping, message",
    [
        ({}, "no column holds the answer.*--map answer=COLUMN. The columns are 'question', 'bot'"),
        ({"answer": "bott"}, "no column 'bott': did you mean 'bot'"),
        ({"anser": "bot"}, "no field 'anser': did you mean 'answer'"),
    ],
)
def test_a_missing_column(mapping, message):
    with pytest.raises(InputError, match=message):
        case({"question": "q", "bot": "a"}, **mapping)


@pytest.mark.parametrize(
    "cell, passages",
    [
        ("| day | hours |\n| Mon | 9 |", ["| day | hours |\n| Mon | 9 |"]),
        ("[1] Free. See [2]", ["[1] Free. See [2]"]),
        ("[1]", ["[1]"]),
        ('{"name": "Café", "open": true}', ['{"name": "Café", "open": true}']),
        ("['it''s']", ["['it''s']"]),
        ("[np.str_('a'), np.str_('b')]", ["a", "b"]),
        ("('a', 'b')", ["a", "b"]),
        ("[{'page_content': 'a', 'metadata': None}\n {'title': 'T', 'text': 'b'}]", ["a", "T\nb"]),
        ("[]", []),
        ("NA", ["NA"]),
    ],
)
def test_contexts(cell, passages):
    assert case({"answer": "a", "contexts": cell})["contexts"] == passages


def test_a_column_for_each_passage():
    row = {"answer": ["a"], "Context 10": "last", "context_2": "first", "Context 3": ""}
    assert case(row) == {"answer": "a", "contexts": ["first", "last"]}


def test_names_of_sources_are_not_passages():
    assert "contexts" not in case({"answer": "a", "sources": ["faq.md", "https://example.org/a"]})


@pytest.mark.parametrize("kind", ["csv", "json", "jsonl"])
def test_files_that_deepeval_itself_saves(kind, monkeypatch):
    monkeypatch.setenv("DEEPEVAL_TELEMETRY_OPT_OUT", "1")
    monkeypatch.setenv("DEEPEVAL_DISABLE_DOTENV", "1")
    from deepeval.dataset import EvaluationDataset, Golden
    from deepeval.test_case import ToolCall as Called

    golden = Golden(
        name="first",
        input="q",
        actual_output="a",
        retrieval_context=["one", "two"],
        context=["ideal"],
        tools_called=[Called(name="search", input_parameters={"q": "x"}, output="hit")],
        additional_metadata={"team": "web"},
    )
    data = EvaluationDataset(goldens=[golden])
    for source in data.save_as(kind, "."), data, [golden]:
        [found] = read_cases(source)[1]
        assert (found["id"], found["contexts"], found["metadata"]["team"]) == ("first", ["one", "two"], "web")
        [result] = judged.run(source, judge="none").run.results
        assert result.reply.tool_calls == (ToolCall("search", {"q": "x"}, "hit"),)


def test_a_chat_of_openai_evals():
    roles = ["system", "user", "assistant", "user"]
    chat = [{"role": role, "content": f"{role} {index}"} for index, role in enumerate(roles)]
    first = Reply("assistant 2", told=(("system", "system 0"), ("user", "user 1")))
    assert case({"item": {"input": chat, "ideal": ["x", "y"], "completion": "x"}}) == {
        "turns": [{"message": "user 1", "answer": first, "history": True}, {"message": "user 3"}],
        "answer": Reply("x", told=(("user", "user 3"),)),
        "reference": ["x", "y"],
        "metadata": {"system": "system 0"},
    }
    assert case({"messages": json.dumps(chat[:3])})["answer"] == first
    assert case({"input": chat[:1]}, need_answer=False) == {"question": "system 0"}


def test_a_history_column_gives_earlier_turns():
    found = case({"question": "And Sunday?", "chat_history": "[('Open Monday?', 'Yes')]", "answer": "No"})
    first, last = found["turns"]
    assert (first["message"], first["answer"].text, first["history"]) == ("Open Monday?", "Yes", True)
    assert last == {"message": "And Sunday?"}


def test_squad_questions():
    rows = [{"question": "q", "answers": {"text": ["x"]}}, {"question": "r", "answers": None}]
    assert read_cases(rows, need_answer=False)[1] == [
        {"question": "q", "reference": ["x"], "answerable": True},
        {"question": "r", "answerable": False},
    ]


def test_gates_tags_and_flags():
    row = {
        "answer": "a",
        "Tags": "wifi، staff",
        "regression": "بله",
        "Expect.Status": "answered",
        "expect.answer_matches": "[12]",
        "expect.answer_contains_all": "['8:30', 'a, b']",
        "expect.answer_not_contains": "1,000",
        "expect.tools_called": "search, days_until",
        "expect.tool_args_contain.search": "AI Club",
        "expect.min_items": "",
    }
    assert case(row) == {
        "answer": "a",
        "tags": ["wifi", "staff"],
        "regression": True,
        "expect": {
            "status": "answered",
            "answer_matches": "[12]",
            "answer_contains_all": ["8:30", "a, b"],
            "answer_not_contains": "1,000",
            "tools_called": ["search", "days_until"],
            "tool_args_contain": {"search": "AI Club"},
        },
    }
