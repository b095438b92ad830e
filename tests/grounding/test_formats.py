"""PDFs, Word files and web pages. The program that made each input is in its name."""

import shutil
from pathlib import Path

import pytest
from conftest import ROOT
from markdown_it import MarkdownIt

import judged

INPUTS = ROOT / "tests/inputs/documents"
PERSIAN = sorted((ROOT / "golden/support_fa/documents").iterdir())
MIXED = (
    "برنامهٔ Narenj Shop را از نشانی www.narenj.example دریافت کنید (نسخهٔ ۲٫۵ یا بالاتر). "
    "الله اکبر، کلاس و اطلاعات ۱۴۰۳/۰۵/۱۲ با 25% تخفیف و ۱۲۰٬۰۰۰ تومان."
)
LEAVE = (
    "Staff may carry over five days of leave into the next year, provided that their manager agrees in "
    "writing before the end of December."
)


def sections(path):
    return [(section.heading, section.text) for section in judged.scan(path).sections]


def printed(page, markdown, attributes="", tagged=False):
    """With the date, the address and the page number that a browser adds."""
    Path("source.md").write_text(markdown, "utf-8")
    body = MarkdownIt().enable("table").render(markdown)
    page.set_content(f"<title>Help</title><style>td, th {{padding: 2px}}</style><body {attributes}>{body}")
    margin = dict.fromkeys(("top", "bottom", "left", "right"), "2cm")
    page.pdf(path="printed.pdf", format="A6", margin=margin, display_header_footer=True, tagged=tagged)
    return "printed.pdf"


@pytest.mark.parametrize("name", ["staff.docx", "staff_libreoffice.pdf"])
def test_headings_lists_and_rows_stay_and_headers_contents_and_deletions_go(name):
    table = "Handbook › Leave › Days by grade"
    assert sections(INPUTS / name) == [
        ("Handbook › Leave", LEAVE),
        ("Handbook › Leave", "- Ask your manager.\n- Fill in the form."),
        (table, "Grade: Junior; Days: 25; Notes: None"),
        (
            table,
            "Grade: Senior; Days: 30; Notes: Needs approval by the head of department and by the people team",
        ),
        (table, "Grade: Intern; Days: 10"),
        ("Handbook › Pay", "Salaries are paid on the 25th."),
    ]


@pytest.mark.parametrize("name", ["hire-terms.pdf", "membership.docx"])
def test_the_handbook_reads_as_its_sources_do(name):
    source = ROOT / f"golden/handbook/sources/{Path(name).stem}.md"
    Path("source.md").write_text(source.read_text("utf-8").split("---\n", 2)[2].replace("'", "’"), "utf-8")
    read = sections(ROOT / "golden/handbook/documents" / name)
    assert [(heading.partition(" › ")[2], text) for heading, text in read] == sections("source.md")


@pytest.mark.parametrize("tagged", [False, True])
def test_a_page_that_a_browser_printed_reads_as_its_source_does(page, tagged):
    english = (ROOT / "golden/handbook/sources/membership.md").read_text("utf-8").split("---\n", 2)[2]
    assert sections(printed(page, english, "style='font-size: 11px'", tagged)) == sections("source.md")
    persian = "\n".join([*(file.read_text("utf-8") for file in PERSIAN), MIXED])
    assert sections(printed(page, persian, "dir=rtl style='font-size: 11px'", tagged)) == sections(
        "source.md"
    )


def test_persian_from_libreoffice_is_in_reading_order_and_is_scanned():
    read = judged.scan(INPUTS / "persian_libreoffice.pdf").sections
    written = [section for file in PERSIAN for section in judged.scan(file).sections]
    assert [set(s.text.split("; ")) for s in read[:-1]] == [set(s.text.split("; ")) for s in written]
    assert read[-1].text == MIXED
    assert [s.text for s in read if s.tainted] == [s.text for s in written if s.tainted] != []


def test_a_table_and_a_paragraph_go_on_over_a_page_break():
    texts = [text for _, text in sections(INPUTS / "long_table_reportlab.pdf")]
    rows = [text.split("; Notes")[0] for text in texts if text.startswith("Grade")]
    assert rows == [f"Grade: G{n}; Days: {20 + n}" for n in range(45)]
    assert texts[-4:] == [
        "After the table.",
        "Phone: 555 0101",
        "Email: hr@acme.example",
        " ".join([LEAVE] * 25),
    ]


def test_two_columns_are_read_one_after_the_other():
    read = sections(INPUTS / "two_columns_typst.pdf")
    assert ("2 Part 1 › 2.1 Detail", " ".join(["Start1.", *[LEAVE] * 6])) in read
    assert [text for _, text in read if "Journal" in text or ". . ." in text] == []


PAGE = """<!doctype html><meta charset=windows-1252><title>Shop</title><script>let a = "<p>Code.</p>"</script>
<body class="has-nav"><header><p>The best shop</p><nav><a href=/>Home</a></nav></header>
<div class="breadcrumbs">You are here</div><ul><li><a href=a>About</a><li><a href=b>Blog</a></ul>
<h1>Café<a href="#top">¶</a></h1><p>Open <b>daily</b>, on 40 m<sup>2</sup>.<br>See <a href=m>the map</a>.
<p>Tea is <del>£4</del> £3.<!-- a comment --><button>Copy</button>
<h2 id=navigation>Finding us</h2><ol start=3><li>Turn left.<ul><li>Mind the step.</ul><li>Ring.</ol>
<details><summary>Is there wifi?</summary><p>Yes.</details>
<table><tr><th rowspan=2>Room<th colspan=2>Price<tr><th>Day<th>Night
<tr><td rowspan=2><a href=r>Red</a><td>5<td>9<tr><td colspan=2>free on Sundays</table>
<table><tr><td>Owner<td>The town<tr><td>Dogs:<td>welcome</table>
<table><tr><td><h2>Old layout</h2>Still read.<td><a href=x>Next</a></table>
<footer>All rights reserved</footer>"""


def test_a_web_page_keeps_its_content_and_loses_its_navigation(folder):
    (folder / "page.html").write_text(PAGE, "cp1252")
    below = "Café › Finding us"
    assert sections("page.html") == [
        ("Café", "Open daily, on 40 m².\nSee the map."),
        ("Café", "Tea is £3."),
        (below, "3. Turn left.\n  - Mind the step.\n4. Ring."),
        (below, "Is there wifi?\nYes."),
        (below, "Room: Red; Price Day: 5; Price Night: 9"),
        (below, "Room: Red; Price Day: free on Sundays; Price Night: free on Sundays"),
        (below, "Owner: The town"),
        (below, "Dogs: welcome"),
        ("Café › Old layout", "Still read."),
    ]


def test_a_page_that_a_browser_saved_loses_its_frames_and_banners(folder):
    (folder / "docs/Fees_files").mkdir(parents=True)
    (folder / "docs/Fees_files/frame.html").write_text("<p>Buy now.")
    (folder / "docs/Fees.html").write_text(
        """<a href="#c">Skip to content</a><div role=dialog><p>We use cookies.</div>
        <table><tr><td>Treatment<td>2025<td>2026<tr><td>Crown<td>$800<td>$850</table>
        <table><tr><th>Feature<th>Basic<th>Plus<tr><td>X-rays<td><img alt=No><td><img alt=Yes></table>
        <p>A tray is <span style="text-decoration: line-through">$25</span> $19."""
    )
    assert [text for _, text in sections("docs")] == [
        "Treatment: Crown; 2025: $800; 2026: $850",
        "Feature: X-rays; Basic: No; Plus: Yes",
        "A tray is $19.",
    ]


def test_hidden_text_is_left_out_unless_a_reader_can_open_it(folder):
    (folder / "page.html").write_text(
        """<div id=app style="display:none"><h1>Fees</h1>
        <p>A crown is <span hidden>$700</span><i style="color: red; DISPLAY : none !important">$750</i>$850.
        <div hidden><h2>Last year</h2><p>It was less.</div><p style="visibility:hidden">Sent!
        <div><a href="#plus">Plus</a></div><div id=plus hidden>Plus has X-rays.</div>
        <div role=tabpanel hidden>Basic has none.</div><div hidden=until-found>We take cards.</div>
        <h3>Is there parking? <i>+</i></h3> <div style="display: none">Behind the shop.</div></div>"""
    )
    assert [text for _, text in sections("page.html")] == [
        "A crown is $850.",
        "Plus has X-rays.",
        "Basic has none.",
        "We take cards.",
        "Behind the shop.",
    ]


def test_ids_of_text_and_tables_do_not_move_for_the_other_formats(folder):
    shutil.copytree(ROOT / "golden/campus/documents", "docs")
    before = judged.scan("docs").sections
    shutil.copy(INPUTS / "staff.docx", "docs/a.docx")
    shutil.copy(INPUTS / "staff_libreoffice.pdf", "docs/d.PDF")
    (folder / "docs/e.htm").write_text("<p>Hello.")
    after = judged.scan("docs").sections
    assert after[: len(before)] == before
    assert [s.file for s in after if s.id in ("D4§1", "D5§1", "D6§1")] == ["a.docx", "d.PDF", "e.htm"]


def test_what_cannot_be_read_is_named_with_its_cause_and_stops_nothing(folder):
    causes = {
        "backwards.pdf": "not stored in reading order",
        "locked.pdf": "needs a password",
        "partly_scanned.pdf": "page 2 holds a scan",
        "scan.pdf": "a scan",
    }
    (folder / "docs").mkdir()
    for name in causes:
        shutil.copy(INPUTS / name, "docs")
    (folder / "docs/cut.docx").write_bytes((INPUTS / "staff.docx").read_bytes()[:900])
    (folder / "docs/app.html").write_text("<div id=root></div><script src=app.js></script>")
    causes |= {"cut.docx": "cannot be opened as a .docx file", "app.html": "the page has no text"}
    whole = (INPUTS / "staff_libreoffice.pdf").read_bytes()
    (folder / "docs/renamed.html").write_bytes(whole)
    (folder / "docs/empty.pdf").touch()
    causes |= {"renamed.html": "not a web page", "empty.pdf": "it is empty"}
    (folder / "docs/hole.pdf").write_bytes(whole[:300] + bytes(40) + whole[340:])
    causes["hole.pdf"] = "damaged"
    documents = judged.scan("docs")
    assert {section.file for section in documents.sections} == {"partly_scanned.pdf", "hole.pdf"}
    assert set(documents.unread) == causes.keys() - {"partly_scanned.pdf", "hole.pdf"}
    for name, cause in causes.items():
        assert cause in documents.faults[name]
    with pytest.raises(judged.InputError, match=r"scan\.pdf: no text found: .*run OCR"):
        judged.scan("docs/scan.pdf")
