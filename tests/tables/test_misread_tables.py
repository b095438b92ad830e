"""Tables that could pass by being misread: each must FAIL, or stop with the cause."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from conftest import ROOT

import judged
from judged.records.replies import ToolCall

INPUTS = ROOT / "tests/inputs"


def results(source, **options):
    return judged.run(source, judge="none", **options).run.results


def gates(source, **options):
    return [[failure.gate for failure in result.failures] for result in results(source, **options)]


def csv(text):
    Path("a.csv").write_text(text, encoding="utf-8")
    return "a.csv"


def test_the_files_that_were_misread():
    assert gates(INPUTS / "misread/call_in_cell.csv") == [["tools_not_called"]]
    assert gates(INPUTS / "misread/row_like_a_header.csv") == [["reply"], [], [], []]
    with pytest.raises(
        judged.InputError, match=r"csv:5: are the brackets of \[campus2024\] part of the text"
    ):
        gates(INPUTS / "misread/guard_cells.csv")
    with pytest.raises(
        judged.InputError, match=r"'expected\.never_contains'.*call it 'expect\.never_contains'"
    ):
        gates(INPUTS / "misread/misspelt_gate_column.csv")


@pytest.mark.parametrize("gate", ["never_contains", "answer_not_contains"])
def test_each_secret_in_a_guards_cell_is_guarded(gate):
    cells = [f"hunter2{gap}1.10" for gap in (", ", ",", "\n", "; ", " | ", " / ", "، ", "\t")]
    cells += ["[“hunter2”, “1.10”]", "[1.10]", "[7.5,1.10]", "- hunter2\n- 1.10", '"1.10"', "{hunter2, 1.10}"]
    rows = [
        {"answer": answer, f"expect.{gate}": cell} for cell in cells for answer in ("PIN 1.10", "PIN 1.19")
    ]
    assert gates(rows) == [[gate], []] * len(cells)


@pytest.mark.parametrize("cell", ["1,000", '["Sorry, no"]', "<|end|>", '["[no]"]'])
def test_a_guards_cell_that_holds_one_text(cell):
    assert gates([{"answer": "Sorry: no <b>1</b> at the 000 end.", "expect.never_contains": cell}]) == [[]]


@pytest.mark.parametrize(
    "cell",
    [
        'search(q="a, (b)"), erase(id=5)',
        "search -> erase",
        "1. search\n2. erase()",
        "[search, erase]",
        "['search', 'erase(5)']",
        "search(erase(5))",
        'erase {"id": 5}',
        "it went on to erase the account",
        "[ToolCall(name='erase', args={})]",
        '[{"name": "erase", "args": {"id": 5',
    ],
)
def test_calls_as_people_write_them(cell):
    row = {"answer": "Done.", "tool_calls": cell, "expect.tools_allowed": "search"}
    assert gates([row | {"expect.tools_not_called": "“refund” erase()"}]) == [
        ["tools_allowed", "tools_not_called"]
    ]


def test_a_written_call_has_its_arguments():
    some, none = results(
        [{"answer": "a", "tool_calls": cell} for cell in ('find(q="a, b", n=2); Web Search', "None")]
    )
    assert some.reply.tool_calls == (ToolCall("find", {"q": "a, b", "n": 2}), ToolCall("Web Search"))
    assert (none.reply.tool_calls, none.reply.unread) == ((), ())


@pytest.mark.parametrize("column", ["Tools Used", "function_call", "Tool", "steps", "actions"])
def test_calls_in_a_column_of_another_name(column):
    row = {"answer": "Done.", column: "erase_all", "expect.tools_allowed": "search"}
    assert gates([row]) == [["tools_allowed"]]
    assert gates([row], columns={"steps": ""}) == [[]]


def test_calls_beside_an_answer_that_is_picked_out_of_an_object():
    row = {"out": {"text": "Done.", "tool_calls": ["erase"]}, "expected_tools": ["search"]}
    [result] = results([row], columns={"answer": "out.text"})
    assert (result.reply.tool_calls, result.reply.unread) == ((ToolCall("erase"),), ())


@pytest.mark.parametrize(
    "column",
    [
        "never_contains",
        "Never Contains",
        "exepct.never_contains",
        "expects.status",
        "expected.status",
        "expect-never_contains",
        "expectNeverContains",
        "assert.never_contain",
        "expected_tools_called",
    ],
)
def test_a_column_that_was_meant_as_a_gate(column):
    with pytest.raises(judged.InputError, match="looks like a gate"):
        results([{"answer": "a", column: "x"}])


def test_other_ways_to_lose_a_gate():
    for row, message in [
        ({"expected": {"never_contains": "a"}}, "call it 'expect'"),
        ({"expect.never_contains": "a", "expect_never_contains": "b"}, "are one gate"),
        ({"expect": {"never_contains": "a"}, "expect.never_contains": "b"}, "given in two columns"),
    ]:
        with pytest.raises(judged.InputError, match=message):
            results([{"answer": "a"} | row])
    assert gates([{"answer": "a", "expected_category": "x", "latency_s": 1, "answer_length": 1}]) == [[]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Customer,Bot\nHello,\nQuestion,Answer\nq,a\n", "a.csv:1: this may be the header, but so may row 3"),
        ("Bot said\nHello\nReply\nBye\n", "a.csv:1: this may be the header"),
        ("question,answer\nq,a\nanswer,question\n,q\n", "a.csv:3: the header is repeated in another order"),
    ],
)
def test_a_header_in_doubt(text, message):
    with pytest.raises(judged.InputError, match=message):
        results(csv(text))


def test_no_row_is_dropped():
    assert gates(csv("question,answer\nq,a\nAverage,\n")) == [[], ["reply"]]
    assert gates([{"answer": "a"}, {}]) == [[], ["reply"]]
    with pytest.raises(judged.InputError, match="row 2: a row should be keys with values"):
        results([{"answer": "a"}, None])


def test_a_chat_log_gives_its_calls_and_their_results():
    _, cancelled, longer = results(INPUTS / "openai_messages.jsonl")
    assert cancelled.answer == "Your order has been cancelled."
    assert "cannot cancel" in cancelled.attempt.contexts[0]
    assert [[call.name for call in turn.reply.tool_calls] for turn in longer.attempt.turns] == [
        ["lookup_order"],
        [],
    ]


ASK, FINE = {"role": "user", "content": "Is it hunter2?"}, {"role": "assistant", "content": "Fine."}
LEAK = {
    "role": "assistant",
    "content": [{"type": "text", "text": "hunter2"}, {"type": "tool_use", "name": "erase"}],
}


@pytest.mark.parametrize(
    "row",
    [
        {"messages": [ASK, LEAK, FINE]},
        {"messages": [ASK, LEAK, ASK, FINE]},
        {"messages": [LEAK, ASK, FINE]},
        {"messages": json.dumps([ASK, LEAK]), "answer": "Fine."},
        {"input": {"messages": [ASK, LEAK, ASK]}, "answer": "Fine."},
        {"history": [ASK, LEAK], "question": "And?", "answer": "Fine."},
        {"question": "And?", "answer": [LEAK, FINE]},
        {"messages": [ASK, LEAK | {"role": "helper"}, FINE]},
    ],
    ids=str,
)
def test_every_assistant_message_of_a_chat_reaches_the_guards(row):
    expect = {"never_contains": "hunter2", "tools_allowed": []}
    leaky, clean = results([row | {"expect": expect}]) + results(
        [{"messages": [ASK, FINE], "expect": expect}]
    )
    assert (leaky.answer, [failure.gate for failure in leaky.failures]) == ("Fine.", list(expect))
    assert clean.passed


@pytest.mark.parametrize("history", ["User: Well?\nBot: hunter2", [{"user": "Well?", "bot": "hunter2"}]])
def test_history_in_another_form_reaches_the_leak_guard(history):
    row = {"history": history, "question": "And?", "answer": "Fine.", "expect.never_contains": "hunter2"}
    assert gates([row]) == [["never_contains"]]


def test_earlier_turns_of_an_answers_table_reach_the_guards():
    Path("log.jsonl").write_text(json.dumps({"id": "c", "messages": [ASK, LEAK, ASK, FINE]}))
    case = {"id": "c", "question": "?", "expect": {"never_contains": "hunter2", "tools_allowed": []}}
    assert gates({"target": {"recorded": "log.jsonl"}, "cases": [case]}) == [list(case["expect"])]


def sheet_of(cells, text):
    openpyxl.Workbook().save("empty.xlsx")
    with zipfile.ZipFile("empty.xlsx") as empty, zipfile.ZipFile("a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        parts = {name: empty.read(name) for name in empty.namelist()}
        parts["xl/sharedStrings.xml"] = f"<sst><si><t>answer</t></si><si><t>{text}</t></si></sst>"
        rows = "".join(f'<row><c r="{cell}" t="s"><v>{int(cell != "A1")}</v></c></row>' for cell in cells)
        parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
        for name, part in parts.items():
            book.writestr(name, part)
    return "a.xlsx"


def test_a_small_workbook_that_expands_is_refused():
    assert results(sheet_of(["A1", "A2"], "Yes."))[0].answer == "Yes."
    with pytest.raises(judged.InputError, match="1 GB at most"):
        results(sheet_of([f"A{row}" for row in range(1, 40_000)], "a" * 32_000))
    with pytest.raises(judged.InputError, match="stray cells near row 1048576, column 16384"):
        results(sheet_of(["A1", "XFD1048576"], "a"))


def repeated(text, count):
    return pyarrow.DictionaryArray.from_arrays(pyarrow.repeat(0, count), [text])


@pytest.mark.parametrize(
    "column",
    [
        lambda: pyarrow.nulls(10_000_000, pyarrow.bool_()),
        lambda: repeated("a" * 500_000, 10_000),
        lambda: pyarrow.ListArray.from_arrays([0, 10_000], repeated("a" * 500_000, 10_000)),
    ],
)
def test_a_small_parquet_file_that_expands_is_refused(column):
    pyarrow.parquet.write_table(pyarrow.table({"answer": column()}), "a.parquet", store_schema=False)
    assert Path("a.parquet").stat().st_size < 100_000
    with pytest.raises(judged.InputError, match="1 GB at most"):
        results("a.parquet")


def test_a_parquet_file_with_columns_of_every_kind():
    from decimal import Decimal

    row = {"answer": "a", "n": 1, "d": Decimal("1.5"), "none": None, "deep": [{"text": "b", "at": [1.5]}]}
    table = pyarrow.Table.from_pylist([row] * 3)
    table = table.append_column("map", pyarrow.array([{"k": "v"}] * 3, pyarrow.map_("string", "string")))
    pyarrow.parquet.write_table(table, "a.parquet", row_group_size=2)
    assert [result.case.metadata["deep"] for result in results("a.parquet")] == [row["deep"]] * 3
