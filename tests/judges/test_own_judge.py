"""--judge file.py:name, and judges given as objects."""

import json

import numpy as np
import pytest

import judged

JUDGE = """
import os, judged

class Brevity(judged.Judge):
    metrics = {"brevity": ["answer"], "asked": "question"}
    deterministic = True

    def score(self, sample, metric):
        if os.path.exists("outage") and "long" in sample.answer:
            raise ConnectionError("down")
        print("judging", sample.answer)
        return judged.Scored(1 / len(sample.answer.split()))

async def half(sample, metric):
    return 0.5

def lame(sample):
    return 1
"""


@pytest.fixture(autouse=True)
def suite(folder):
    (folder / "evals").mkdir()
    (folder / "evals/mine.py").write_text(JUDGE)
    cases = "[{answer: Short., question: Why}, {answer: A rather long one.}]"
    (folder / "evals/suite.yaml").write_text(f"judge: {{spec: 'mine.py:Brevity'}}\ncases: {cases}")


def values(document, metric="brevity"):
    return [case["scores"][metric]["value"] for case in document["cases"]]


def test_a_suites_judge_is_resumed_and_is_the_same_from_the_command_line(folder, cli):
    (folder / "outage").touch()
    first = cli("run", "evals", "--out", "a", "--json")
    assert (first.returncode, values(first.json)) == (0, [1, None])
    (folder / "outage").unlink()
    resumed = cli("run", "evals", "--out", "a", "--resume", "--judge", "evals/mine.py:Brevity", "--json")
    assert (values(resumed.json), values(resumed.json, "asked")) == ([1, 0.25], [1, None])
    assert "judging Short." not in resumed.stderr


def test_an_edited_judge_is_another_judge_and_the_advice_mends_that(folder, cli):
    judged.run("evals", out="a")
    (folder / "evals/mine.py").write_text(JUDGE.replace("1 / len", "0.5 / len"))
    with pytest.raises(judged.InputError, match="another judge"):
        judged.run("evals", out="a", resume=True)
    again = cli("rejudge", "a", "--judge", "evals/mine.py:Brevity", "--out", "b", "--json")
    assert values(again.json) == [0.5, 0.125]
    assert "rejudge a --judge evals/mine.py:Brevity" in judged.compare("a", "b").to_dict()["notes"][0]


def test_a_function_is_a_judge_and_metrics_can_be_chosen():
    assert values(judged.run("evals", judge="evals/mine.py:half").to_dict(), "relevancy") == [0.5, None]
    assert list(judged.run("evals", metrics="brevity").run.info.judges[0].metrics) == ["brevity"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judge": "evals/mine.py:Brevty"}, "did you mean 'Brevity'"),
        ({"judge": "absent.py:Brevity"}, "there is no file"),
        ({"judge": "evals/mine.py:lame"}, r"score\(self, sample, metric\)"),
        ({"judge": judged.Judge}, "is not a judge"),
        ({"judge": 3}, "is not a judge"),
        ({"metrics": "relevncy"}, "did you mean 'relevancy'"),
    ],
)
def test_what_is_no_judge_is_refused(options, message):
    with pytest.raises(judged.InputError, match=message):
        judged.run("evals", **options)


@pytest.mark.parametrize(
    ("given", "value"),
    [
        (judged.Scored(np.float32(0.5)), 0.5),
        (np.int64(1), 1),
        (float("nan"), None),
        (7, None),
        ("0.5", None),
        (None, None),
        (judged.Unscored("fine", ""), None),
    ],
)
def test_only_a_score_is_stored_as_one(given, value):
    result = judged.load(judged.run("evals", judge=lambda sample, metric: given).folder)
    score = result.run.scores[-1].judgement.scores["relevancy"]
    assert (score.cause == "judge_failed") if value is None else (score.value == value)


def test_missing_evidence_has_its_cause_also_where_none_was_stored():
    log = judged.run("evals", judge="evals/mine.py:half").folder / "scores.jsonl"
    record = json.loads(log.read_text().splitlines()[0])
    assert record["judgement"]["scores"]["faithfulness"].pop("cause") == "no_evidence"
    log.write_text(json.dumps(record) + "\n")
    assert judged.load(log.parent).run.scores[0].judgement.scores["faithfulness"].cause == "no_evidence"
