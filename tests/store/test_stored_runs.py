"""What a released version stored must open whole. These inputs are never written again."""

import json
import shutil

import pytest
from conftest import ROOT
from fixed_judge import FixedJudge

import judged
from judged.store.run_folder import adapter


@pytest.fixture(autouse=True)
def stored(folder):
    shutil.copytree(ROOT / "tests/inputs/run_format_1", folder, dirs_exist_ok=True)


def holds(whole, part):
    """Whether nothing of `part` is lost or changed. A later version may add fields."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_every_field_of_a_run_of_format_1_is_read(folder):
    run = judged.load("b").run
    for name, records in (("verdicts.jsonl", run.results), ("scores.jsonl", run.scores)):
        lines = [json.loads(line) for line in (folder / "b" / name).read_bytes().splitlines()]
        assert holds([adapter(type(each)).dump_python(each, mode="json") for each in records], lines)
    info = adapter(type(run.info)).dump_python(run.info, mode="json")
    assert holds(info, json.loads((folder / "b/run.json").read_bytes()))


def test_a_run_and_a_comparison_of_format_1_can_be_worked_with():
    result = judged.load("b")
    assert [each.verdict for each in result.run.results] == ["PASS", "FLAKY", "FAIL", "PASS", "PASS"]
    assert result.summary.metrics[0].counts == {"scored": 2, "abstained": 1, "skipped": 1, "error": 1}
    assert judged.compare("a", "b").to_dict()["metrics"]["faithfulness"]["delta"] == pytest.approx(-1 / 3)
    assert "Free too." in judged.report("comparison").read_text(encoding="utf-8")
    assert judged.rejudge("b", judge=FixedJudge()).summary.metrics[0].counts["scored"] == 3


def test_a_run_of_a_later_format_is_refused_by_name(folder):
    path = folder / "a/run.json"
    path.write_text(path.read_text().replace('"format": 1', '"format": 1000'))
    with pytest.raises(judged.InputError, match="upgrade judged"):
        judged.load("a")


def test_scores_of_the_first_local_judge_are_kept_and_never_compared_with_new_ones():
    assert judged.load("local").to_pandas()["faithfulness"].tolist() == [1, 0]
    document = judged.compare("local", judged.rejudge("local", judge="local", out="new")).to_dict()
    assert document["advice"] == "not_shown"
    assert "faithfulness" not in document["metrics"]
    assert any("judged rejudge local " in note for note in document["notes"])
