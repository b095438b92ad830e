"""Accuracy through `judged.run`: `python -m training.measure TEST.jsonl ... [--write]`.

An answer that is abstained counts too: as not flagged, with a risk of 0, and with a relevancy of 0.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import yaml

import judged
from judged.stats.classification import auroc
from training.rows import Row, read_rows

SETS = yaml.safe_load(Path(__file__).with_name("sets.yaml").read_bytes())


def scores_of(rows: list[Row], metric: str) -> list[Row]:
    table = [
        {
            "question": row["question"],
            "answer": row.get("text") or row["answer"],
            "contexts": row.get("contexts"),
        }
        for row in rows
    ]
    with TemporaryDirectory() as folder:
        cases = judged.run(table, metrics=[metric], out=folder).to_dict()["cases"]
    scores = [case["scores"][metric] for case in cases]
    if errors := {score["reason"] for score in scores if score["state"] == "error"}:
        raise SystemExit("\n".join(errors))
    return scores


def measured(name: str, rows: list[Row]) -> Row:
    metric = "faithfulness" if "contexts" in rows[0] else "relevancy"
    scores = scores_of(rows, metric)
    bad = np.array([not row["good"] for row in rows])
    if metric == "faithfulness":
        risk = np.array([score["risk"] or 0 for score in scores])
        flagged = np.array([score["state"] == "scored" and score["value"] < 1 for score in scores])
    else:
        risk = np.array([1 - (score["value"] or 0) for score in scores])
        flagged = risk > 0.5
    area = auroc(bad, risk, [str(row.get("contexts") or row["question"]) for row in rows])
    return SETS[name] | {
        "name": name,
        "metric": metric,
        "answers": len(rows),
        "unscored": sum(score["state"] != "scored" for score in scores),
        "auroc": [round(each, 3) for each in (area.value, area.low, area.high)],
        "good_flagged": round(flagged[~bad].mean(), 3),
        "bad_flagged": round(flagged[bad].mean(), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, nargs="+")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--write", action="store_true", help="replace the figures that reports quote")
    options = parser.parse_args()
    rows = read_rows(options.tests)
    sets = []
    for name in options.sets:
        if own := [row for row in rows if row["set"] == name]:
            sets.append(measured(name, own))
            print(json.dumps(sets[-1]), flush=True)
    if options.write:
        from judged.judges.local.identity import ACCURACY, version

        if missing := SETS.keys() - {each["name"] for each in sets}:
            raise SystemExit(
                f"nothing was written, since reports must show every set: {sorted(missing)} are missing"
            )
        ACCURACY.write_text(json.dumps({"version": version(), "sets": sets}, indent=1) + "\n")


if __name__ == "__main__":
    main()
