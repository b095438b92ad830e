"""Runs whose scores are known, and raters who fill in a page without a browser."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

import judged
from judged.records.scores import JudgeIdentity, Judgement, MetricIdentity, Scored, ScoreRecord, Unscored
from judged.store.run_writer import open_run

JUDGE = JudgeIdentity(
    "local",
    {
        "faithfulness": MetricIdentity("1", ("answer", "contexts")),
        "relevancy": MetricIdentity("1", ("question", "answer")),
    },
    deterministic=True,
)


def scored_run(name, quality, scores=None, risks=None, **columns):
    """Answer i spells its quality, for `quality_of`. A score of None is an abstention."""
    rows = [
        {"id": f"case{i}", "question": f"Question {i}?", "contexts": [f"Context {i}."]}
        | {"answer": f"Quality {each}." + " More." * (i % 7)}
        | {column: cells[i] for column, cells in columns.items()}
        for i, each in enumerate(quality)
    ]
    plain = judged.run(rows, judge="none").run
    info = replace(plain.info, id=f"run-{name}", label=name, judges=(JUDGE,))
    with open_run(Path(name), info, new=True) as writer:
        for i, result in enumerate(plain.results):
            value = 0.5 if scores is None else scores[i]
            risk = None if risks is None else float(risks[i])
            score = Unscored("abstained", "declined") if value is None else Scored(float(value), risk)
            writer.add_result(result)
            judgement = Judgement(dict.fromkeys(JUDGE.metrics, score))
            writer.add_score(ScoreRecord(result.case.id, 0, JUDGE.name, 0, judgement))
    return name


def qualities(n, seed, shift=0.0):
    """Ratings from 1 to 5, and the scores of a judge who is too kind."""
    random = np.random.default_rng(seed)
    quality = np.clip(np.round(random.normal(3 + shift, 1.2, n)), 1, 5).astype(int)
    return quality, np.clip(0.4 + 0.15 * (quality - 1) + random.normal(0, 0.06, n), 0, 1)


def quality_of(text):
    return int(re.search(r"Quality (\d)", text)[1])


def page_data(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', Path(page).read_text(encoding="utf-8"))[1])


def truthfully(item):
    first, *second = (quality_of(answer["text"]) for answer in item["answers"])
    return first if not second else "tie" if first == second[0] else "A" if first > second[0] else "B"


def fill_in(page, rater, rate=truthfully, only=None, file=None, **stamp):
    """The file that the page would save. `only` holds the numbers of the items that are rated.

    Without a `sitting` and the time `saved`, it is that of a page of format 1.
    """
    data, path = page_data(page), Path(file or f"{rater}.csv")
    rows = [
        [data["page"], number, each["name"], rater, rating, *stamp.values()]
        for number, item in enumerate(data["items"], 1)
        for rating in [rate(item) if only is None or number in only else ""]
        for each in data["criteria"]
    ]
    with path.open("w", encoding="utf-8-sig", newline="") as out:
        csv.writer(out).writerows([["page", "item", "criterion", "rater", "rating", *stamp], *rows])
    return path
