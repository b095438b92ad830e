"""The local judge's speed beside the usual way, on the same answers and the same cores.

    python benchmarks/local_speed.py DATA/test.jsonl.gz [--set qa] [--size N] [--alone]

The usual way needs torch and transformers, which uv installs apart unless a Python that has them is named.
Loading the model is timed apart, and left out of the ratio.
"""

import argparse
import gzip
import json
import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import judged
from judged.judges.local.models import MODELS
from judged.text.claims import claim_spans

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tests", type=Path)
parser.add_argument("--set", default="qa")
parser.add_argument("--size", type=int, default=60)
parser.add_argument("--baseline-python")
parser.add_argument("--alone", action="store_true", help="leave the usual way out")
arguments = parser.parse_args()

with gzip.open(arguments.tests, "rt", encoding="utf-8") as lines:
    everything = [row for row in map(json.loads, lines) if row["set"] == arguments.set]
rows = [
    {"question": row["question"] or "Sum this up.", "answer": row["text"], "contexts": row["contexts"]}
    for row in random.Random(0).sample(everything, arguments.size + 3)
]
warm_up, rows = rows[:3], rows[3:]


def seconds_for(answers: list[dict], *metrics: str) -> float:
    with TemporaryDirectory() as folder:
        started = time.perf_counter()
        judged.run(answers, metrics=metrics, cache=False, out=folder)
        return time.perf_counter() - started


print(f"loading, and three answers: {seconds_for(warm_up, 'faithfulness', 'relevancy'):.1f} s")
times = {
    "faithfulness": seconds_for(rows, "faithfulness"),
    "both metrics": seconds_for(rows, "faithfulness", "relevancy"),
}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"peak memory: {peak / 1e9:.2f} GB")

if not arguments.alone:
    answers = [
        ("\n".join(row["contexts"]), [row["answer"][start:end] for start, end in claim_spans(row["answer"])])
        for row in rows
    ]
    python = [arguments.baseline_python] if arguments.baseline_python else ["uv", "run", "--script"]
    job = json.dumps({"model": MODELS[0].name, "revision": MODELS[0].revision, "answers": answers})
    script = Path(__file__).with_name("local_baseline.py")
    times["the usual way"] = json.loads(subprocess.check_output([*python, script], input=job, text=True))[
        "seconds"
    ]
for name, took in times.items():
    print(f"{name}: {len(rows) / took:.2f} answers/s, {max(times.values()) / took:.1f}× the slowest")
