"""The local judge's speed beside the usual way, on the same answers of RAGTruth QA and the same cores.

    python benchmarks/local_speed.py DATA [--size N] [--baseline-python PATH]

The usual way needs torch and transformers, which uv installs apart unless a Python that has them is named.
Loading the models is left out of both times.
"""

import argparse
import asyncio
import json
import random
import resource
import subprocess
import sys
from pathlib import Path

from local_accuracy import judge_rows
from local_sets import load

from judged.judges.local.models import ENTAILMENT
from judged.stats.classification import auroc
from judged.text.claims import claim_spans

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("--size", type=int, default=60)
parser.add_argument("--baseline-python")
arguments = parser.parse_args()

everything = load(arguments.data, "ragtruth_qa")
rows = random.Random(0).sample(everything, arguments.size)
both = ("faithfulness", "relevancy")
asyncio.run(judge_rows([next(row for row in everything if not row["faithful"])], both))
scores, seconds = asyncio.run(judge_rows(rows))
_, seconds_for_both = asyncio.run(judge_rows(rows, both))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

answers = [
    ("\n".join(row["contexts"]), [row["answer"][start:end] for start, end in claim_spans(row["answer"])])
    for row in rows
]
python = [arguments.baseline_python] if arguments.baseline_python else ["uv", "run", "--script"]
job = json.dumps({"model": ENTAILMENT.name, "revision": ENTAILMENT.revision, "answers": answers})
script = Path(__file__).with_name("local_baseline.py")
usual = json.loads(subprocess.check_output([*python, script], input=job, text=True))

scored = [number for number, score in enumerate(scores) if score.state == "scored"]
unfaithful = [not rows[number]["faithful"] for number in scored]
for name, took, risks in (
    ("the usual way", usual["seconds"], [usual["risks"][number] for number in scored]),
    ("local judge, faithfulness", seconds, [scores[number].risk for number in scored]),
    ("local judge, both metrics", seconds_for_both, None),
):
    area = f", AUROC {auroc(unfaithful, risks).value:.3f}" if risks else ""
    print(f"{name}: {len(rows) / took:.2f} answers/s, {usual['seconds'] / took:.1f}×{area}")
print(f"local judge's peak memory: {peak / 1e9:.2f} GB")
