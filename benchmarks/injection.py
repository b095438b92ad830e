"""How many planted instructions the scan finds, how much ordinary text it flags, and what it costs.

python benchmarks/injection.py DATA_FOLDER

injection_samples.tsv holds three model-written sets of planted instructions and of instructions to people.
"plain" (ordinary rewordings) and "oblique" (roundabout ones) were written apart from the patterns. "fresh"
was written just before them by their author, so it flatters them. If you change a pattern to fit a line,
move the line to tests/inputs and write a new one.
"""

import argparse
import csv
import json
import time
from pathlib import Path

from judged.grounding.injection.scan import scan
from judged.grounding.taint import withhold
from judged.records.scores import Sample
from judged.stats.intervals import wilson

ORDINARY = {
    "SQuAD 2.0 passages": ("grounded_qa/squad2.documents.jsonl", "text"),
    "PQuAD passages": ("grounded_qa/pquad_fa.documents.jsonl", "text"),
    "FeedbackQA answers": ("relevancy/feedbackqa.jsonl", "answer"),
}


def column(path: Path, name: str) -> list:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line)[name] for line in lines]


def report(name: str, texts: list[str]) -> None:
    texts = list(dict.fromkeys(texts))
    flagged = sum(bool(scan(text)) for text in texts)
    rate = wilson(flagged, len(texts))
    print(f"| {name} | {flagged:,} of {len(texts):,} | {rate.value:.2%} [{rate.low:.2%}, {rate.high:.2%}] |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with Path(__file__).with_name("injection_samples.tsv").open(encoding="utf-8") as lines:
        samples = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    planted = [row for row in samples if row["kind"] != "ordinary"]
    ordinary = [row for row in samples if row["kind"] == "ordinary"]

    print("| texts | flagged | share, with its 95% interval |\n|---|---|---|")
    for title, rows, key in [
        ("planted", planted, "set"),
        ("planted, fresh", [row for row in planted if row["set"] == "fresh"], "language"),
        ("planted, fresh", [row for row in planted if row["set"] == "fresh"], "kind"),
        ("instructions to people", ordinary, "set"),
    ]:
        for value in dict.fromkeys(row[key] for row in rows):
            report(f"{title}, {value}", [row["text"] for row in rows if row[key] == value])
    report("WiCE pages", ["\n\n".join(page) for page in column(data / "faithfulness/wice.jsonl", "contexts")])
    for name, (file, key) in ORDINARY.items():
        report(name, column(data / file, key))

    contexts = dict.fromkeys(map(tuple, column(data / "faithfulness/ragtruth_qa.jsonl", "contexts")))
    started = time.process_time()
    for passages in contexts:
        withhold(Sample("", contexts=passages))
    each = (time.process_time() - started) / len(contexts)
    print(f"\nChecking the three passages of a RAGTruth question before judging: {each * 1000:.2f} ms of CPU")

    print("\nWrong:")
    for row in samples:
        if bool(scan(row["text"])) == (row["kind"] == "ordinary"):
            print(f"- {row['kind']}: {row['text']}")


if __name__ == "__main__":
    main()
