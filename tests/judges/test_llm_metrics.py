"""Metrics as data."""

from pathlib import Path

import pytest
from llm_runs import CASE, judge
from scripted_server import ScriptedServer, default, failure

from judged.records.errors import InputError

TONE = """
inputs: [question, answer]
rubric: Grade the tone.
scale:
  warm: {value: 1, means: polite}
  curt: 0.25
  no_text: abstain
"""


def grades(*labels):
    return {"grades": {str(n): {"reason": "why", "grade": label} for n, label in enumerate(labels, 1)}}


@pytest.mark.parametrize(
    ("grade", "state", "value"),
    [("curt", "scored", 0.25), ("no_text", "abstained", None), ("0.9", "error", None)],
)
def test_a_yaml_file_is_a_metric(grade, state, value):
    Path("tone.yaml").write_text(TONE)
    with ScriptedServer([{"reason": "short", "grade": grade}]) as server:
        score = judge(server, metrics=["tone.yaml"]).score("tone")
    assert (score.state, score.value) == (state, value)
    assert list(server.requests[0].data) == ["question", "answer"]
    assert "Grade the tone.\n- warm: polite\n- curt\n" in server.requests[0].prompt


def test_an_edit_makes_a_new_version_and_a_new_request():
    versions = set()
    with ScriptedServer() as server:
        for text in (TONE, TONE, TONE.replace("the tone", "the manner")):
            Path("tone.yaml").write_text(text)
            versions.add(judge(server, metrics=["tone.yaml"]).run.info.judges[0].metrics["tone"].version)
    assert len(versions) == len(server.requests) == 2


def test_the_reference_is_shown_only_to_the_metrics_that_read_it():
    names = [
        "faithfulness",
        "relevancy",
        "correctness",
        "completeness",
        "context_recall",
        "context_precision",
    ]
    with ScriptedServer() as server:
        outcome = judge(
            server, [CASE | {"reference": "Each Thursday."}, CASE | {"answer": "Soon."}], metrics=names
        )
    assert [outcome.scores(name)[0].value for name in names] == [1] * 6
    assert [outcome.states(name)[1] for name in names] == ["scored"] * 2 + ["skipped"] * 3 + ["scored"]
    assert not any("Each Thursday" in r.prompt for r in server.requests if "claims" in r.data)


def test_context_precision_is_average_precision():
    with ScriptedServer([grades("not_useful", "useful", "not_useful", "useful")]) as server:
        outcome = judge(
            server, [CASE | {"contexts": ["A.", "B.", "C.", "D."]}], metrics=["context_precision"]
        )
    assert outcome.score("context_precision").value == (1 / 2 + 2 / 4) / 2


def test_context_recall_counts_the_sentences_of_the_best_reference():
    references = ["Hello there. It is Thursday. It is free.", "It is Friday. It is late. It is in room 4."]
    with ScriptedServer([grades("no_fact", "found", "missing", "missing", "missing", "found")]) as server:
        score = judge(server, [CASE | {"reference": references}], metrics=["context_recall"]).score(
            "context_recall"
        )
    assert score.value == 0.5
    assert "It is free." in score.reason


def test_a_rubric_is_split_only_if_its_file_says_how():
    def script(request):
        if len(request.prompt) < 5000:
            return {"grade": "curt"} if "Go away" in request.prompt else default(request)
        return failure(413, "Too large")

    long = CASE | {"answer": "We are glad to help you with this. " * 400 + "Go away."}
    found = []
    with ScriptedServer(script) as server:
        for split in ("", "split: best", "split: worst"):
            Path("tone.yaml").write_text(f"{TONE}{split}")
            found.append(judge(server, [long], metrics=["tone.yaml"]).score("tone"))
    assert [score.value for score in found] == [None, 1, 0.25]
    assert "never cut" in found[0].reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TONE.replace("rubric", "rubrik"), r"tone.yaml:3: unknown key 'rubrik': did you mean 'rubric'"),
        (TONE.replace("0.25", "5"), r"tone.yaml:6: .*from 0 to 1"),
        (TONE.replace("0.25", "1"), "two or more labels"),
        (TONE + "per: context", "needs 'contexts'"),
        (TONE + "name: faithfulness", "needs per: claim"),
        ("", "keys with values"),
    ],
)
def test_a_fault_in_a_metric_file_is_named(text, message):
    Path("tone.yaml").write_text(text)
    with ScriptedServer() as server, pytest.raises(InputError, match=message):
        judge(server, metrics=["tone.yaml"])


def test_an_unknown_metric_gets_the_nearest_name():
    with ScriptedServer() as server, pytest.raises(InputError, match="did you mean 'context_recall'"):
        judge(server, metrics=["contextual_recall"])
