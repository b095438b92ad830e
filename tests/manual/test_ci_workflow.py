"""The GitHub Actions workflow of docs/ci.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from conftest import ROOT
from programs import program

import judged

PAGE = (ROOT / "docs/ci.md").read_text("utf-8")
WORKFLOW = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]


def test_actionlint_accepts_it():
    done = subprocess.run([program("actionlint"), "-"], input=WORKFLOW, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def night():
    """Run the workflow's own commands on a fresh checkout. Returns the steps that failed, and the summary."""
    shutil.rmtree("results", ignore_errors=True)
    Path("summary.md").write_text("")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": "summary.md"}
    failed = [
        step["name"]
        for step in yaml.safe_load(WORKFLOW)["jobs"]["evals"]["steps"]
        if "pip install" not in step.get("run", "pip install")
        and subprocess.run(["bash", "-e", "-c", step["run"]], env=environment).returncode
    ]
    return failed, Path("summary.md").read_text("utf-8")


def test_the_second_night_finds_a_regression():
    suite, *_ = judged.init("evals")
    suite.write_text(suite.read_text() + "judge: none\n")
    failed, summary = night()
    assert not failed and "shop" in summary

    suite.write_text(suite.read_text().replace("example_agent.py:answer", "example_agent.py:eager"))
    failed, summary = night()
    assert failed == ["Run the suite", "Compare with the baseline"]
    assert "do not ship" in summary.lower()
    assert judged.load(".judged/baseline").exit_code == 0
