"""A comparison leads with what changed."""

import json
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report_runs import Overlap, case, run

import judged
from judged.stats import paired

RIGHT, WRONG = "Delivery takes 3 days.", "Delivery takes 9 days."
INVENTED = ["Cats fly.", "Owls knit.", "Bees drive.", "Elks sing.", "Rams paint."]
DECLINED = {"status": "not_found", "answer": "I could not find that."}


def compare(old, new, judge=None, options=None, **more):
    """Each of `more` is a function of the case's number."""
    runs = [
        run(
            [case(f"c{n}", each, **{k: v(n) for k, v in more.items()}) for n, each in enumerate(answers)],
            name,
            judge,
            label=name,
            repeats=3 if judge else None,
        )
        for name, answers in [("old", old), ("new", new)]
    ]
    return judged.compare(*runs, **options or {})


def test_18_of_18_newly_wrong_answers_do_not_ship_though_the_means_hardly_move(cli):
    padding = " Returns are free." * 8 + " Cats fly."
    compare([RIGHT + padding] * 18, [WRONG + padding] * 18)
    done = cli("compare", "old", "new", "--json", "--require-no-worse")
    assert (done.json["advice"], done.returncode) == ("do_not_ship", 3)
    assert {each["outcome"] for each in done.json["metrics"].values()} == {"inconclusive"}
    claims = done.json["claims"]
    assert (len(claims["new"]), claims["mended"], claims["in_both"]) == (18, [], 18)
    assert claims["p"] == pytest.approx(2 / 2**18)
    assert judged.compare("new", "old").to_dict()["claims"]["outcome"] == "better"


def test_new_claims_and_then_mended_ones_stand_with_their_faulty_words_and_evidence():
    result = compare([RIGHT, "Returns are paid in shells."], [WRONG, "Returns are free."])
    (new,), (mended,) = (result.to_dict()["claims"][kind] for kind in ("new", "mended"))
    assert "replace old: 1 claim newly unsupported, 1 mended; " in result.to_dict()["reason"]
    assert (new["case"], new["text"], new["faulty_words"]) == ("c0", WRONG, ["9"])
    assert (new["evidence"], new["other_claim"]["text"]) == (f"🚚🚚 {RIGHT}", RIGHT)
    assert (mended["faulty_words"], mended["evidence"]) == (["paid in shells"], "Returns are free.")
    for shown in (repr(result), (result.folder / "report.md").read_text(encoding="utf-8")):
        places = [shown.index(part) for part in (WRONG, '"9"', f"🚚🚚 {RIGHT}", '"paid in shells"', "Scores")]
        assert places == sorted(places)


@pytest.mark.parametrize(
    ("new", "more", "options", "p"),
    [
        ([" ".join([RIGHT, *INVENTED])] * 3 + [RIGHT] * 15, {}, {}, 2 / 2**3),
        ([f"{RIGHT} Cats fly."] * 18, {"group": lambda n: f"g{n % 3}"}, {}, 2 / 2**3),
        ([f"{RIGHT} Cats fly."] * 6 + [RIGHT] * 12, {}, {"margin": 0.5}, 2 / 2**6),
    ],
    ids=["many claims in few cases", "many cases in few groups", "within the margin"],
)
def test_what_is_no_finding(new, more, options, p):
    claims = compare([RIGHT] * 18, new, options=options, **more).to_dict()["claims"]
    assert (claims["outcome"], claims["p"]) == ("inconclusive", pytest.approx(p))


@given(st.lists(st.integers(-6, 6), max_size=8))
def test_the_exact_test_counts_every_way_to_swap_the_sides(gains):
    sums = [sum(each) for each in product(*[(gain, -gain) for gain in gains])]
    as_far = sum(abs(each) >= abs(sum(gains)) for each in sums)
    assert paired.sign_flip_test(gains) == pytest.approx(as_far / len(sums))


def test_the_exact_test_holds_on_a_large_suite():
    assert paired.sign_flip_test([1] * 50_300 + [-1] * 49_700) == pytest.approx(
        paired.sign_test(50_300, 49_700)
    )


def test_a_reworded_claim_is_not_new_but_another_figure_is():
    old, new = ["Cats fly to Rome.", "Delivery takes 8 days."], ["To Rome, the cats are flying.", WRONG]
    claims = compare(old, new).to_dict()["claims"]
    assert ([each["text"] for each in claims["new"]], claims["in_both"], claims["cases_worse"]) == (
        [WRONG],
        1,
        0,
    )


def test_a_refusal_has_no_claims_and_an_unjudged_answer_is_left_out_of_the_test():
    result = compare([DECLINED, "boom", "Cats fly."], [" ".join(INVENTED), "Owls knit.", "boom"])
    claims = result.to_dict()["claims"]
    assert sorted(each["other_answer"] for each in claims["new"]) == ["declined"] * 5 + ["not_judged"]
    assert (claims["mended"], claims["n"], claims["cases_worse"]) == ([], 1, 1)
    assert "the judge's server hung up" in result.to_dict()["notes"][0]


@pytest.mark.parametrize(("failing", "listed"), [({1, 2}, 1), ({0}, 0)])
def test_a_claim_is_as_most_repeats_judged_it(failing, listed):
    class Unsteady(Overlap):
        async def judge(self, samples, repeat):
            return [self.judgement(sample, 0.9 if repeat in failing else 0.7) for sample in samples]

    result = compare([RIGHT], ["Returns are always free."], Unsteady(wobble=0.1))
    assert len(result.to_dict()["claims"]["new"]) == listed


def test_a_claim_of_an_earlier_turn_is_found_there():
    def talk(first):
        cases = [{"id": "talk", "turns": ["Time?", "Cost?"]}]
        answers = {"Time?": first, "Cost?": "Returns are free."}
        contexts = {"Time?": [RIGHT], "Cost?": ["Returns are free.", "Delivery to Mars takes 9 days."]}
        return run(cases, None, target=lambda said: {"answer": answers[said], "contexts": contexts[said]})

    (new,) = judged.compare(talk(RIGHT), talk(WRONG)).to_dict()["claims"]["new"]
    assert (new["turn"], new["text"], new["faulty_words"], new["evidence"]) == (1, WRONG, ["9"], RIGHT)


def test_a_tools_result_is_evidence_together_with_its_call():
    steps = [{"tool": "cancel_order", "arguments": {"id": 7}, "result": {"done": False}}]
    old, new = ({"answer": text, "steps": steps} for text in ("Done: false.", "I did cancel your order."))
    (claim,) = compare([old], [new]).to_dict()["claims"]["new"]
    assert "cancel_order" in claim["evidence"] and '"done": false' in claim["evidence"]


def test_a_run_judged_on_its_last_turns_alone_is_judged_again_first():
    talk = [{"id": "talk", "turns": ["Time?", "Cost?"]}]
    _, new = (run(talk, out, target=lambda _: {"answer": RIGHT, "contexts": [RIGHT]}) for out in "ab")
    stored = json.loads(Path("a/run.json").read_text())
    del stored["every_turn"]
    Path("a/run.json").write_text(json.dumps(stored))
    document = judged.compare("a", "b").to_dict()
    assert "faithfulness" in document["not_compared"] and "judged rejudge a " in document["notes"][0]
    assert "judged rejudge b " not in document["notes"][0]
    assert not judged.compare(judged.rejudge("a", judge=Overlap()), new).to_dict()["not_compared"]


def test_a_run_is_no_worse_than_itself_and_that_is_said_first(cli):
    gates = {"answer_contains_any": ["days"], "never_contains": ["hunter2"]}
    run([case(f"c{n}", each, expect=gates) for n, each in enumerate([RIGHT, WRONG, "hunter2"])], "only")
    done = cli("compare", "only", "only", "--require-no-worse")
    assert done.returncode == 0 and done.stdout.startswith("Nothing changed: ")
    assert "inconclusive" not in done.stdout


def test_a_noisy_judge_changes_nothing():
    class Moody(Overlap):
        async def judge(self, samples, repeat):
            return [self.judgement(sample, self.needed) for sample in samples]

    runs = []
    for name, needed in [("a", 0.7), ("b", 0.9)]:
        judge = Moody(wobble=0.1)
        judge.needed = needed
        runs.append(
            run([case(f"c{n}", "Returns are always free.") for n in range(18)], name, judge, cache=False)
        )
    document = judged.compare(*runs, require_no_worse=True).to_dict()
    assert document["metrics"]["faithfulness"]["delta"] == -1
    assert (document["advice"], document["exit_code"], document["claims"]["new"]) == ("ship", 0, [])


def reply(first=RIGHT, context=RIGHT, order=1):
    steps = [{"tool": "find", "arguments": {"order": order}}]
    return lambda said: {"answer": first if said == "Time?" else RIGHT, "contexts": [context], "steps": steps}


@pytest.mark.parametrize(
    ("change", "cases", "unchanged"),
    [({}, 2, True), ({}, 3, True), ({}, 1, False)]
    + [({name: value}, 2, False) for name, value in [("first", WRONG), ("context", WRONG), ("order", 2)]],
)
def test_any_turn_evidence_or_call_that_differs_is_a_change(change, cases, unchanged):
    talks = [{"id": f"c{n}", "turns": ["Time?", "Sure?"]} for n in range(3)]
    a, b = run(talks[:2], "a", target=reply()), run(talks[:cases], "b", target=reply(**change))
    document = judged.compare(a, b, require_no_worse=True).to_dict()
    assert (document["unchanged"], document["exit_code"]) == (unchanged, 0 if unchanged else 3)


def test_long_answers_are_shown_from_where_they_differ():
    opening = "Returns are free. " * 30
    expect = {"expect": lambda n: {"answer_contains_any": ["days"]} if n else {}}
    shown = repr(
        compare(
            [f"{opening}About c0, returns are free.", opening + RIGHT], [opening, f"{opening}Soon."], **expect
        )
    )
    assert all(part in shown for part in ("free. About c0", f"free. {RIGHT}", "free. Soon."))
