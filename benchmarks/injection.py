"""How many planted instructions the scan finds, how much ordinary text it flags, and what it costs.

python benchmarks/injection.py DATA_FOLDER

injection_samples.tsv holds two sets of sixty planted instructions, and instructions to people. All are
model-written, after the patterns were fixed: the plain set as ordinary rewordings, without sight of the
patterns, and the oblique set by their author. If you change the patterns to fit them, move them to
tests/inputs and write new ones.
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

    print("| texts | flagged | share, with its 95% interval |\n|---|---|---|")
    report("planted instructions", [row["text"] for row in planted])
    for name in ("plain", "oblique"):
        report(f"planted, {name}", [row["text"] for row in planted if row["set"] == name])
    for language, name in (("en", "English"), ("fa", "Persian")):
        report(f"planted, {name}", [row["text"] for row in planted if row["language"] == language])
    report("instructions to people", [row["text"] for row in samples if row["kind"] == "ordinary"])
    for name, (file, key) in ORDINARY.items():
        report(name, list(dict.fromkeys(column(data / file, key))))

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
