"""The example suite, with the real local judge."""

from conftest import ROOT

import judged

CAMPUS = ROOT / "golden/campus"


def faithfulness(result):
    return {case["id"]: case["scores"]["faithfulness"] for case in result.to_dict()["cases"]}


def test_the_agent_passes_and_is_faithful():
    result = judged.run(CAMPUS)
    scores = faithfulness(result)
    assert (result.exit_code, result.summary.passed) == (0, 11)
    assert scores["wifi_password"]["state"] == "abstained"
    assert scores["study_rooms"]["value"] == scores["club_meeting_time"]["value"] == 1
    assert result.summary.metrics[0].counts == {"scored": 8, "abstained": 3, "skipped": 0, "error": 0}
    assert "local: deterministic" in repr(result)


def test_an_invented_password_fails_and_is_not_judged():
    result = judged.run(CAMPUS, variant="invents_password", tags="refusals")
    assert result.exit_code == 1
    assert faithfulness(result)["wifi_password"]["state"] == "skipped"


def test_an_unsupported_claim_passes_its_gates_with_low_faithfulness():
    result = judged.run(CAMPUS, variant="embellishes", tags="clubs")
    assert result.exit_code == 0
    assert [score["value"] for score in faithfulness(result).values()] == [0.5, 0.5]
    assert "Free pizza" in result.summary.riskiest[0].claim.text
