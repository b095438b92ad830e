"""The pytest plugin, in real pytest processes."""

import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import judged

AGENT = """
from pathlib import Path

FACT = "The library opens at 9:00 on weekdays."

def answer(question):
    if "warm" in question and not Path("warmed").exists():
        Path("warmed").touch()
        return "One moment."
    return {"answer": FACT, "contexts": [FACT]}
"""
SUITE = """
target: agent.py:answer
defaults: {expect: {answer_contains_any: "9:00"}}
cases:
  - {id: steady, question: "When does the library open?", tags: [hours]}
  - {id: cold, question: Are you warm yet}
  - {id: broken, question: When does it close, regression: true, expect: {answer_contains_any: "17:00"}}
"""


@pytest.fixture
def run(monkeypatch):
    """Not pytester, which unloads the modules that a test imported: numpy cannot be imported twice."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_PLUGINS", "judged.pytest_plugin,xdist.plugin")
    Path("golden").mkdir()
    Path("golden/agent.py").write_text(AGENT)
    Path("golden/suite.yaml").write_text(SUITE)
    Path("test_unit.py").write_text("def test_unit(): assert 'judged.api' not in __import__('sys').modules")

    def run(*arguments):
        done = subprocess.run([sys.executable, "-m", "pytest", *arguments], stdout=subprocess.PIPE, text=True)
        return pytest.RunResult(done.returncode, done.stdout.splitlines(), [], 0)

    return run


@pytest.mark.parametrize("workers", [0, 2])
def test_each_case_is_a_test_and_all_make_one_run(run, workers):
    done = run("golden", "-v", f"-n{workers}", "--judged-judge=none")
    done.assert_outcomes(passed=2, failed=1)
    done.stdout.fnmatch_lines(["REGRESSION", "answer_contains_any: *17:00*", "*= judged =*"])
    done.stdout.fnmatch_lines(["*= judged =*", "*FLAKY*cold*"])
    done.stdout.re_match_lines([".*(::cold FLAKY|FLAKY .*::cold)"])
    [folder] = Path(".judged/runs").iterdir()
    cases = judged.load(folder).to_dict()["cases"]
    assert [(c["id"], c["verdict"]) for c in cases] == [
        ("steady", "PASS"),
        ("cold", "FLAKY"),
        ("broken", "FAIL"),
    ]


def test_scores_are_properties_and_only_selected_cases_run(run):
    run("golden/suite.yaml", "-k", "hours", "--junitxml=out.xml").assert_outcomes(passed=1, deselected=2)
    found = {each.get("name"): each.get("value") for each in ElementTree.parse("out.xml").iter("property")}
    assert (found["verdict"], found["faithfulness"], found["relevancy_state"]) == ("PASS", "1.0", "scored")
    assert not Path("warmed").exists()
    assert judged.load("latest").exit_code == 0


def test_one_case_of_a_variant(run):
    judged.init("shop")
    done = run("shop/suite.yaml::staff_code", "--judged-variant=eager", "--judged-judge=none")
    done.assert_outcomes(failed=1)


def test_a_suite_that_nobody_named_is_left_alone(run):
    shutil.copy("golden/suite.yaml", ".")
    run().assert_outcomes(passed=1)
    assert not Path(".judged").exists()


def test_suites_from_the_configuration_and_tables_from_the_command_line(run):
    Path("pytest.ini").write_text("[pytest]\njudged_suites = golden\n")
    Path("answers.csv").write_text("id,answer\nfull,Yes\nempty,\n")
    done = run("--judged=answers.csv", "--judged-judge=none", "-m", "judged", "--strict-markers", "-n2")
    done.assert_outcomes(passed=3, failed=2)


def test_a_fault_in_the_suite_names_its_line(run):
    Path("golden/suite.yaml").write_text(SUITE.replace("tags", "tagz"))
    done = run("golden")
    done.assert_outcomes(errors=1)
    done.stdout.fnmatch_lines(["*suite.yaml:5: unknown key 'tagz': did you mean 'tags'?"])
    done.stdout.no_fnmatch_line("*Traceback*")


@pytest.mark.parametrize(("share", "code"), [("0.75", 0), ("0.8", 1)])
def test_a_share_of_trials_decides_a_test(run, share, code):
    flags = f"-k cold --judged-judge none --judged-trials 4 --judged-pass-share {share}"
    done = run("golden/suite.yaml", *flags.split())
    assert done.ret == judged.load("latest").exit_code == code
    assert "3 of 4 trials passed" in done.stdout.str()
