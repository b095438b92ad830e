"""How long the reports take to write, and how soon the page can be used.

    python benchmarks/report_open.py [--cases 10000]

The run is made up, with the sizes of real RAG answers: three contexts of 700 characters that no other case
shares, an answer of eight claims, an emoji here and there. The page is usable when the riskiest case has
opened with its evidence marked. Needs Chromium on PATH, and Playwright.
"""

import argparse
import os
import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import judged
from judged.judges.faithfulness import score_claims
from judged.records.scores import Claim, Evidence, JudgeIdentity, Judgement, MetricIdentity, Scored
from judged.reports.files import write_run_reports

WORDS = "ferry ticket harbour crossing refund timetable passenger bicycle island morning the of a to".split()  # noqa: SIM905
SENTENCE = 87
"""Characters, with the space after it."""


class Dice:
    """Scores at random, since only the size of its scores matters here."""

    batch_size, concurrency, timeout_s = 1000, 1, None
    identity = JudgeIdentity(
        "dice", dict.fromkeys(["faithfulness", "relevancy"], MetricIdentity("1", ("answer",))), True
    )

    async def judge(self, samples, repeat):
        return [self.judgement(sample.answer) for sample in samples]

    def judgement(self, answer):
        claims = []
        for start in range(0, len(answer), SENTENCE):
            end, risk = start + SENTENCE - 1, random.random() ** 8
            evidence = (Evidence(random.randrange(3), start, end),)
            verdict = "unsupported" if risk > 0.5 else "supported"
            claims.append(Claim(answer[start:end], start, end, verdict, evidence, risk))
        faithfulness = score_claims(claims, max(claim.risk for claim in claims))
        return Judgement({"faithfulness": faithfulness, "relevancy": Scored(random.random() ** 0.2)})

    async def close(self):
        pass


def prose(sentences):
    return " ".join(" ".join(random.choices(WORDS, k=30))[: SENTENCE - 2] + "." for _ in range(sentences))


def suite(size):
    cases = [
        {
            "id": f"case-{number}",
            "question": f"{prose(1)[:60]} {'⛴️🙂' * (number % 50 == 0)}?",
            "contexts": [prose(8) for _ in range(3)],
            "answer": prose(8),
            "tags": [random.choice(WORDS)],
            "expect": {"answer_contains_any": ["ferry", "ticket", "no such word"] if number % 100 else ["x"]},
        }
        for number in range(size)
    ]
    return {"name": "large", "target": "recorded", "cases": cases}


def writing(result):
    started = time.process_time()
    write_run_reports(result.summary)
    return 1e6 * (time.process_time() - started) / len(result.run.results)


def opening(browser, path):
    """Seconds until the page is usable, and for a first search after that."""
    with browser.new_context() as context:
        page = context.new_page()
        started = time.perf_counter()
        page.goto(path.as_uri())
        page.locator("#riskiest a").first.click()
        page.locator("dialog mark").wait_for()
        usable = time.perf_counter()
        page.keyboard.press("Escape")
        page.fill("#search", "case-777 ferry")
        page.locator("#rows tr", has_text="case-777").first.wait_for()
        return usable - started, time.perf_counter() - usable


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=10_000)
    size = parser.parse_args().cases
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["JUDGED_HOME"] = folder
        cases = suite(size)
        gated, scored = (judged.run(cases, judge=judge) for judge in ("none", Dice()))
        print(f"{size:,} cases")
        for name, result in (("gates only", gated), ("with claims", scored)):
            cost = min(writing(result) for _ in range(3))
            print(f"writing the three reports, {name}: {cost:.0f} µs of CPU a case")
        path = Path(scored.folder, "report.html").resolve()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        usable, searched = zip(*(opening(browser, path) for _ in range(5)), strict=True)
        print(f"report.html: {path.stat().st_size / 1e6:.0f} MB")
        print(f"usable after {statistics.median(usable):.2f} s (median of 5; slowest {max(usable):.2f} s)")
        print(f"first search: {statistics.median(searched):.2f} s")


if __name__ == "__main__":
    main()
