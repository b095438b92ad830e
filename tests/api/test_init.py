"""`judged init`."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

import judged


def test_the_starter_passes_and_its_variant_is_caught(cli):
    assert "judged run ." in cli("init").stdout
    assert judged.run(".", judge="none").exit_code == 0
    cases = judged.run(".", judge="none", variant="eager").to_dict()["cases"]
    assert [case["id"] for case in cases if case["verdict"] == "FAIL"] == ["staff_code"]


def test_the_schema_accepts_the_starter_and_finds_a_typo():
    judged.init("evals/shop")
    schema = json.loads(Path("evals/shop/suite.schema.json").read_text("utf-8"))
    suite = yaml.safe_load(Path("evals/shop/suite.yaml").read_text("utf-8"))
    jsonschema.validate(suite, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(suite | {"targt": "x"}, schema)


def test_nothing_is_overwritten(folder):
    Path("example_agent.py").write_text("mine")
    with pytest.raises(judged.InputError, match="already exists"):
        judged.init()
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("example_agent.py", "mine")]
