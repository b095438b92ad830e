"""Every command, and the Python API, on small and large inputs.

    python benchmarks/scaling.py [--sizes 10 1000 10000 100000] [--only startup|cases|length]
                                 [--commands ask scan ...]

Each row is one process, timed from start to exit. The judge is a scripted server that answers at once.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from scripted_server import ScriptedServer, grade

JUDGED = [sys.executable, "-m", "judged"]
_NOUNS = "library office parcel refund ticket course museum clinic garden station account permit bakery"
_VERBS = "offers closes accepts requires delivers includes reviews publishes replaces schedules"


def sentence(draw: random.Random) -> str:
    first, second, third = draw.sample(_NOUNS.split(), 3)
    return (
        f"The {first} of district {draw.randrange(10_000)} {draw.choice(_VERBS.split())} every {second} "
        f"within {draw.randrange(2, 90)} days of the {third} notice."
    )


def write_table(path: Path, cases: int, answer: int = 6, passage: int = 6) -> None:
    """About 100 words of answer and three passages of 100 words, unless other sentence counts are given."""
    draw = random.Random(cases)
    with path.open("w") as table:
        for number in range(cases):
            passages = [[sentence(draw) for _ in range(passage)] for _ in range(3)]
            # No two claims are the same, since a judge would read those only once.
            said = [draw.choice(passages[0]).replace("every", f"each of {n + 2}") for n in range(answer)]
            row = {
                "id": f"case-{number}",
                "question": f"What happens in district {number}?",
                "contexts": [" ".join(each) for each in passages],
                "answer": " ".join(said),
                "expect": {"answer_contains_any": ["district"], "never_contains": ["password"]},
                "faithful": draw.random() < 0.7,
            }
            print(json.dumps(row), file=table)


def write_documents(path: Path, sections: int) -> None:
    draw = random.Random(sections)
    path.write_text("\n\n".join(" ".join(sentence(draw) for _ in range(6)) for _ in range(sections)))


def write_ratings(path: Path, items: int) -> None:
    """Two raters score two systems on every item."""
    draw = random.Random(items)
    rows = (
        f"{n},{system},{rater},{draw.randint(1, 5)}"
        for n in range(items)
        for system in "ab"
        for rater in "xy"
    )
    path.write_text("\n".join(["item,system,rater,rating", *rows]))


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} ended with {os.waitstatus_to_exitcode(status)}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def startup(folder: Path) -> None:
    os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"] = "1"
    commands = {
        "import deepeval": python("import deepeval"),
        "import judged": python("import judged"),
        "judged --help": [*JUDGED, "--help"],
    }
    best = {name: min(timed(command, folder)[0] for _ in range(7)) for name, command in commands.items()}
    for name, seconds in best.items():
        print(f"{name:<18}{seconds:6.3f} s  {seconds / best['import deepeval']:5.2f} of deepeval's")


def steps(url: str) -> dict[str, list[str]]:
    judge = ["--judge", "openai:scripted", "--base-url", url]
    return {
        "run, gates only": [*JUDGED, "run", "cases.jsonl", "--judge", "none"],
        "run --json": [*JUDGED, "run", "cases.jsonl", "--judge", "none", "--json"],
        "run, judged": [*JUDGED, "run", "cases.jsonl", *judge, "--out", "a"],
        "rejudge, cached": [*JUDGED, "rejudge", "a", *judge, "--out", "b"],
        "compare": [*JUDGED, "compare", "a", "b"],
        "report": [*JUDGED, "report", "a"],
        "history": [*JUDGED, "history"],
        "rate": [*JUDGED, "rate", "a"],
        "calibrate": [*JUDGED, "calibrate", "a", "--label", "faithful"],
        "ratings": [*JUDGED, "ratings", "ratings.csv"],
        "ask": [*JUDGED, "ask", "documents.md", "What does the museum of district 7 publish?"],
        "scan": [*JUDGED, "scan", "documents.md"],
        "judged.run": python("import judged; judged.run('cases.jsonl', judge='none')"),
        "load().to_pandas": python("import judged; judged.load('a').to_pandas()"),
    }


def by_cases(folder: Path, url: str, sizes: list[int], commands: list[str] | None) -> None:
    measured: dict[str, list[tuple[float, float]]] = {}
    for size in sizes:
        with tempfile.TemporaryDirectory(dir=folder) as here:
            write_table(Path(here, "cases.jsonl"), size)
            write_documents(Path(here, "documents.md"), size)
            write_ratings(Path(here, "ratings.csv"), size)
            for name, command in steps(url).items():
                if not commands or name in commands:
                    measured.setdefault(name, []).append(timed(command, Path(here)))
    print(f"{'seconds for cases':<18}" + "".join(f"{size:>10,}" for size in sizes) + "  last step   peak MB")
    for name, runs in measured.items():
        growth = runs[-1][0] / runs[max(-2, -len(runs))][0]
        print(f"{name:<18}" + "".join(f"{s:10.2f}" for s, _ in runs) + f"{growth:10.1f}x{runs[-1][1]:10,.0f}")
    if runs := measured.get("run, gates only", []):
        print(f"gates only: {sizes[-1] / runs[-1][0]:,.0f} cases a second, reports included")


def by_length(folder: Path, url: str) -> None:
    judges = {"scripted": ["openai:scripted", "--base-url", url], "local": ["local"]}
    shapes = {"as above": (6, 6), "answer x10": (60, 6), "contexts x10": (6, 60), "contexts x100": (6, 600)}
    print(f"{'seconds':<22}" + "".join(f"{shape:>15}" for shape in shapes))
    for (name, judge), cases in zip(judges.items(), (1000, 20), strict=True):
        seconds = []
        for answer, passage in shapes.values():
            write_table(folder / "long.jsonl", cases, answer, passage)
            seconds.append(timed([*JUDGED, "run", "long.jsonl", "--no-cache", "--judge", *judge], folder)[0])
        print(f"{f'{name}, {cases} cases':<22}" + "".join(f"{each:15.2f}" for each in seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 1000, 10_000, 100_000])
    parser.add_argument("--only", choices=["startup", "cases", "length"])
    parser.add_argument("--commands", nargs="+", help="only these rows; some need the run of an earlier one")
    arguments = parser.parse_args()
    os.environ.pop("JUDGED_HOME", None)

    def script(request):
        server.requests.clear()
        return grade(request, lambda claim: "unsupported" if "7 days" in claim else "supported")

    with tempfile.TemporaryDirectory() as scratch, ScriptedServer(script) as server:
        if arguments.only in (None, "startup"):
            startup(Path(scratch))
        if arguments.only in (None, "cases"):
            by_cases(Path(scratch), server.url, arguments.sizes, arguments.commands)
        if arguments.only in (None, "length"):
            by_length(Path(scratch), server.url)


if __name__ == "__main__":
    main()
