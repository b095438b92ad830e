"""The time to compare two runs, beside the time to load them.

python benchmarks/comparison_speed.py [--cases 10000]

The comparison's time includes reading both runs and writing the reports.
Every answer differs between the runs. It has four claims with evidence, three contexts and two scores. The
scores are seeded random numbers, since no judge runs during a comparison.
"""

import argparse
import os
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import judged
from judged.records.scores import Claim, Evidence, JudgeIdentity, Judgement, MetricIdentity, Scored
from judged.store.run_folder import load_run
from judged.text.claims import claim_spans

rng = random.Random(0)
WORDS = ["".join(rng.choices("abcdefghiklmnoprstuvw", k=rng.randint(2, 9))) for _ in range(5000)]


class RandomJudge:
    metrics = {name: MetricIdentity("1", ("answer",)) for name in ("faithfulness", "relevancy")}  # noqa: RUF012
    identity = JudgeIdentity("random", metrics, deterministic=True)
    batch_size, concurrency, timeout_s = 500, 1, None

    async def judge(self, samples, repeat):
        return [self.judgement(sample.answer) for sample in samples]

    def judgement(self, answer):
        claims = tuple(
            Claim(answer[start:end], start, end, "unsupported", risk=0.9)
            if rng.random() < 0.1
            else Claim(answer[start:end], start, end, "supported", (Evidence(0, 0, 50),), 0.1)
            for start, end in claim_spans(answer)
        )
        supported = sum(not claim.failed for claim in claims) / len(claims)
        return Judgement(
            {"faithfulness": Scored(supported, rng.random(), claims), "relevancy": Scored(rng.random())}
        )

    async def close(self):
        pass


def sentences(count):
    return " ".join(" ".join(rng.choices(WORDS, k=12)).capitalize() + "." for _ in range(count))


def make_runs(folder, cases, ids, references):
    rows = [
        {"question": sentences(1), "contexts": [sentences(5) for _ in range(3)], "tags": [f"tag{row % 10}"]}
        | ({"id": f"c{row}"} if ids else {})
        | ({"reference": sentences(1)} if references else {})
        for row in range(cases)
    ]
    for name in "ab":
        judged.run([row | {"answer": sentences(4)} for row in rows], judge=RandomJudge(), out=folder / name)
    return folder / "a", folder / "b"


def seconds(work):
    """CPU time, the least of three."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def measure(label, a, b):
    read = seconds(lambda: (load_run(a), load_run(b)))
    load = seconds(lambda: (judged.load(a), judged.load(b)))
    whole = seconds(lambda: judged.compare(a, b))
    print(
        f"| {label} | {whole:.2f} s | {load:.2f} s | {whole / load:.1f} | {read:.2f} s | {whole / read:.1f} |"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cases", type=int, default=10_000)
    cases = parser.parse_args().cases
    print(f"| {cases:,} cases | judged.compare | judged.load of both | ratio | reading their logs | ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for label, ids, references in [
        ("with ids", True, False),
        ("ragas style: no ids, references", False, True),
    ]:
        with TemporaryDirectory() as scratch:
            os.environ["JUDGED_HOME"] = scratch
            measure(label, *make_runs(Path(scratch), cases, ids, references))
