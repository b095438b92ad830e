import pytest
from hypothesis import given
from hypothesis import strategies as st

import judged
from judged.grounding.documents import documents_of

GUIDE = """\
# Shop

## Returns

Items can be returned
within 30 days.

Keep the receipt.

| Method | Price |
|---|---|
| Post | 5 |
| Courier \\| same day | 9 |

## Empty

## Hours

A whole sentence is no heading.
---
```
# not a heading

either
```
"""


def sections(path):
    return [(section.id, section.heading, section.text) for section in judged.scan(path).sections]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_markdown_is_cut_into_paragraphs_and_rows_under_their_headings(folder, encoding, newline):
    (folder / "guide.md").write_text(GUIDE, encoding=encoding, newline=newline)
    assert sections("guide.md") == [
        ("D1§1", "Shop › Returns", "Items can be returned\nwithin 30 days."),
        ("D1§2", "Shop › Returns", "Keep the receipt."),
        ("D1§3", "Shop › Returns", "Method: Post; Price: 5"),
        ("D1§4", "Shop › Returns", "Method: Courier \\| same day; Price: 9"),
        ("D1§5", "Shop", "Empty"),
        ("D1§6", "Shop › Hours", "A whole sentence is no heading."),
        ("D1§7", "Shop › Hours", "```\n# not a heading\n\neither\n```"),
    ]


def test_documents_are_numbered_by_name_and_unread_files_are_named(folder, cli):
    files = {
        "b.csv": "item,price\nTea,3\nCake,\n",
        "a.txt": "One.\n\nTwo.",
        "c/d.md": "Deep.",
        "x.pdf": "%PDF",
    }
    for name, text in (files | {".git/notes.txt": "Hidden."}).items():
        (folder / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "docs" / name).write_text(text)
    assert [(id, text) for id, _, text in sections("docs")] == [
        ("D1§1", "One."),
        ("D1§2", "Two."),
        ("D2§1", "item: Tea; price: 3"),
        ("D2§2", "item: Cake"),
        ("D3§1", "Deep."),
    ]
    assert "x.pdf" in cli("scan", "docs").stdout


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("other.txt", None, "no such file or folder"),
        ("empty.txt", b" \n", "no text found"),
        ("manual.odt", b"PK", "no text found: save the documents as any of .txt"),
        ("old.txt", "café".encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_unusable_documents_say_what_to_do(folder, name, content, message):
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(judged.InputError, match=f"{name}.*{message}"):
        judged.ask(name, "Why?")


MARKS = [
    "\n",
    "\n\n",
    "\r\n",
    "# ",
    "## ",
    "---",
    "===",
    "|",
    "|---|---|",
    "```",
    "    ",
    "- ",
    "> ",
    "[a]: ",
    " ",
    "@",
]


@given(st.lists(st.sampled_from(MARKS + ["\n", "@"] * 4), max_size=30))
def test_no_word_escapes_the_sections(parts):
    words = [f"w{place}x" if part == "@" else part for place, part in enumerate(parts)]
    kept = " ".join(section.with_heading for section in documents_of(["".join(words)]).sections)
    assert [word for word in words if word.startswith("w") and word not in kept] == []
