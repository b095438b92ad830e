"""What a cascade would send with each band, and the errors left: `python -m training.bands ROWS.jsonl ...`.

No LLM is called. The accuracy is that of a cascade whose LLM is never wrong about an answer: an upper bound.
A real LLM flags some good answers, so choose a band with its verdicts, never on the rows of a blind sample.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import judged
from judged.judges.cascade.routing import audit, doubts
from judged.judges.local.thresholds import USUAL
from judged.records.scores import Sample, Score, Scored
from training.rows import Row, read_rows

BANDS = sorted({(USUAL.flag, USUAL.flag), USUAL.band, *product((0.25, 0.35, 0.45), (0.6, 0.7, 0.8))})


def read(rows: list[Row]) -> list[tuple[Sample, dict[str, Score]]]:
    table = [
        {"id": str(at), "question": row["question"], "answer": row["text"], "contexts": row["contexts"]}
        for at, row in enumerate(rows)
    ]
    with TemporaryDirectory() as folder:
        scores = {each.case: each.judgement.scores for each in judged.run(table, out=folder).run.scores}
    return [(Sample(row["answer"], row["question"] or ""), scores[row["id"]]) for row in table]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, nargs="+")
    parser.add_argument("--sets", nargs="+", help="by default every set that has contexts")
    options = parser.parse_args()
    rows = [row for row in read_rows(options.rows) if "contexts" in row]
    print("| set | band | requests an answer, with the audit | balanced accuracy: local | at best |")
    print("|---|---|--:|--:|--:|")
    for name in options.sets or dict.fromkeys(row["set"] for row in rows):
        own = [row for row in rows if row["set"] == name]
        answers, good = read(own), np.array([row["good"] for row in own])
        faithfulness = [scores["faithfulness"] for _, scores in answers]
        right = good != np.array([isinstance(each, Scored) and each.value < 1 for each in faithfulness])
        audited = np.array([bool(audit(*each, seed=0)) for each in answers])
        for band in BANDS:
            referrals = [doubts(*each, replace(USUAL, band=band)) for each in answers]
            sent = audited | np.array(list(map(bool, referrals)))
            mended = right | np.array([bool(each.claims) for each in referrals])
            local, best = ((each[good].mean() + each[~good].mean()) / 2 for each in (right, mended))
            label = "{:g} to {:g}".format(*band) + " (usual)" * (band == USUAL.band)
            print(
                f"| {name}, {len(own)} | {label} | {sent.mean():.3f} | {local:.3f} | {best:.3f} |", flush=True
            )


if __name__ == "__main__":
    main()
