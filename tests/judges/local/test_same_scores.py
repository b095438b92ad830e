"""The judge gives what was stored, on any processor. `python -m training.snapshot` stores it anew."""

import json

import pytest

from judged.judges.local import identity
from judged.judges.local.models import MODELS, Models
from judged.judges.local.windows import Window
from training.measure import SETS
from training.snapshot import TORCH_OUTPUTS, snapshot


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.adapter)
def test_the_graph_in_8_bits_agrees_with_torch_in_32(model):
    checker = Models()[model]
    for stored in json.loads(TORCH_OUTPUTS.read_bytes())[model.adapter]:
        places = {number: slice(*place) for number, place in enumerate(stored["claims"])}
        readings = checker.claims(Window(stored["ids"], stored["unseen"], places, ()))
        for reading, logits in zip(readings.values(), stored["verdicts"], strict=True):
            found = [reading.supported, reading.unsupported, reading.contradicted, reading.no_claim]
            assert found == pytest.approx(logits, abs=0.4)
        assert checker.relevancy(stored["relevancy_ids"]) == pytest.approx(stored["relevancy"], abs=0.4)


def test_the_scores_are_those_of_the_snapshot_that_the_version_comes_from():
    for found, stored in zip(snapshot(), json.loads(identity.SNAPSHOT.read_bytes()), strict=True):
        assert found["risks"] == pytest.approx(stored["risks"], abs=0.04)
        assert found["relevancy"] == pytest.approx(stored["relevancy"], abs=0.04)


def test_the_accuracy_that_reports_quote_is_of_this_version_and_of_every_set():
    measured = json.loads(identity.ACCURACY.read_bytes())
    assert measured["version"] == identity.version()
    assert [each["name"] for each in measured["sets"]] == list(SETS)
    for each in measured["sets"]:
        assert f"{each['title']} {each['auroc'][0]:.2f}" in identity.accuracy(each["metric"])
