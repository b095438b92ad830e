"""Faithfulness judges side by side on labelled answers, with one model behind them that sees no label.

    python benchmarks/blind.py draw TEST.jsonl.gz FOLDER
    python benchmarks/blind.py judge FOLDER NAME SPEC [--only-ragtruth] [--metric FILE]
    python benchmarks/blind.py score TEST.jsonl.gz FOLDER [--against NAME]

SPEC is local, openai:MODEL, cascade:MODEL, ragas:MODEL or deepeval:MODEL. `judge` writes what is still to be
asked to FOLDER/NAME/requests.jsonl. Send that to any Batch API, put the output beside it as results-1.jsonl
(then -2, ...), and run the same command again, until no request is left. No label is ever written to FOLDER.
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from blind_peers import PEERS, replay_peer
from blind_sample import PACKS, RAGTRUTH, draw, read_rows, without_label

import judged
from judged.llm.batch import read_results
from judged.records.usage import Usage
from judged.stats.classification import DRAWS, accuracy, auroc

SETS = {"RAGTruth": RAGTRUTH, **{name: [name] for name in RAGTRUTH}, "packs": PACKS}
SETS |= {name: [name] for name in PACKS}


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")


def write_sample(test_file, folder):
    write_rows(folder / "answers.jsonl", map(without_label, draw(test_file)))


def judge(folder, name, spec, only_ragtruth, metric):
    rows = [
        row for row in read_rows([folder / "answers.jsonl"]) if row["set"] in RAGTRUTH or not only_ragtruth
    ]
    files = sorted((folder / name).glob("results*.jsonl"))
    kind, _, model = spec.partition(":")
    if kind in PEERS:
        scores, missing = replay_peer(kind, model, rows, read_results(files))
    else:
        scores, missing = run_judged(spec, metric, rows, files)
    write_rows(folder / name / "requests.jsonl", missing)
    for suffix, scored in scores.items():
        write_rows(folder / "scores" / f"{name}{suffix}.jsonl", scored)
    print(f"{name}: {len(scores.get('', ()))} of {len(rows)} answers judged, {len(missing)} requests to send")


def run_judged(spec, metric, rows, files):
    with TemporaryDirectory() as scratch:
        batch = None if spec == "local" else Path(scratch, "requests.jsonl")
        options = {"judge": spec, "metrics": [metric], "repeats": 1}
        run = judged.run(rows, batch_out=batch, out=Path(scratch, "asked"), **options).run
        requests = read_rows([batch]) if batch else []
        if files:
            run = judged.rejudge(run.folder, batch_in=files, out=Path(scratch, "judged"), **options).run
    scores = []
    for record in run.scores:
        score, used = record.judgement.scores["faithfulness"], record.judgement.usage or Usage()
        if score.state in ("scored", "abstained"):
            value, risk = (score.value, score.risk) if score.state == "scored" else (1.0, 0.0)
            cost = {"requests": used.requests, "prompt_tokens": used.prompt_tokens}
            scores.append({"id": record.case, "value": value, "risk": risk} | cost)
        elif files:
            print(f"{record.case}: {score.reason}", file=sys.stderr)
    answered = read_results(files)
    return {"": scores}, [request for request in requests if request["custom_id"] not in answered]


def report(test_file, folder, against):
    sample = draw(test_file)
    if list(map(without_label, sample)) != read_rows([folder / "answers.jsonl"]):
        sys.exit(f"{folder / 'answers.jsonl'} was not drawn from this {test_file} and these packs")
    judges = {
        path.stem: {score["id"]: score for score in read_rows([path])}
        for path in sorted(folder.glob("scores/*.jsonl"))
    }
    print("An answer is flagged when a claim fails, which is a score below 1. Intervals are 95%, by source.")
    for title, sets in SETS.items():
        rows = [row for row in sample if row["set"] in sets]
        print(f"\n{title}: {len(rows)} answers on {len({row['group'] for row in rows})} sources\n")
        print(
            f"| judge | balanced accuracy | minus {against} | good answers flagged | faults caught | AUROC "
            f"| requests an answer | prompt tokens an answer |\n{'|---' * 8}|"
        )
        # A judge with gaps gets no figures: the answers that it left out may be the hard ones.
        found = {name: [scores.get(row["id"]) for row in rows] for name, scores in judges.items()}
        whole = {name: scores for name, scores in found.items() if all(scores)}
        for name, scores in found.items():
            if name in whole:
                print(f"| {name} | {' | '.join(figures(rows, scores, whole.get(against)))} |")
            elif any(scores):
                print(f"| {name} | {scores.count(None)} answers are not judged {'| ' * 6}|")


def figures(rows, scores, others):
    good, groups = [row["good"] for row in rows], [row["group"] for row in rows]
    found = accuracy(good, passed(scores), groups)
    # An LLM's risk is 0 or 1 and the peers have none: there the score itself does the ranking.
    ranks = [1e-9 * score["value"] - (score["risk"] or 0) for score in scores]
    balanced, area = found.balanced_accuracy, auroc(good, ranks, groups)
    return [
        f"{balanced.value:.3f} ({balanced.low:.2f} to {balanced.high:.2f})",
        gain(np.array(good), passed(scores), passed(others), groups)
        if others and others is not scores
        else "",
        f"{1 - found.sensitivity.value:.0%}",
        f"{found.specificity.value:.0%}",
        f"{area.value:.3f} ({area.low:.2f} to {area.high:.2f})",
        f"{np.mean([score['requests'] for score in scores]):.2f}",
        f"{np.mean([score['prompt_tokens'] for score in scores]):,.0f}",
    ]


def passed(scores):
    return np.array([score["value"] == 1 for score in scores])


def gain(good, ours, theirs, groups):
    """In balanced accuracy on the same answers, with a Bayesian bootstrap of the groups."""
    names, group = np.unique(groups, return_inverse=True)
    drawn = np.random.default_rng(0).exponential(size=(DRAWS, len(names)))
    weights = np.vstack([np.ones(len(names)), drawn])[:, group]
    better = (ours == good).astype(int) - (theirs == good)
    gains = sum(weights[:, side] @ better[side] / weights[:, side].sum(axis=1) for side in (good, ~good)) / 2
    low, high = np.quantile(gains[1:], [0.025, 0.975])
    return f"{gains[0]:+.3f} ({low:+.2f} to {high:+.2f})"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    verbs = parser.add_subparsers(required=True)
    drawing, judging, scoring = (verbs.add_parser(name) for name in ("draw", "judge", "score"))
    for verb, function in ((drawing, write_sample), (judging, judge), (scoring, report)):
        if verb is not judging:
            verb.add_argument("test_file", type=Path)
        verb.add_argument("folder", type=Path)
        verb.set_defaults(function=function)
    judging.add_argument("name", help="of its row in the tables")
    judging.add_argument("spec")
    judging.add_argument("--only-ragtruth", action="store_true")
    judging.add_argument("--metric", default="faithfulness", help="another faithfulness.yaml, for judged")
    scoring.add_argument("--against", default="ours", help="the judge that the others are compared with")
    options = vars(parser.parse_args())
    options.pop("function")(**options)


if __name__ == "__main__":
    main()
