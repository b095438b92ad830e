"""Write the example reports in reports/ and the README's picture, from real runs of golden/.

    python scripts/example_reports.py

Needs the local judge's models, Playwright, and Chromium on PATH.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
CAMPUS = "run golden/campus --variant embellishes"
COMMANDS = [
    CAMPUS,  # two earlier runs, for the trend
    CAMPUS,
    f"{CAMPUS} --out run",
    "run golden/migration/old_model.csv --out old",
    "run golden/migration/new_model.csv --out new",
    "compare old new --out comparison",
]
PICTURE = """
<body style="margin: 0; background: #e4e5f4">
<style>img {{ position: absolute; border-radius: 12px; box-shadow: 0 8px 40px #0004 }}</style>
<img src="data:image/png;base64,{}" style="left: 32px; top: 32px; width: 1120px">
<img src="data:image/png;base64,{}" style="right: 32px; bottom: 32px; width: 880px">
"""


def write_reports():
    # In a folder of their own, every path in the reports is relative and the trend has no other runs.
    with tempfile.TemporaryDirectory() as work:
        shutil.copytree(ROOT / "golden", Path(work, "golden"))
        for command in COMMANDS:
            subprocess.run(
                [sys.executable, "-m", "judged", *command.split()],
                cwd=work,
                env=os.environ | {"JUDGED_HOME": ".judged"},
                stdout=subprocess.DEVNULL,
                check=True,
            )
        for example in ("run", "comparison"):
            (ROOT / "reports" / example).mkdir(parents=True, exist_ok=True)
            for name in ("report.html", "report.md", "junit.xml"):
                shutil.copy(Path(work, example, name), ROOT / "reports" / example)


def take_picture():
    """The first screen of the run, and in front of it a case with a claim selected."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 800}, device_scale_factor=1.5)
        page.goto((ROOT / "reports/run/report.html").as_uri())
        overview = page.screenshot()
        page.set_viewport_size({"width": 880, "height": 384})
        page.emulate_media(color_scheme="dark")
        page.locator("#rows a", has_text="club_meeting_time").click()
        page.locator(".claim.supported").first.click()
        page.locator("#case-body").evaluate("body => body.scrollTo(0, 0)")
        case = page.screenshot()
        page.goto("about:blank")
        page.set_viewport_size({"width": 1360, "height": 1094})
        page.set_content(PICTURE.format(*(b64encode(shot).decode() for shot in (overview, case))))
        page.screenshot(path=ROOT / "docs/report.png")


if __name__ == "__main__":
    write_reports()
    take_picture()
