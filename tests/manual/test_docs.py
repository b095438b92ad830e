"""The manual's examples run: `python` blocks, and `judged` lines in `sh` blocks.

A block that opens with a file's name in a comment is saved as that file. A `text` block quotes what the last
command printed, with "…" on a line of its own where lines are left out.
"""

import re
import shlex
import shutil

import pytest
from conftest import ROOT

from judged.cli.main import VERBS
from judged.gates import check  # noqa: F401
from judged.gates.registry import GATES
from judged.suites.schema import CaseBlock, SuiteFile

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    for language, code in blocks:
        if named := re.match(r"# (\w+\.\w+)\n", code):
            yield named[1], code
        elif language in ("python", "text"):
            yield language, code
        elif language == "sh":
            lines = code.replace("\\\n", " ").splitlines()
            yield from (
                (language, m[1]) for line in lines if (m := re.match(r"(?:.*uv run )?judged (.*)", line))
            )


def wording(text):
    """Another processor moves scores a little, and the columns beside them."""
    return " ".join(re.sub(r"\d\.\d+", "0.0", text).split())


@pytest.fixture(scope="session")
def one_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache") / "cache.sqlite"


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_run(page, folder, cli, one_cache, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    shutil.copytree(ROOT / "golden", folder / "golden")
    # The pages judge the same few answers again and again.
    (folder / ".judged").mkdir()
    (folder / ".judged/cache.sqlite").symlink_to(one_cache)
    names = {"__name__": "example"}
    for kind, code in examples(page):
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)
        elif kind == "sh":
            done = cli(*shlex.split(code, comments=True))
            stated = re.search(r"#.*exits? (?:with )?(\d)", code)
            assert done.returncode == (int(stated[1]) if stated else 0), f"{code}\n{done.stdout}{done.stderr}"
        elif kind == "text":
            for quoted in code.split("\n…\n"):
                assert wording(quoted) in wording(done.stdout)
        else:
            (folder / kind).write_text(code, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_every_command_gate_and_key_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    readme = PAGES[0].read_text(encoding="utf-8")
    gates = [name for name, gate in GATES.items() if gate.built_in]
    keys = [*gates, *CaseBlock.model_fields, *SuiteFile.model_fields.keys() - {"editor_schema"}]
    assert [
        name for name in [*(f"judged {v}" for v in VERBS), *(f"`{k}`" for k in keys)] if name not in manual
    ] == []
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
