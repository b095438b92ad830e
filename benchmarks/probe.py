"""How many cases a second the gates' side of `judged probe` handles, beside the run that made them.

python benchmarks/probe.py [--cases 2000]

The answers are those of the model-written packs in training/packs, in all their languages: `short` is each
one's first supported sentence, and `chatty` is the whole, with its Markdown. `loose` gates let nearly every
fault through, so a gate is worked out and tried for each; `tight` ones are what the probe suggests for them.
Times are CPU time. `whole` also has reading the run, storing the probe and writing the reports.
"""

import argparse
import os
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import judged
from judged.authoring.probing.gating import rules_of
from judged.authoring.probing.probing import probe_gates

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from training.pack_files import read_packs  # noqa: E402


def cases_of(chatty):
    for path in sorted((ROOT / "training/packs").glob("*.txt")):
        for pack in read_packs(path):
            for asked in pack.asked:
                lines = [line.text for line in asked.lines if line.label in ("SN" if chatty else "S")]
                if lines:
                    answer = "\n".join(lines) if chatty else lines[0]
                    expect = {"never_contains": ["hunter2"]}
                    yield {
                        "question": asked.question,
                        "contexts": pack.contexts,
                        "answer": answer,
                        "expect": expect,
                    }


def timed(work, *arguments, **options):
    started = time.process_time()
    return work(*arguments, **options), time.process_time() - started


def measure(name, cases):
    result, ran = timed(judged.run, {"cases": cases}, judge="none")
    (probed, _), gates = timed(probe_gates, result.run, rules_of(result.run, None))
    _, whole = timed(judged.probe, result.folder, judge="none")
    faults = sum(len(case.findings) for case in probed) / len(probed)
    rates = f"{len(probed) / gates:6,.0f} cases/s, whole {len(probed) / whole:6,.0f}"
    print(f"{name:14} {rates}; {faults:.1f} kinds a case; {gates / ran:.1f} times the run")
    return {int(case.id) - 1: case.expect for case in probed}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--cases", type=int, default=2000)
    size = parser.parse_args().cases
    with TemporaryDirectory() as home:
        os.environ["JUDGED_HOME"] = home
        judged.probe(judged.run({"cases": list(islice(cases_of(True), 20))}, judge="none"))  # the imports
        for name in ("short", "chatty"):
            cases = list(islice(cycle(cases_of(name == "chatty")), size))
            gates = measure(f"{name}, loose", cases)
            tight = [case | {"expect": case["expect"] | gates.get(at, {})} for at, case in enumerate(cases)]
            measure(f"{name}, tight", tight)


if __name__ == "__main__":
    main()
