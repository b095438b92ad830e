"""Two servers with one model name are two judges."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import ROOT
from llm_runs import CASE
from scripted_server import ScriptedServer

import judged

ROWS = [CASE | {"question": f"Question {n}?"} for n in range(80)]


def scored_at(url, out, **options):
    return judged.run(ROWS, judge="openai:m", base_url=url, out=out, repeats=1, **options)


def test_a_comparison_across_servers_is_withheld_until_its_own_advice_is_followed(cli):
    with ScriptedServer() as one, ScriptedServer() as other:
        scored_at(one.url, "a")
        scored_at(other.url, "b")
        document = judged.compare("a", "b").to_dict()
        assert (document["advice"], "faithfulness" in document["metrics"]) == ("not_shown", False)
        assert f"at {one.url}" in document["notes"][0] and f"at {other.url}" in document["notes"][0]
        rejudge, compare = map(shlex.split, re.findall(r"`judged (.*?)`", document["notes"][0]))
        assert cli(*rejudge).returncode == 0
        assert cli(*compare, "--json").json["advice"] == "ship"
        with pytest.raises(judged.InputError, match="another judge"):
            scored_at(other.url, "a", resume=True)


def test_a_key_in_the_address_is_no_part_of_it(monkeypatch):
    monkeypatch.setenv("GATEWAY", "gw0123456789abcdef")
    with ScriptedServer() as server:
        url = server.origin.replace("//", "//ann:sesame@") + "/${GATEWAY}/v1?key=sesame"
        scored_at(url, "a")
        (judge,) = scored_at(url, "a", resume=True).run.info.judges
    assert judge.details["address"] == f"{server.origin}/{'*' * 18}/v1"


def test_a_stored_run_that_names_its_address_only_under_endpoints_is_held_to_it():
    shutil.copytree(ROOT / "tests/inputs/run_format_1/a", "a")
    with ScriptedServer() as server:
        judged.rejudge("a", judge="openai:gpt-4o-mini", base_url=server.url, out="b")
    for endpoints in ({}, {"openai:gpt-4o-mini": server.url}):
        info = json.loads(Path("a/run.json").read_text()) | {"endpoints": endpoints, "every_turn": True}
        Path("a/run.json").write_text(json.dumps(info))
        assert ("relevancy" in judged.compare("a", "b").to_dict()["metrics"]) == bool(endpoints)
