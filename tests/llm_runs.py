"""Small suites for the tests of endpoints, and a short way to read what came of them."""

import json
from pathlib import Path

from scripted_server import Request, completion, grade

import judged
from judged.records.usage import Usage
from judged.summary.case_scores import case_scores

CASE = {
    "question": "When does the AI Club meet?",
    "contexts": ["The AI Club meets on Thursday. It meets in room 4.", "The lab opens at nine."],
    "answer": "The club meets on Thursday. Pizza is free.",
}


def cases(count, **fields):
    return [CASE | {"id": f"c{n}", "answer": f"The club has {n} members."} | fields for n in range(count)]


def write_suite(server=None, cases=(CASE,), spec="openai:gpt-4o-mini", metrics=(), target=None, **settings):
    suite = {"name": "club", "cases": [{"id": f"c{n}"} | case for n, case in enumerate(cases)]}
    suite["judge"] = {"spec": spec, **({"base_url": server.url} if server else {}), **settings}
    suite |= {"metrics": list(metrics)} | ({"target": target} if target else {})
    Path("suite.json").write_text(json.dumps(suite))
    return "suite.json"


class Outcome:
    def __init__(self, result):
        self.exit_code = result.exit_code
        self.run = result.run
        self.results = self.run.results
        self.notes = {note for record in self.run.scores for note in record.judgement.notes}
        self.usage = sum(filter(None, (record.judgement.usage for record in self.run.scores)), Usage())

    def scores(self, metric="faithfulness"):
        return list(case_scores(self.run, self.run.info.judges[0].name, metric).values())

    def score(self, metric="faithfulness"):
        (only,) = self.scores(metric)
        return only

    def states(self, metric="faithfulness"):
        return [score.state for score in self.scores(metric)]


def run(suite, **options):
    return Outcome(judged.run(suite, **{"repeats": 1} | options))


def judge(server, *args, **settings):
    return run(write_suite(server, *args, **settings))


def requests_in(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def result_of(line, script=grade):
    request = Request(0, line["body"], {}, line["url"], None)
    response = {"status_code": 200, "body": completion(request, script(request))}
    return {"custom_id": line["custom_id"], "response": response, "error": None}


def save(results, path="results.jsonl"):
    Path(path).write_text("".join(json.dumps(result) + "\n" for result in results))
    return path
