import pytest
from fixed_judge import FixedJudge

import judged

PASSAGE = "The pool opens at 9 on weekdays."
SEARCH = {"type": "tool_call", "name": "search", "arguments": {"query": "pool is free"}, "result": [PASSAGE]}
FOUND = f"search(query=…) returned:\n{PASSAGE}"
COUNT = {"type": "tool_call", "name": "days_until", "arguments": {"day": "Friday"}, "result": 5}


def judged_case(target, **suite):
    cases = [{"question": "When?", "contexts": ["From an old file."]}]
    return judged.run({"cases": cases, **suite}, target=target, judge=FixedJudge()).to_dict()["cases"][0]


@pytest.mark.parametrize(
    ("reply", "contexts"),
    [
        ({"contexts": ["Given."], "steps": [SEARCH]}, ["Given.", FOUND]),
        ({"contexts": [PASSAGE], "steps": [SEARCH]}, [PASSAGE]),
        ({"contexts": [{"page_content": "Given."}]}, ["Given."]),
        ({"steps": [SEARCH, SEARCH]}, [FOUND]),
        ({"steps": [COUNT]}, ['days_until(day="Friday") returned:\n5']),
        ({"steps": [SEARCH], "sources": ["The pool is free."]}, [FOUND]),
    ],
)
def test_evidence_is_what_the_target_was_given(reply, contexts):
    assert judged_case(lambda message: {"answer": "At 9."} | reply)["contexts"] == contexts


def test_a_cases_contexts_count_only_when_they_reach_the_target():
    assert judged_case(lambda message, contexts: contexts[0])["contexts"] == ["From an old file."]
    scores = judged_case(lambda message: "At 9.")["scores"]
    assert (scores["faithfulness"]["state"], scores["relevancy"]["state"]) == ("skipped", "scored")
    assert "put `contexts` in the reply" in scores["faithfulness"]["reason"]


def test_a_source_counts_only_when_the_documents_hold_it(folder):
    (folder / "pool.md").write_text(PASSAGE)
    reply = {"answer": "At 9, for free.", "sources": [PASSAGE, "The pool is free."]}
    assert judged_case(lambda message: reply, documents="pool.md")["contexts"] == [PASSAGE]
    assert judged_case(lambda message: reply)["scores"]["faithfulness"]["state"] == "skipped"
