from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import judged
from judged.authoring.suite_text import Noted, write_suite
from judged.config.yaml_file import read_yaml


@settings(max_examples=60)
@given(st.text())
@example("1e3")
@example("$1,500")
@example("سه، چهار")
@example("one\u2028target: agent.py:other\x85\n\n  - id: more")
def test_any_text_stays_text_in_a_value_and_in_a_comment(text):
    path = Path(mkdtemp(dir=".")) / "suite.yaml"
    case = {"question": text, "expect": {"answer_contains_all": [text, "a"]}}
    write_suite(path, [Noted({"name": text}, (text,))], [Noted(case, (text, text))] * 2)
    assert read_yaml(path).data == {"name": text, "cases": [case, case]}


def test_a_file_or_a_link_is_never_overwritten(folder):
    (folder / "mine.yaml").write_text("mine")
    (folder / "link.yaml").symlink_to("nowhere.yaml")
    for name in ("mine.yaml", "link.yaml"):
        with pytest.raises(judged.InputError, match=f"{name} already exists"):
            write_suite(Path(name), [], [Noted({"question": "Why?"})])
    assert (folder / "mine.yaml").read_text() == "mine"
    assert not (folder / "nowhere.yaml").exists()
