"""The local judge, as shipped, against labelled sets.

    python benchmarks/local_accuracy.py DATA [SET ...] [--size N]

Some of the sets took part in the fit: scripts/fit_local_judge.py prints their cross-validated figures.
"""

import argparse
import asyncio
import time
from pathlib import Path

from local_figures import figures
from local_sets import FAITHFULNESS, RELEVANCY, load, sample_of

from judged.judges.local.judge import LocalJudge
from judged.store.cache import Cache


async def judge_rows(rows: list[dict], metrics: tuple[str, ...] = ()) -> tuple[list, float]:
    """Each row's score on the set's own metric, and the seconds that it took with no cache."""
    samples = [sample_of(row, *metrics) for row in rows]
    judge = LocalJudge(samples[0].metrics, Cache(enabled=False))
    started = time.perf_counter()
    judgements = await judge.judge(samples, 0)
    seconds = time.perf_counter() - started
    await judge.close()
    return [judgement.scores[samples[0].metrics[0]] for judgement in judgements], seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with faithfulness/, relevancy/ and grounded_qa/")
    parser.add_argument("sets", nargs="*", default=FAITHFULNESS + RELEVANCY, help="default: %(default)s")
    parser.add_argument("--size", type=int, help="a seeded sample of at most so many answers a set")
    arguments = parser.parse_args()
    for name in arguments.sets:
        rows = load(arguments.data, name, arguments.size)
        scores, seconds = asyncio.run(judge_rows(rows))
        print(f"{name}: {figures(rows, scores)}; {len(rows) / seconds:.1f} answers/s", flush=True)
