"""Tables in every format, as people and libraries save them."""

import csv
import io
import json
import re
import zipfile
from datetime import datetime, time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from judged.records.errors import InputError
from judged.suites.rows import read_cases
from judged.suites.table import is_case_table
from judged.tables.read import read_table
from judged.tables.spreadsheet import write_csv

INPUTS = ROOT / "tests/inputs"
EXPECTED = [json.loads(line) for line in (INPUTS / "expected.jsonl").read_text("utf-8").splitlines()]
HEADER = list(EXPECTED[0])
GRID = [[json.dumps(v) if isinstance(v, list) else v for v in row.values()] for row in EXPECTED]


def cases(source, **mapping):
    return read_cases(source, mapping)[1]


def saved(name, content, encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return name


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return book


@pytest.mark.parametrize("separator", ",;\t|،؛")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_csv_under_a_title_with_empty_rows_and_columns(separator, line_end):
    rows = [
        ["Answers, May"],
        ["Source", "export"],
        [],
        HEADER,
        GRID[0],
        ["", " "],
        *GRID[1:],
        HEADER,
        [""] * 4,
    ]
    text = as_csv([[*row, ""] for row in rows], delimiter=separator, lineterminator=line_end)
    assert cases(saved("a.CSV", text, "utf-8-sig")) == EXPECTED


def test_unicode_text_from_excel():
    assert cases(saved("a.tsv", as_csv([HEADER, *GRID], delimiter="\t"), "utf-16")) == EXPECTED


def test_tsv_without_quoting():
    assert cases(saved("a.tsv", 'question\tanswer\nq\t"Yes," it said\n'))[0]["answer"] == '"Yes," it said'


def test_yaml_keeps_what_was_typed():
    found = cases(saved("a.yaml", "- {id: 0204, answer: 3.10, reference: no}\n- answer: 2026-05-01\n"))
    assert found == [{"id": "0204", "answer": "3.10", "reference": "no"}, {"answer": "2026-05-01"}]


def test_one_column_keeps_its_commas():
    assert cases(saved("a.csv", 'answer\nYes, at 8; or 9\n"No, never"\n')) == [
        {"answer": "Yes, at 8; or 9"},
        {"answer": "No, never"},
    ]


def test_a_header_is_found_without_known_names():
    table = read_table(
        saved("a.csv", "Export\n\nrater;note\nAli;good, short, right\nSara;long, wrong, rude\n")
    )
    assert (table.columns, table.place(1)) == (["rater", "note"], "a.csv:5")


def test_a_very_long_cell():
    passage = "long, " * 500_000 + "end"
    [case] = cases(saved("a.csv", as_csv([["answer", "contexts"], ["a", repr([passage, "it's"])]])))
    assert case["contexts"] == [passage, "it's"]


@pytest.mark.parametrize(
    "name, write",
    [
        ("a.csv", pd.DataFrame.to_csv),
        ("a.xlsx", pd.DataFrame.to_excel),
        ("a.parquet", pd.DataFrame.to_parquet),
        ("a.json", pd.DataFrame.to_json),
        ("a.json", lambda frame, name: frame.to_json(name, orient="split")),
        ("a.json", lambda frame, name: frame.to_json(name, orient="index")),
        ("a.json", lambda frame, name: frame.to_json(name, orient="table")),
        ("a.json", lambda frame, name: frame.to_json(name, orient="records", lines=True)),
        ("a.jsonl", lambda frame, name: frame.to_json(name, orient="records", indent=2)),
        ("a.json", lambda frame, name: saved(name, json.dumps(frame.to_dict("list")))),
        ("a.json", lambda frame, name: saved(name, json.dumps({"name": "May", "goldens": EXPECTED}))),
        ("a.yaml", lambda frame, name: saved(name, "# cases\n---\n" + yaml.safe_dump(EXPECTED))),
    ],
)
def test_layouts(name, write):
    write(pd.DataFrame(EXPECTED), name)
    assert is_case_table(name)
    assert [{field: case[field] for field in HEADER} for case in cases(name)] == EXPECTED


def test_a_dataframe_becomes_plain_data():
    frame = pd.DataFrame(
        {
            "id": [1, np.nan],
            "answer": ["cut \ud83d", None],
            "contexts": [np.array(["a", "b"]), np.nan],
            "count": pd.array([3, None], dtype="Int64"),
            "day": [pd.Timestamp("2026-05-01"), pd.NaT],
        },
        dtype=object,
    )
    assert cases(frame) == [
        {"id": "1", "answer": "cut �", "contexts": ["a", "b"], "metadata": {"count": 3, "day": "2026-05-01"}}
    ]
    assert cases(pd.DataFrame({"id": ["x"], "answer": ["a"]}).set_index("id")) == [{"id": "x", "answer": "a"}]


def test_hugging_face_data_sets(monkeypatch, tmp_path):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    data = datasets.Dataset.from_list(EXPECTED)
    data.save_to_disk("one")
    data.to_csv("arrays.csv")
    datasets.DatasetDict(train=data.select([0]), test=data).save_to_disk("both")
    Path("hub").mkdir()
    data.select([0]).to_json("hub/train.jsonl")
    data.to_json("hub/test.jsonl")
    for source in data, "one", "hf:one", "arrays.csv", "both/test", "hf:hub:test", "hf:hub:default:test":
        assert cases(source) == EXPECTED
    for source in "both", "hf:hub", datasets.DatasetDict(train=data, test=data):
        with pytest.raises(InputError, match="has the splits train and test: name one"):
            cases(source)
    with pytest.raises(InputError, match="did you mean 'test'"):
        cases("hf:hub:tset")


def test_the_sheet_with_the_cases_is_found():
    workbook(Notes=[["Question"], ["Ask Sara"]], Data=[[], [None, *HEADER], *([None, *row] for row in GRID)])
    table, found = read_cases("book.xlsx")
    assert (found, table.place(0)) == (EXPECTED, "book.xlsx, sheet 'Data', row 3")


def test_two_sheets_of_cases_need_a_choice():
    workbook(May=[HEADER, *GRID], June=[HEADER[:3], GRID[0][:3]])
    with pytest.raises(InputError, match=r"'May', 'June' each hold a table.*book\.xlsx#May"):
        cases("book.xlsx")
    assert cases("book.xlsx#May") == EXPECTED


def test_typed_and_merged_cells():
    rows = [["id", "question", "answer"], [1, "When?", time(8, 30)], [2, None, datetime(2026, 5, 1)]]
    book = workbook(Data=[*rows, [3, "Sum?", 0.1 + 0.2], [4, "#N/A", 0]])
    book["Data"].merge_cells("B2:B3")
    book.save("book.xlsx")
    assert [tuple(case.values()) for case in cases("book.xlsx")] == [
        ("1", "When?", "8:30"),
        ("2", "When?", "2026-05-01"),
        ("3", "Sum?", "0.3"),
        ("4", "#N/A", "0"),
    ]


def test_a_formula_without_a_saved_value_is_named():
    workbook(Notes=[["=1+1"]], Cases=[["question", "answer"], ["q", "a"], ["q", "=A3"]])
    with pytest.raises(InputError, match=r"sheet 'Cases', cell B3: the formula has no saved value: open"):
        cases("book.xlsx")
    with zipfile.ZipFile("book.xlsx") as book:
        parts = {name: book.read(name) for name in book.namelist()}
    for result in ("q", ""):
        cell = f'<c r="B3" t="str"><f>A3</f><v>{result}</v></c>'.encode()
        with zipfile.ZipFile("saved.xlsx", "w") as book:
            for name, part in parts.items():
                book.writestr(name, re.sub(rb'<c r="B3">.*?</c>', cell, part))
        assert cases("saved.xlsx")[1]["answer"] == result


def test_persian_commas_in_prose_separate_nothing():
    assert cases(saved("a.csv", "پاسخ\nسلام، بله\nنه، ممنون\n"))[0] == {"answer": "سلام، بله"}


def test_a_stray_cell_far_from_the_table_is_named():
    book = workbook(Data=[HEADER, *GRID])
    book["Data"]["Z1000000"] = "x"
    book.save("book.xlsx")
    with pytest.raises(InputError, match="stray cells near row 1000000, column 26"):
        cases("book.xlsx")


def test_json_from_python():
    text = '{"answer": "a\u2028b \\ud83d", "score": NaN}\r\n\n{"answer": 7, "score": 1e999}'
    assert cases(saved("a.jsonl", text)) == [{"answer": "a\u2028b �"}, {"answer": "7"}]


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", "", "a.csv: the file is empty"),
        ("a.csv", "question,answer\n", "the table has no rows"),
        (
            "a.csv",
            "question,answer\nq,a\nq,yes, at 8\n",
            "a.csv:3: the row has 3 cells, but the header has 2",
        ),
        ("a.csv", 'question,answer\nq,"open\nq,a\n', "a.csv:2: a cell opens with a quotation mark"),
        ("a.csv", "answer,answer\na,b\n", "a.csv:1: two columns are named 'answer'"),
        ("a.csv", "answer\nپاسخ\n".encode("cp1256"), "a.csv:2: this is not UTF-8"),
        ("a.csv", "```csv\nanswer\na\n```\n", "code fence"),
        ("a.jsonl", '{"answer": "a"}\n{"answer": "b"\n{"answer": "c"}', "a.jsonl:2: not valid JSON"),
        ("a.jsonl", '{"answer": "a", "answer": "b"}', "a.jsonl:1: the key 'answer' is given twice"),
        ("a.jsonl", '{"answer": "a"}\n"b"', "a.jsonl:2: a row should be keys with values"),
        ("a.jsonl", '{"answer": ' + "[" * 150 + "]" * 150 + "}", "nest 100 deep"),
        ("a.json", "[" * 100_000, "nest 100 deep"),
        ("a.json", '[{"answer": "a"},', "cut off"),
        ("a.json", '{"question": ["q"], "answer": ["a", "b"]}', "question has 1, answer has 2"),
        ("a.xlsx", "answer\na\n", "not a readable workbook"),
        ("a.parquet", "answer\na\n", "not a readable Parquet file"),
        ("a.docx", "", "a table is a saved Dataset folder or ends in .csv"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_broken_file_is_named_with_its_line(name, content, message):
    with pytest.raises(InputError) as error:
        cases(saved(name, content))
    assert message in str(error.value)


def test_a_file_past_the_size_limit_is_refused_unread():
    with Path("a.csv").open("wb") as file:
        file.truncate(1_000_000_001)
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.infolist()[0].file_size = 2_000_000_000
    for name in "a.csv", "a.xlsx":
        with pytest.raises(InputError, match="1 GB at most"):
            cases(name)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text(st.sampled_from("ab '\"\\\n\t,[]|\u200cی😀"), min_size=1).filter(str.strip), min_size=1)
)
def test_contexts_survive_every_way_of_printing_a_list(passages):
    for cell in json.dumps(passages), repr(passages), str(np.array(passages, dtype=object)):
        assert cases([{"answer": "a", "contexts": cell}])[0]["contexts"] == passages


def test_an_export_runs_no_formula_and_reads_back():
    texts = ["=1+1", "+98 21", "- item", "@SUM(A1)", "پاسخ, درست"]
    write_csv(Path("out/a.csv"), ["=answer", "score"], [[text, -0.5] for text in [*texts, " \t=1"]])
    content = Path("out/a.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert not any(row[0].lstrip().startswith(tuple("=+-@")) for row in rows)
    assert rows[1][1] == "-0.5"
    assert [row["=answer"] for row in read_table("out/a.csv").rows][:-1] == texts
