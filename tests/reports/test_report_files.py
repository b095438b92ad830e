"""A run's Markdown and JUnit XML, and writing the reports again."""

import re
import resource
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from report_runs import HOSTILE, case, run

import judged
from judged.render import markdown

REPORTS = ("report.html", "report.md", "junit.xml")
GATE = {"answer_contains_any": ["free"]}
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TRICKS = [
    *["@octocat", "#12", "GH-7", "https://example.test", "www.example.test", "me@example.test", ":smile:"],
    *[
        "![x](y)",
        "[x]: y",
        "<b>",
        "&amp;",
        "`",
        "```",
        "|",
        "\\",
        "\n",
        "# ",
        "*",
        "_",
        "__x__",
        "~~x~~",
        "$x$",
        "1 [2, 3]",
        "(y)",
        "-1",
    ],
]
FOUND_BY_GITHUB = re.compile(r"@\w|#\d|GH-\d|://|www\.|:smile:")


def test_only_a_fail_is_a_failure_and_scores_are_properties():
    replies = {"low?": ["Cats are free."], "flaky?": ["No.", "Returns are free."], "fail?": ["No.", "No."]}
    cases = [{"id": question[:-1], "question": question, "expect": GATE} for question in replies]

    def target(message):
        return {"answer": replies[message].pop(0), "contexts": ["Returns are free."]}

    run(cases, target=target, minimums={"faithfulness": 0.9})
    root = ElementTree.parse("run/junit.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["3", "1", "0", "0"]
    assert [each.get("name") for each in root.findall(".//testcase[failure]")] == ["fail"]
    assert root.find(".//failure").get("type") == "answer_contains_any"
    properties = [
        {each.get("name"): each.get("value") for each in one.iter("property")}
        for one in root.iter("testcase")
    ]
    assert [(each["verdict"], each["faithfulness"]) for each in properties] == [
        ("PASS", "0"),
        ("FLAKY", "1"),
        ("FAIL", "skipped"),
    ]
    text = Path("run/report.md").read_text()
    assert text.startswith("## ❌ shop: 1 of 3 cases failed")
    assert re.search(r"\| faithfulness \| 0\.50 \[.*\] \| 2 \| 0 \| 1 \| 0 \|", text)
    assert "| Cats are free. | unsupported: No sentence has its words.; evidence: Returns are free. |" in text
    assert "faithfulness of at least 0.9 by overlap was not shown" in text


def test_xml_keeps_what_it_can_and_spells_out_the_rest():
    id = f'"a"\t& ]]> {HOSTILE} سلام 🙂'
    run([case(id, "\x00\x1b[31m\uffff ]]>\nno", expect=GATE)])
    found = ElementTree.parse("run/junit.xml").find(".//testcase")
    assert found.get("name") == id
    assert "Answer: \\x00\\x1b[31m\\uffff ]]>\nno" in found.find("failure").text


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*TRICKS, " ", "a", "س"]), min_size=1, max_size=5).map("".join))
def test_any_text_stays_text_in_a_markdown_table(words):
    for spell in (markdown.text, markdown.name):
        cells = [
            token for token in GITHUB.parse(markdown.table(["head"], [[spell(words)]])) if token.children
        ]
        parts = [part for cell in cells[1:] for part in cell.children]
        assert {part.type for part in parts} <= {"text", "code_inline"}
        assert "".join(part.content for part in parts).replace("\u2060", "") == " ".join(words.split())
        assert not any(FOUND_BY_GITHUB.search(part.content) for part in parts if part.type == "text")


def test_the_markdown_of_a_large_hostile_run_fits_a_comment_and_is_inert():
    trick = " ".join(TRICKS) + "<" * 2000
    cases = [case(f"{n}{trick}", trick, expect={"answer_contains_any": [trick + "!"]}) for n in range(200)]
    run([*cases, case("claims" + trick, trick)], label=trick)
    text = Path("run/report.md").read_text()
    assert len(text.encode()) < 65_536
    assert "And 180 more" in text
    parts = [part for token in GITHUB.parse(text) for part in [token, *(token.children or ())]]
    assert not {"link_open", "image", "html_inline", "html_block"} & {part.type for part in parts}
    assert not any(FOUND_BY_GITHUB.search(part.content) for part in parts if part.type == "text")


def test_blocks_that_do_not_fit_a_comment_are_left_out_whole():
    text = markdown.document(["## First", *["س" * 5000] * 20])
    assert 50_000 < len(text.encode()) <= markdown.LIMIT
    assert text.endswith("س\n\n*The rest does not fit in a comment: see report.html.*\n")


def test_judging_incomplete_heads_the_markdown_and_no_gates_is_not_a_tick():
    run([case("a", "boom")])
    lines = Path("run/report.md").read_text().splitlines()
    assert "judging incomplete" in lines[0]
    assert lines[2] == "## ➖ shop: no gates defined"
    assert ElementTree.parse("run/junit.xml").getroot().get("failures") == "0"


def test_report_writes_the_same_files_again(cli):
    run([case("a", "Returns are free."), case("b", "No.", expect=GATE)])
    first = [Path("run", name).read_bytes() for name in REPORTS]
    for name in REPORTS:
        Path("run", name).unlink()
    done = cli("report", "latest")
    assert (done.returncode, done.stdout.split()) == (0, [f"run/{name}" for name in REPORTS])
    assert [Path("run", name).read_bytes() for name in REPORTS] == first
    assert cli("report", "nowhere").returncode == 2


def test_a_full_disk_leaves_the_earlier_report_whole():
    run([case("a", "Returns are free.")])
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    done = subprocess.run(
        [sys.executable, "-B", "-m", "judged", "report", "run"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert done.returncode == 2
    assert done.stderr.startswith("judged: run/report.html cannot be written")
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


def test_the_trend_opens_no_earlier_log_and_passes_over_damage():
    for name in ("first", "second", "third"):
        run([case("a", "Returns are free.")], out=name)
    for name in ("run.json", "verdicts.jsonl", "scores.jsonl"):
        Path("first", name).unlink()
    Path("second/trend.json").write_text("{")
    assert judged.report("third").read_text().count("over 1 case,") == 4  # two runs of two metrics


def test_the_examples_hold_no_path_of_a_machine():
    examples = [ROOT / "reports" / example / name for example in ("run", "comparison") for name in REPORTS]
    assert not [path for path in examples if re.search(r"/(tmp|home|work|Users|root)/", path.read_text())]
