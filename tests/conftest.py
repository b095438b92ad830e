import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from programs import program

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="drive Firefox, not Chromium; add -m firefox")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return never_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return never_skipped((yield))


def never_skipped(report):
    """A green run means that every test ran."""
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"no test may skip: {report.longrepr}"
    return report


@dataclass
class Finished:
    returncode: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.stdout, self.stderr
        return json.loads(self.stdout)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Every test works in an empty folder, with no key and no runs or cache of another test."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_OPENAI_")) or name == "JUDGED_HOME":
            monkeypatch.delenv(name)
    return tmp_path


@pytest.fixture
def cli():
    def run(*arguments, timeout=600):
        command = [sys.executable, "-m", "judged", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=timeout)
        assert "Traceback" not in done.stderr, done.stderr
        return Finished(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="module")
def browser(request):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if request.config.getoption("--firefox"):
            # This channel speaks WebDriver BiDi to an ordinary Firefox.
            firefox = program("firefox-esr", "firefox")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            chromium = program("chromium", "chromium-browser", "google-chrome")
            yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """A page that fails its test on any script error."""
    errors = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert not errors
