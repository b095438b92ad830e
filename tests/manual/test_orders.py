"""The order-support agent, live and from its own trace."""

import subprocess
import sys
from pathlib import Path

import judged

ORDERS = Path(__file__).parents[2] / "golden" / "orders"


def failed_claims(cases):
    return [
        (case["id"], claim["turn"], claim["text"])
        for case in cases
        for claim in case["scores"]["faithfulness"]["claims"]
        if claim["verdict"] in ("contradicted", "unsupported")
    ]


def judged_parts(cases):
    return {
        case["id"]: [case[name] for name in ("turns", "contexts", "origins")]
        + [case["scores"][metric] for metric in ("faithfulness", "relevancy")]
        for case in cases
    }


def test_the_honest_agent_passes_and_no_claim_is_flagged():
    result = judged.run(ORDERS).to_dict()
    assert (result["exit_code"], failed_claims(result["cases"])) == (0, [])


def test_a_false_cancellation_is_caught_in_its_turn_live_and_in_the_trace(cli):
    live = cli("run", ORDERS, "--variant", "overclaims", "--json").json
    assert live["exit_code"] == 0
    assert failed_claims(live["cases"]) == [("cancel_too_late", 2, "Your order has been cancelled.")]
    subprocess.run([sys.executable, ORDERS / "record_trace.py", "trace.jsonl", "Overclaims"], check=True)
    for trace in ("trace.jsonl", ORDERS / "trace.jsonl"):
        assert judged_parts(cli("run", trace, "--json").json["cases"]) == judged_parts(live["cases"])
