"""The examples on agents' actions: their labels follow from the tools' results, and the test is held out."""

import random
import re
from collections import defaultdict
from pathlib import Path

import pytest

from training import from_packs
from training.agents import lessons
from training.agents.__main__ import examples
from training.agents.scene import ACTIONS, Scene
from training.measure import SETS

PACKS = sorted(Path(from_packs.__file__).with_name("packs").glob("r*.txt"))


def tools(rows):
    return {
        name
        for row in rows
        for name in re.findall(r"(\w+)\(.*\) returned:", "\n".join(row.get("contexts", ())))
    }


def test_the_test_packs_make_their_own_sets_and_call_no_tool_that_is_trained_on():
    random.seed(0)
    packs = list(from_packs.examples("train", PACKS))
    rows = [row for row in from_packs.examples("test", PACKS) if row["set"].startswith("agents")]
    assert {row["set"] for row in rows} == {name for name in SETS if name.startswith("agents")}
    assert len(tools(rows)) > 30
    assert tools(rows).isdisjoint(tools([*packs, *examples(300, packs)]))


@pytest.mark.parametrize("language", ["en", "fa"])
def test_a_confirmation_is_labelled_by_the_result_of_the_last_call(language):
    random.seed(0)
    labels = defaultdict(set)
    for _ in range(6000):
        row = lessons.one_action(Scene(language, random.choice(ACTIONS)))
        result = [each for each in row["contexts"] if "returned:" in each][-1].splitlines()[-1]
        for claim in row["claims"]:
            if re.search("successfully|has been \\*|Done|با موفقیت|خبر خوب", claim["text"]):
                labels[result].add(claim["label"])
    assert labels['{"success": true}'] == {"S"}
    assert labels['{"success": false}'] == labels['{"status": "pending"}'] == {"C"}
    assert labels["503 Service Unavailable"] == {"C"}
