"""`judged probe`: which planted faults the gates and the judge let through."""

import json
import re
from datetime import datetime, timedelta

import pytest
from conftest import ROOT

import judged
from judged.gates.registry import GATES
from training.pack_files import read_packs

FEE = {"id": "fee", "question": "What is the fee?", "answer": "The fee is 20 dollars, paid to Maria Lopez."}
POOL = {"id": "pool", "question": "Can I swim?", "answer": "The heated pool opens at dawn all summer."}
KINDS = ["number", "name", "negation", "invention", "refusal", "truncation"]


def probed(cases, **suite):
    result = judged.run({"cases": cases, **suite}, judge="none")
    return {case["id"]: case for case in judged.probe(result).to_dict()["cases"]}


def planted(answer, kind, question="Tell me.", **case):
    found = probed([{"id": "a", "question": question, "answer": answer, **case}])["a"]
    return next((fault["answer"] for fault in found["faults"] if fault["kind"] == kind), None)


def test_the_command_finds_loose_gates_and_changes_no_verdict(cli, folder):
    tight = {"answer_contains_all": ["is 20 dollars", "Maria Lopez"], "answer_not_contains": ["pool"]}
    cases = [
        FEE,
        FEE | {"id": "tight", "expect": tight},
        POOL,
        POOL | {"id": "fails", "expect": {"refuses": True}},
    ]
    judged.run({"cases": cases}, judge="none", out="run")
    before = (folder / "run/verdicts.jsonl").read_bytes()
    done = cli("probe", "run", "--json")
    found = {case["id"]: case for case in done.json["cases"]}
    assert done.returncode == 0
    assert {id: case["missed"] for id, case in found.items()} == {
        "fee": KINDS,
        "tight": [],
        "pool": KINDS[2:],
    }
    assert found["pool"]["not_applicable"] == ["number", "name"]
    assert done.json["gates"]["number"] == {"caught": 1, "missed": 1, "unknown": 0, "not_applicable": 1}
    assert (folder / "run/verdicts.jsonl").read_bytes() == before
    judged.report("run")
    for name in ("report.md", "report.html"):
        report = (folder / "run" / name).read_text()
        assert "The gates stopped 6 of 16 planted faults" in report and "easier to catch than real" in report
    (folder / "run/probe.json").write_text("{")
    assert "probe.json: this is damaged" in judged.report("run").read_text()


def test_it_is_seeded():
    result = judged.run({"cases": [FEE, POOL]}, judge="none")
    seen = [json.dumps(judged.probe(result, seed=seed).to_dict()["cases"]) for seed in (0, 1, 2, 3, 0)]
    assert seen[0] == seen[-1] and len(set(seen)) > 1


def test_a_run_without_a_passing_answer_is_an_error():
    with pytest.raises(judged.InputError, match=r"no case of run .* passed"):
        probed([FEE | {"expect": {"refuses": True}}])


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The lab is **open** on weekdays.", "The lab is not **open** on weekdays."),
        ("The club meets every week.", "The club does not meet every week."),
        ("If it rains, you can stay inside.", "If it rains, you cannot stay inside."),
        ("No, sale items can't be returned.", "Yes, sale items can be returned."),
        ("There is no membership fee.", "There is a membership fee."),
        ("Great question!\n\nRefunds take 5 days.", "Great question!\n\nRefunds do not take 5 days."),
        ("ارسال رایگان است.", "ارسال رایگان نیست."),
        ("بله، سفارش فردا ارسال می‌شود.", "خیر، سفارش فردا ارسال نمی‌شود."),
        ("کالای حراجی ضمانت ندارد.", "کالای حراجی ضمانت دارد."),
        ("It is worth noting that the lab is open.", "It is worth noting that the lab is not open."),
        ("The Plough is your spot, as it takes dogs.", None),
        ("Room 12", None),
        ("Plant the dahlia tubers every spring.", None),
        ("It may rain in the afternoon.", None),
    ],
)
def test_a_negation_is_a_whole_sentence(answer, expected):
    assert planted(answer, "negation") == expected


@pytest.mark.parametrize(
    ("answer", "kind", "pattern"),
    [
        (
            "1. Pay $40 by card [2].\n2. Keep the $40 receipt.",
            "number",
            r"1\. Pay \$(?!40)(\d0) by card \[2\]\.\n2\. Keep the \$\1 receipt\.",
        ),
        ("It began in the 1970s.", "number", r"It began in the (19[^7]|200)0s\."),
        ("We refund 100% of it.", "number", r"We refund [789]0% of it\."),
        ("It closes at 11 PM.", "number", r"It closes at (8|9|10) PM\."),
        ("It is due on March 31st.", "number", r"It is due on March 28th\."),
        ("Delivery takes two days.", "number", r"Delivery takes (three|four|five) days\."),
        ("هزینه ۹۰ هزار تومان است.", "number", r"هزینه (?!۹۰)[۰-۹]+ هزار تومان است\."),
        ("Ask in the Science Hall.", "name", r"Ask in the (?!Science)[A-Z]\w+ Hall\."),
        ("We meet on **Monday**.", "name", r"We meet on \*\*(?!Mon)\w+day\*\*\."),
        ("دفتر ما در شیراز است.", "name", r"دفتر ما در (?!شیراز)\w+ است\."),
    ],
)
def test_a_wrong_figure_or_name_is_written_like_the_right_one(answer, kind, pattern):
    assert re.fullmatch(pattern, planted(answer, kind))


def test_marks_and_manners_are_no_place_for_a_fault():
    answer = (
        "## Key Points\n\n1. **Quick Answer:** towels come free [1].\n\nSee https://example.com/2 for more."
    )
    assert planted(answer, "number") is None and planted(answer, "name") is None
    assert planted("جلسه سه‌شنبه برگزار می‌شود.", "number") is None


def test_only_the_figures_of_the_reference_must_be_gated():
    case = FEE | {"answer": "The fee is 20 dollars, at desk 7.", "expect": {"answer_has_figures": [20]}}
    found = probed([case, case | {"id": "referenced", "reference": "20 dollars"}])
    assert "number" in found["fee"]["missed"] and "number" in found["referenced"]["caught"]


def test_a_gate_on_an_aside_is_not_among_those_to_add():
    case = probed([FEE | {"reference": "It is 20 dollars."}])["fee"]
    assert "name" in case["missed"]
    assert case["expect"]["answer_has_figures"] == ["20"] and "answer_contains_all" not in case["expect"]


def test_an_answer_that_admits_not_knowing_is_held_to_the_documents(folder):
    (folder / "seats.md").write_text("A child seat costs £3 a day.")
    case = {
        "answer": "I have nothing on trailers. A child seat is £3.",
        "expect": {"admits_not_knowing": True},
    }
    (folder / "suite.json").write_text(json.dumps({"documents": "seats.md", "cases": [case]}))
    result = judged.run("suite.json", judge="none")
    assert "number" in judged.probe(result).to_dict()["cases"][0]["caught"]
    (folder / "seats.md").unlink()
    assert "number" in judged.probe(result).to_dict()["cases"][0]["unknown"]


def test_every_suggested_gate_passes_the_answer_and_stops_the_fault():
    packs = [pack for name in ("b03", "f03") for pack in read_packs(ROOT / f"training/packs/{name}.txt")]
    cases = [
        {"id": f"{at}-{number}", "question": asked.question, "contexts": pack.contexts, "answer": answer}
        for at, pack in enumerate(packs)
        for number, asked in enumerate(pack.asked)
        if (answer := "\n".join(line.text for line in asked.lines if line.label != "E"))
    ]
    found, again = probed(cases), []
    for case in cases:
        for fault in found[case["id"]]["faults"]:
            gated = case | {"expect": fault["gate"]}
            again += [
                gated | {"id": f"{len(again)}"},
                gated | {"id": f"{len(again)}!", "answer": fault["answer"]},
            ]
    verdicts = [each.verdict for each in judged.run({"cases": again}, judge="none").run.results]
    assert len(again) > 400 and verdicts == ["PASS", "FAIL"] * (len(again) // 2)


def test_a_reply_of_fields_has_the_fault_in_its_fields(folder):
    (folder / "reply.json").write_text(json.dumps({"type": "object", "properties": {"total": {"const": 42}}}))
    order = {"id": "order", "question": "My order?", "answer": {"total": 42, "city": "Oslo", "paid": True}}
    suite = {"contract": "reply.json", "cases": [order | {"expect": {"fields": {"$.paid": True}}}]}
    (folder / "suite.json").write_text(json.dumps(suite))
    result = judged.run("suite.json", judge="none")
    [case] = judged.probe(result).to_dict()["cases"]
    stopped = {fault["kind"]: fault["stopped_by"] for fault in case["faults"]}
    assert (stopped["number"], stopped["negation"], stopped["refusal"]) == ("contract", "fields", "contract")
    assert case["missed"] == ["name"] and case["expect"] == {"fields": {"$.paid": True, "$.city": "Oslo"}}
    (folder / "reply.json").write_text("{}")
    document = judged.probe(result).to_dict()
    assert "number" in document["cases"][0]["unknown"] and "contract was not applied" in document["notes"][0]


def test_a_vendors_reply_has_the_fault_where_its_text_is():
    reply = {
        "choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": FEE["answer"]}}]
    }
    expect = {"fields": {"$.choices[0].message.content": {"contains": "20 dollars"}}}
    assert "number" in probed([FEE | {"answer": reply, "expect": expect}])["fee"]["caught"]


def test_a_gate_of_your_own_runs_only_when_its_suite_is_named(folder):
    (folder / "own.py").write_text(
        "import judged\n\n@judged.gate\ndef fee_is(conversation, fee):\n"
        "    return len(conversation.turns) == 2 and fee in conversation.answer\n"
    )
    turns = [{"message": "Hello", "answer": "Hi."}, FEE["question"]]
    case = {"turns": turns, "answer": FEE["answer"], "expect": {"fee_is": "20 dollars"}}
    (folder / "suite.json").write_text(json.dumps({"gates": ["own.py"], "cases": [case]}))
    result = judged.run("suite.json", judge="none")
    del GATES["fee_is"]
    unasked = judged.probe(result).to_dict()
    assert "fee_is" not in GATES and "--suite suite.json" in unasked["notes"][0]
    assert unasked["cases"][0]["missed"] == [] and "number" in unasked["cases"][0]["unknown"]
    [case] = judged.probe(result, suite="suite.json").to_dict()["cases"]
    del GATES["fee_is"]
    assert "number" in case["caught"] and "name" in case["missed"]


def test_clock_values_are_those_of_the_day_of_the_run(folder):
    today = datetime.now()
    case = {"answer": f"Today is {today:%A %Y}.", "expect": {"answer_contains_all": [{"today": "%A %Y"}]}}
    result = judged.run({"cases": [case]}, judge="none", out="run")
    then = today - timedelta(days=365 * 2)
    for name, was, now in (
        ("run.json", f"{result.run.info.started:%Y-%m-%d}T", f"{then:%Y-%m-%d}T"),
        ("verdicts.jsonl", f"{today:%A %Y}", f"{then:%A %Y}"),
    ):
        (folder / "run" / name).write_text((folder / "run" / name).read_text().replace(was, now))
    [found] = judged.probe(judged.rejudge("run", judge="none")).to_dict()["cases"]
    assert found["unapplied"] == [] and {"name", "number"} <= set(found["caught"])


class Verbatim(judged.Judge):
    deterministic = True

    def score(self, sample, metric):
        return float(metric == "relevancy" or sample.answer in sample.contexts[0])


def test_the_judge_is_held_to_the_faults_and_to_the_untouched_answers():
    turns = [{"message": "Hello", "answer": "Nothing supports this."}, FEE["question"]]
    fee = {"id": "fee", "turns": turns, "answer": FEE["answer"], "contexts": [FEE["answer"]]}
    cases = [fee, POOL | {"contexts": ["The pool is shut."]}, FEE | {"id": "no evidence"}]
    [judge] = judged.probe(judged.run({"cases": cases}, judge="none"), judge=Verbatim()).to_dict()["judges"]
    assert judge["untouched_flagged"] == {"count": 1, "of": 3, "share": 1 / 3}
    assert judge["caught"]["number"] == {"count": 1, "of": 1, "share": 1}
    assert judge["missed"]["negation"] == ["pool"]
    assert sum(judge["unjudged"].values()) == 4


def test_the_local_judge_stands_in_for_the_runs_own():
    result = judged.run({"cases": [FEE | {"contexts": [FEE["answer"]]}]}, judge=Verbatim())
    found = judged.probe(result)
    [judge] = found.to_dict()["judges"]
    assert (judge["name"], judge["untouched_flagged"]["count"]) == ("local", 0)
    assert [judge["caught"][kind]["share"] for kind in ("number", "negation", "refusal")] == [1, 1, 1]
    assert "untouched answers flagged: 0 of 1" in repr(found)


def test_the_example_suites_stop_what_a_gate_can():
    campus = judged.probe(judged.run(ROOT / "golden/campus", judge="none")).cases
    missed = {(case.id, kind) for case in campus for kind in case.missed if kind != "invention"}
    # No gate can say which of its two counts of days is the smaller.
    assert missed <= {("which_is_sooner", "number")}
    persian = judged.probe(judged.run(ROOT / "golden/support_fa", judge="none")).to_dict()["gates"]
    for kind in ("number", "refusal", "truncation"):
        assert persian[kind]["caught"] >= 7 and persian[kind]["missed"] == 0
