"""The replies that are replayed here were written by a model, from the requests of --batch-out."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import ROOT
from scripted_server import Message, ScriptedServer, failure

import judged
from judged.authoring.drafting.request import KINDS
from judged.config.yaml_file import read_yaml

CAMPUS = ROOT / "golden/campus/documents"


def written(question, reference="", facts=(), sections=("D1§1",), kind="fact", **more):
    return {
        "kind": kind,
        "sections": sections,
        "question": question,
        "reference": reference,
        "facts": facts,
    } | more


GOOD = written("When does the AI Club meet?", "It meets every Thursday at 5 PM.", ["Thursday", "5"])


def draft(server, source=CAMPUS, **options):
    return judged.draft(source, **{"model": "gpt-4o-mini", "base_url": server.url, "cases": 9} | options)


def requests_of(source, **options):
    judged.draft(source, model="m", batch_out="requests.jsonl", **options)
    lines = Path("requests.jsonl").read_text("utf-8").splitlines()
    return [json.loads(json.loads(line)["body"]["messages"][1]["content"]) for line in lines]


@pytest.mark.parametrize(
    ("name", "replies", "least"),
    [
        ("handbook", "golden/handbook/replies.jsonl", 45),
        ("support_fa", "tests/inputs/drafting/support_fa_replies.jsonl", 20),
    ],
)
def test_from_documents_to_a_first_report(name, replies, least, cli):
    shutil.copytree(ROOT / "golden" / name / "documents", "docs")
    asked = cli("draft", "docs", "--model", "claude", "--batch-out", "requests.jsonl", "--json").json
    assert not Path("suite.yaml").exists()
    assert "NARENJ90" not in Path("requests.jsonl").read_text("utf-8")

    done = judged.draft("docs", model="claude", out="evals/suite.yaml", batch_in=ROOT / replies)
    assert done.exit_code == 0
    assert len(done.cases) >= max(least, 5 * asked["requests"])
    assert {case.kind for case in done.cases} == KINDS.keys()
    assert {section.id[:2] for case in done.cases for section in case.sections} == {"D1", "D2", "D3"}

    verdicts = judged.run("evals", judge="none", out="first").to_dict()["summary"]
    assert verdicts["pass"] and verdicts["fail"] and Path("first/report.html").exists()

    cases = read_yaml(Path("evals/suite.yaml")).data["cases"]
    assert Path("evals/suite.yaml").read_text("utf-8").count("\n  # > ") >= len(cases)

    def passes(answers):
        recorded = [case | {"answer": answer} for case, answer in zip(cases, answers, strict=True)]
        return judged.run({"cases": recorded}, judge="none").to_dict()["summary"]["pass"]

    assert passes(case["reference"] for case in cases) == len(cases)
    assert passes(" ".join(case.get("turns") or [case["question"]]) for case in cases) == 0


def test_nothing_unchecked_is_kept():
    robotics = {"sections": ["D1§2"]}
    faulty = {
        "malformed": written("Where is it?", "In room 204.", ["204"], ["D9§9"]),
        "language": written("باشگاه شطرنج کی جلسه دارد؟", "شنبه‌ها ساعت ۱۱ صبح.", ["۱۱"], ["D1§3"]),
        "no_gate": written("Can beginners come?", "Beginners are welcome.", ["Beginners are welcome", "yes"]),
        "not_in_source": written("What do robot parts cost?", "They cost 200 dollars.", ["200"], **robotics),
        "fails_gates": written("Which day is robotics?", "It meets weekly at 6 PM.", ["Monday"], **robotics),
        "unsupported": written("Which room has the AI Club?", "It is in room 204. Pizza is served.", ["204"]),
        "irrelevant": written(
            "Who may borrow a laptop?", "Members pay 20 dollars for parts.", ["20"], **robotics
        ),
        "answerable": written("Where can I get a laptop on loan?", kind="unanswerable"),
        "duplicate": GOOD | {"question": "At what time are the meetings of the AI Club?"},
    }
    near = written("How much is a parking permit?", kind="unanswerable", name="Parking permit!\n")
    with ScriptedServer([{"cases": [GOOD, *faulty.values(), near, "a stray text"]}]) as server:
        result = draft(server)
    reasons = {each.question: each.reason for each in result.dropped}
    assert reasons == {case["question"]: reason for reason, case in faulty.items()} | {"": "malformed"}
    assert [(case.id, case.expect) for case in result.cases] == [
        ("fact", {"answer_has_figures": ["5 pm"], "answer_contains_all": ["Thursday"], "refuses": False}),
        ("parking_permit", {"admits_not_knowing": True}),
    ]
    assert "Which room has the AI Club?" in repr(result)


def test_a_loosely_written_reply_gives_gates_on_figures_and_names_but_not_on_words(folder):
    facts = [
        "The clinic is in Lisbon, beside the harbour.",
        "We open 9am-5pm on weekdays.",
        "Cancel at least 48 hours before a visit.",
        "Our phone number is 01632 960418.",
        "Crown: $850",
    ]
    (folder / "clinic.md").write_text("\n\n".join(facts))
    cases = [
        written("Where is the clinic?", facts[0], ["**Lisbon**", "harbour"], "D1§1", "Fact", earlier="N/A"),
        written("And when?", facts[1], "9am-5pm", "D1§2", "follow-up", earlier=["Are you open on weekdays?"]),
        {
            "kind": "fact",
            "sections": "D1§3",
            "question": "When must I cancel?",
            "answer": facts[2],
            "facts": 48,
        },
        written("What is your phone number?", facts[3], ["01632 960418"], "D1§4"),
        written("How much is a crown?", "A crown is $850.", ["$850"], "D1§5"),
    ]
    with ScriptedServer([f"Here they are:\n```json\n{json.dumps(cases)}\n```\nGood luck!"]) as server:
        result = draft(server, "clinic.md")
    assert [(len(case.turns), next(iter(case.expect.values()))) for case in result.cases] == [
        (1, ["Lisbon"]),
        (2, ["9am", "5pm"]),
        (1, ["48 hours"]),
        (1, ["01632 960418"]),
        (1, ["850"]),
    ]


def test_a_single_month_is_gated_with_its_unit(folder):
    fact = "The certificate is issued one month after the exam."
    (folder / "school.md").write_text(fact)
    with ScriptedServer([{"cases": [written("When is my certificate issued?", fact, ["one"])]}]) as server:
        [case] = draft(server, "school.md").cases
    result = judged.run({"cases": [{"answer": "A month later.", "expect": case.expect}]}, judge="none")
    assert result.exit_code == 0


def test_the_whole_cases_of_a_reply_that_is_cut_off_are_kept():
    reply = json.dumps({"cases": [GOOD, written("Is the fee 2?", "It is 20.", ["20"], ["D1§2"])]})
    with ScriptedServer([Message(reply[:-3], "length")]) as server:
        live, cached = draft(server), draft(server, out="again.yaml")
    assert len(server.requests) == 2
    judged.draft(CAMPUS, model="m", cases=9, batch_out="requests.jsonl")
    body = {"choices": [{"message": {"content": reply[:-40]}, "finish_reason": "length"}]}
    asked = json.loads(Path("requests.jsonl").read_text("utf-8"))
    Path("results.jsonl").write_text(
        json.dumps({"custom_id": asked["custom_id"], "response": {"body": body}})
    )
    batch = judged.draft(CAMPUS, model="m", cases=9, batch_in="results.jsonl", out="batch.yaml")
    for result in (live, cached, batch):
        assert [case.question for case in result.cases] == [GOOD["question"]]
        assert [each.reason for each in result.dropped] == ["cut_off"]
    assert "list prices" not in str(batch)
    with ScriptedServer([Message(reply[:40], "length")]) as server:
        assert "cut off" in draft(server, out="none.yaml", cache=False).failures[0]


def test_a_line_of_one_word_is_shown_with_the_paragraph_under_it(folder):
    rule = "A visit must be booked on the day before, and paid for at the desk."
    paragraphs = [text for n in range(300) for text in (f"Ward{n}", f"Floor {n} has this one. {rule}")]
    (folder / "clinic.txt").write_text("\n\n".join(paragraphs))
    for request in requests_of("clinic.txt"):
        shown = [section["text"] for section in request["sections"]]
        assert [f"Ward{text.split()[1]}" for text in shown[1::2]] == shown[::2]


def test_replies_are_cached_and_no_file_is_overwritten():
    with ScriptedServer([{"cases": [GOOD]}]) as server:
        assert draft(server, dry_run=True).usage.cost > 0
        assert (len(server.requests), Path("suite.yaml").exists()) == (0, False)
        draft(server)
        with pytest.raises(judged.InputError, match=r"suite\.yaml already exists"):
            draft(server, cache=False)
        with pytest.raises(judged.InputError, match="is not a batch of requests"):
            draft(server, batch_out="suite.yaml")
        assert draft(server, dry_run=True).usage.requests == 0
        draft(server, out="again.yaml")
    assert len(server.requests) == 1
    assert Path("again.yaml").read_bytes() == Path("suite.yaml").read_bytes()


def test_the_cap_on_cost_holds_and_what_was_paid_for_is_kept():
    with ScriptedServer([{"cases": [GOOD]}]) as server:
        both = draft(server, cases=50, dry_run=True).usage
        assert both.requests == 2
        with pytest.raises(judged.InputError, match="raise --max-cost"):
            draft(server, cases=50, max_cost=both.cost / 10)
        with pytest.raises(judged.InputError, match="--endpoint 'price="):
            draft(server, model="unheard-of", max_cost=1)
        result = draft(server, cases=50, max_cost=both.cost * 0.75)
    assert (len(server.requests), len(result.cases), result.exit_code) == (1, 1, 4)
    assert "--max-cost" in result.failures[0]


@pytest.mark.parametrize(
    ("reply", "cause"), [("No JSON.", "not valid"), (failure(401, "bad key"), "bad key")]
)
def test_with_no_case_there_is_no_file_and_the_cause_is_given(reply, cause):
    with ScriptedServer([reply]) as server:
        result = draft(server)
    assert (result.exit_code, result.path, Path("suite.yaml").exists()) == (4, None, False)
    assert cause in result.failures[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "name it with --model"),
        ({"model": "gpt-4o"}, "OPENAI_API_KEY is not set"),
        ({"model": "m", "cases": 0}, "cases"),
        ({"model": "m", "out": "suite.csv"}, "a draft is YAML"),
        ({"model": "m", "batch_out": "docs/requests.jsonl"}, "would become one of the documents"),
        ({"model": "m", "batch_in": ROOT / "golden/handbook/replies.jsonl"}, "belongs to this draft"),
    ],
)
def test_a_wrong_setting_is_named_before_any_call(options, message):
    shutil.copytree(CAMPUS, "docs")
    with pytest.raises(judged.InputError, match=message):
        judged.draft("docs", **options)


def test_requests_are_few_small_and_spread_over_large_documents(folder):
    (folder / "docs").mkdir()
    sentence = "Rule {} says that a permit lasts for a year and can be renewed at the town hall."
    (folder / "docs/long.md").write_text("".join(f"# {n}\n\n{sentence.format(n)}\n\n" for n in range(3000)))
    (folder / "docs/one_paragraph.txt").write_text("\n".join(map(sentence.format, range(1000))))
    (folder / "docs/short.md").write_text("The office is closed on the first Monday in May.")
    requests = requests_of("docs")
    assert len(requests) == 5
    assert all(len(json.dumps(each)) < 16_000 and sum(each["wanted"].values()) == 12 for each in requests)
    shown = [section["id"].split("§") for each in requests for section in each["sections"]]
    assert {document for document, _ in shown} == {"D1", "D2", "D3"}
    assert {(int(number) - 1) // 300 for document, number in shown if document == "D1"} == set(range(10))
    assert requests_of("docs") == requests != requests_of("docs", seed=1)
    for cases in (1, 5, 9, 10, 14):
        assert len(requests_of("docs/one_paragraph.txt", cases=cases)) <= max(1, cases // 5)
