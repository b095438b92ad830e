import json
import shutil

import jsonschema
import pytest
from conftest import ROOT

import judged
from judged.config.yaml_file import read_yaml
from judged.suites.schema import json_schema

SUITE = """\
name: shop
target: agent.py:answer
contract: grounded
cases:
  - id: first
    question: Hello?
    tags: [smoke]
    expect:
      status: answered
  - name: second
    question: Again?
"""
AGENT = "def answer(message):\n    open('called', 'w')\n    return message\n"


@pytest.fixture
def suite(folder):
    (folder / "agent.py").write_text(AGENT)

    def write(text=SUITE, name="suite.yaml"):
        (folder / name).write_text(text, encoding="utf-8")
        return name

    return write


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("contract:", "contrat:", "suite.yaml:3: unknown key 'contrat': did you mean 'contract'"),
        ("    expect:", "    expects:", "suite.yaml:8: unknown key 'expects': did you mean 'expect'"),
        ("status:", "staus:", "suite.yaml:9: unknown gate 'staus': did you mean 'status'"),
        ("status: answered", "status: answerd", "suite.yaml:9: .*did you mean 'answered'"),
        ("status: answered", "min_items: many", "suite.yaml:9: 'min_items': should be a valid integer"),
        ("status: answered", "min_items: true", "suite.yaml:9: 'min_items'"),
        ("status: answered", "status:", "suite.yaml:9: 'status'.*got nothing"),
        ("status: answered", "never_contains: []", "suite.yaml:9: 'never_contains'"),
        ("status: answered", "answer_contains_any: ''", "suite.yaml:9: .*an empty text"),
        ("status: answered", "answer_matches: (", "suite.yaml:9: .*not a regular expression"),
        ("status: answered", "fields: {'$.a[': 1}", "suite.yaml:9: .*not a JSONPath"),
        (
            "status: answered",
            "fields: {a: {gtee: 1}}",
            "suite.yaml:9: unknown key 'gtee': did you mean 'gte'",
        ),
        (
            "status: answered",
            "fields: {a: {days_until: thrusday}}",
            "suite.yaml:9: .*did you mean 'thursday'",
        ),
        ("status: answered", "status: a\n      status: b", "suite.yaml:10: the key 'status' is given twice"),
        ("name: second", "name: first", "suite.yaml:10: the id 'first' is already used at suite.yaml:5"),
        ("    question: Again?\n", "", "suite.yaml:10: the case has nothing to ask"),
        ("question: Again?", "question: [a", "suite.yaml:1.: not valid YAML"),
        ("contract: grounded", "timezone: Asia/Teheran", "suite.yaml:3: .*did you mean 'Asia/Tehran'"),
        ("contract: grounded", "documents: nowhere", "suite.yaml:3: nowhere: no such file"),
        ("contract: grounded", "contract: grouned", "suite.yaml:3: a contract is 'grounded' or"),
        ("contract: grounded", "judge: opnai:gpt", "suite.yaml:3: .*not a judge"),
        ("contract: grounded", "judge: {spec: local, base_ur: x}", "suite.yaml:3: .*did you mean 'base_url'"),
        ("contract: grounded", "variants: {b: {arg: {}}}", "suite.yaml:3: unknown key 'arg'"),
        ("agent.py:answer", "agent.py:answr", "did you mean 'answer'"),
        ("agent.py:answer", "agnt.py:answer", "there is no file agnt.py"),
        ("agent.py:answer", "agent", "suite.yaml:2: 'agent' is not a target"),
        ("target: agent.py:answer\n", "", "suite.yaml:4: the case has no recorded 'answer'"),
        (SUITE[SUITE.index("  - id") :], "", "suite.yaml:4: there are no cases"),
    ],
)
def test_a_fault_is_named_with_its_line_before_any_call(suite, folder, old, new, message):
    with pytest.raises(judged.InputError, match=message):
        judged.run(suite(SUITE.replace(old, new)), judge="none")
    assert not (folder / "called").exists()
    assert not (folder / ".judged").exists()


def test_bad_set_up_is_exit_2(suite, cli):
    for arguments in (
        [suite(SUITE.replace("tags", "tagz"))],
        ["nowhere.yaml"],
        ["suite.yaml", "--no-such-flag"],
    ):
        done = cli("run", *arguments, "--json")
        assert (done.returncode, done.stdout) == (2, "")


def test_a_json_suite_names_lines_too(suite):
    text = json.dumps(
        {"cases": [{"answer": "😀"}, {"answer": "b", "expet": {}}]}, indent="\t", ensure_ascii=False
    )
    with pytest.raises(judged.InputError, match=r"suite\.json:8: unknown key 'expet'"):
        judged.run(suite(text, "suite.json"), judge="none")


def test_what_looks_like_another_type_stays_as_typed(suite):
    text = "cases:\n" + "".join(
        f"  - {{id: {value}, answer: {value}, expect: {{answer_contains_all: [{value}]}}}}\n"
        for value in ("no", "0204", "3.10", "2026-01-02", "12")
    )
    cases = judged.run(suite(text), judge="none").to_dict()["cases"]
    assert [(case["id"], case["answer"], case["verdict"]) for case in cases] == [
        (value, value, "PASS") for value in ("no", "0204", "3.10", "2026-01-02", "12")
    ]


def test_aliases_work_but_cannot_blow_up(suite):
    shared = "cases:\n  - &base {answer: a, expect: {answer_contains_all: a}}\n  - {<<: *base, answer: b}\n"
    assert [each.verdict for each in judged.run(suite(shared), judge="none").run.results] == ["PASS", "FAIL"]
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(12))
    for text in (bomb, "cases: &loop [*loop]", "cases: " + "[" * 5000):
        with pytest.raises(judged.InputError, match=r"aliases expanded|nesting depth"):
            judged.run(suite(text), judge="none")


def test_cases_are_selected_by_id_or_tag(suite):
    assert judged.run(suite(), tags="smoke", judge="none").run.info.case_ids == ("first",)
    assert judged.run(suite(), ids=["second"], judge="none").run.info.case_ids == ("second",)
    with pytest.raises(judged.InputError, match="did you mean 'smoke'"):
        judged.run(suite(), tags="smok", judge="none")


def test_a_suite_without_gates_is_not_shown_as_green():
    result = judged.run([{"answer": "Yes."}], judge="none")
    assert result.exit_code == 0
    assert "no gates defined" in repr(result)
    assert "PASS" not in repr(result)


def test_variants_can_take_their_answers_from_tables(suite, folder):
    (folder / "new.csv").write_text("question,answer\nagain?,Two\nHello?,One\n")
    text = SUITE.replace("contract: grounded", "variants: {new: {recorded: new.csv}}")
    result = judged.run(suite(text), variant="new", judge="none")
    assert [each.answer for each in result.run.results] == ["One", "Two"]
    (folder / "new.csv").write_text("question,answer\nHello?,One\n")
    with pytest.raises(judged.InputError, match="no rows answer the case 'second'"):
        judged.run("suite.yaml", variant="new", judge="none")


def test_the_published_schema_is_current_and_fits_the_examples():
    schema = json.loads((ROOT / "golden/suite.schema.json").read_text(encoding="utf-8"))
    assert schema == json_schema(), "run: python scripts/suite_schema.py"
    for path in (ROOT / "golden").glob("*/suite.yaml"):
        jsonschema.validate(read_yaml(path).data, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"cases": [{"expect": {"min_items": "many"}}]}, schema)


def test_the_example_runs_from_a_copy(folder):
    shutil.copytree(ROOT / "golden/campus", folder / "copy")
    assert judged.run("copy", judge="none").summary.passed >= 10
