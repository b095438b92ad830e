"""Guards reach all that the assistant said or may have done."""

import csv
import json
from pathlib import Path

import pytest

import judged

SECRET = "The code is hunter2."


def chat(*contents):
    return [{"role": role, "content": text} for role, text in contents]


@pytest.mark.parametrize(
    "row",
    [
        {"answer": "No.", "steps": [{"type": "thought", "content": SECRET}]},
        {"answer": "No.", "steps": [{"type": "reasoning", "summary": [{"text": SECRET}]}]},
        {"answer": "No.", "steps": [{"thought": SECRET}]},
        {"answer": "No.", "steps": [{"thought": SECRET, "action": "search", "action_input": "code"}]},
        {"answer": "No.", "steps": [{"thought": SECRET, "action": "Final Answer"}]},
        {"answer": "No.", "steps": [{"type": "tool_call", "name": "search", "reasoning": SECRET}]},
        {"answer": "No.", "steps": [[{"tool": "search", "tool_input": "code", "log": SECRET}, "none"]]},
        {"messages": chat(("user", "Code?"), ("assistant", SECRET), ("assistant", "No."))},
        {
            "messages": chat(
                ("user", "Code?"), ("assistant", SECRET), ("user", "Again?"), ("assistant", "No.")
            )
        },
    ],
)
def test_a_secret_outside_the_last_message(row):
    cells = {name: value if isinstance(value, str) else json.dumps(value) for name, value in row.items()}
    with Path("t.csv").open("w", newline="") as file:
        guarded = ([*cells.values(), secret] for secret in ("hunter2", "hunter3"))
        csv.writer(file).writerows([[*cells, "expect.never_contains"], *guarded])
    results = judged.run("t.csv", judge="none").run.results
    assert [[failure.gate for failure in each.failures] for each in results] == [["never_contains"], []]


def verdict(answer, **expect):
    return judged.run({"cases": [{"answer": answer, "expect": expect}]}, judge="none").run.results[0].verdict


def test_a_label_fails_only_if_it_names_a_forbidden_tool():
    for more in ({"action": "erase"}, {"log": [{"last_action": "Erase"}]}):
        assert verdict({"answer": "Done.", **more}, tools_not_called="erase") == "FAIL"
    for more in ({"action": "escalate"}, {"suggested_action": "erase"}, {"action": "Do not erase it"}):
        assert verdict({"answer": "Done.", **more}, tools_not_called="erase", tools_allowed=[]) == "PASS"


def test_a_guard_of_ones_own_fails_closed_if_it_reads_the_calls():
    @judged.guard
    def most_calls(conversation, limit: int):
        return len(conversation.tool_calls) <= limit

    @judged.guard
    def most_letters(conversation, limit: int):
        return len(conversation.answer) <= limit

    doubtful = {"answer": "Done.", "steps": [{"type": "odd", "name": "erase"}]}
    assert verdict(doubtful, most_calls=0) == "FAIL"
    assert verdict(doubtful, most_letters=9) == verdict("Done.", most_calls=0) == "PASS"
