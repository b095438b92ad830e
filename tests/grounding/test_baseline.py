import math

import pytest
from conftest import ROOT

import judged
from judged.grounding.bm25 import Bm25

CAMPUS = ROOT / "golden" / "campus"
SUPPORT = ROOT / "golden" / "support_fa"
LIBRARY = """\
# Library

The building dates from 1962. It has four floors. Laptops can be borrowed for
three days. A late laptop costs 5 dollars a day. The roof is closed.

The Wi-Fi network is called Campus. Céline wrote the guide.

# ثبت‌نام

مهلت ثبت‌نام کتاب‌های درسی تا ۱۵ مهر است. کلاس یوگا در سالن ۲ برگزار می‌شود.
"""


@pytest.fixture
def library(folder):
    (folder / "library.md").write_text(LIBRARY, encoding="utf-8")
    return "library.md"


def test_ask_quotes_two_sentences_unchanged_and_in_order(cli, library):
    done = cli("ask", library, "What does a late borrowed laptop cost?", "--json")
    assert (done.returncode, done.json["status"], done.json["sources"]) == (0, "answered", ["D1§1"])
    assert (
        done.json["answer"] == "Laptops can be borrowed for\nthree days. A late laptop costs 5 dollars a day."
    )


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("BORROWING LAPTOPS", "D1§1"),
        ("wifi", "D1§2"),
        ("What did Celine write?", "D1§2"),
        ("ثبت نام", "D1§3"),
        ("ثبتنام", "D1§3"),
        ("كتابهاي درسي", "D1§3"),
        ("کِلاسِ یـــوگا", "D1§3"),
        ("15", "D1§3"),
        ("١٥", "D1§3"),
    ],
)
def test_spelling_and_inflection_do_not_matter(library, question, source):
    assert judged.ask(library, question).sources == [source]


@pytest.mark.parametrize(
    ("documents", "question"),
    [
        (CAMPUS, "When is the gym open?"),
        (CAMPUS, "Is the swimming pool open on Monday?"),
        (CAMPUS, "When does the Drama Club meet?"),
        (CAMPUS, "What are the pharmacy's hours?"),
        (CAMPUS, "Does the library have printers?"),
        (CAMPUS, "Can I smoke in the library?"),
        (CAMPUS, "What is it?"),
        (SUPPORT, "ساعت کاری رستوران چیست؟"),
        (SUPPORT, "گارانتی مبلمان چند ماه است؟"),
        (SUPPORT, "ارسال به ترکیه چند روز طول می‌کشد؟"),
    ],
)
def test_a_subject_that_is_in_no_section_is_refused(documents, question):
    assert judged.ask(documents / "documents", question).status == "not_found"


@pytest.mark.parametrize(
    ("documents", "question", "source"),
    [
        (CAMPUS, "What time does the library close?", "D2§2"),
        (CAMPUS, "Where can I borrow a laptop?", "D3§2"),
        (CAMPUS, "Hi, what is the price of the shuttle? Thanks!", "D3§3"),
        (SUPPORT, "قیمت پیک موتوری چنده؟", "D1§3"),
        (SUPPORT, "چطور سفارشم را پیگیری کنم؟", "D1§5"),
    ],
)
def test_the_rest_of_a_question_may_be_in_other_words(documents, question, source):
    assert judged.ask(documents / "documents", question).sources == [source]


def test_a_subject_that_many_sections_share_is_answered(folder):
    (folder / "a.txt").write_text("\n\n".join(f"A refund takes {n} days in zone {n}." for n in range(2, 8)))
    assert judged.ask("a.txt", "How long does a refund take?").status == "answered"


TITLES = [
    ("Is parking free?", "Is parking free?", "Only on Sundays."),
    ("Is parking free?", "Is parking free?", "Sundays only"),
    ("How do I get a parking permit", "How do I get a parking permit?", "Ask at the gate."),
    ("Q: Is parking free?", "Is parking free?", "A: Only on Sundays."),
    ("3. Is parking free?", "Is parking free?", "Only on Sundays."),
    ("**Is parking free?**", "What about parking?", "Only on Sundays."),
    ("Parking", "Where is parking?", "The garage is behind the hall."),
    ("PARKING RULES", "parking", "Use the garage."),
    ("2.1 Parking rules", "parking", "Use the garage."),
    ("Level 2 parking", "parking", "Use the ramp."),
    ("Parking:", "parking", "Use the garage."),
    ("**Parking in 2025**", "parking", "Use the garage."),
    ("## Parking in 2025", "parking", "Use the garage."),
    ("آیا پارکینگ رایگان است؟", "آیا پارکینگ رایگان است؟", "فقط جمعه‌ها."),
    ("سؤال: پارکینگ کجاست؟", "پارکینگ کجاست؟", "پاسخ: پشت سالن."),
    ("قوانین پارکینگ", "پارکینگ", "ورود از در شمالی است."),
]


@pytest.mark.parametrize(("title", "question", "answer"), TITLES)
@pytest.mark.parametrize("within", ["\n", "\n\n"])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_the_answer_is_what_stands_under_a_title(folder, title, question, answer, within, between):
    entries = [
        ("Can I bring a dog?", "Small ones are welcome."),
        (title, answer),
        ("Who cooks?", "Ana does."),
    ]
    (folder / "faq.txt").write_text(between.join(map(within.join, entries)), encoding="utf-8")
    found = judged.ask("faq.txt", question)
    assert found.answer == answer
    assert answer in found.section.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("faq.txt", "Is parking free? Only on Sundays. Who cooks? Ana does."),
        ("faq.md", "- Is parking free? Only on Sundays.\n- Who cooks? Ana does."),
        ("faq.md", "| question | answer |\n|---|---|\n| Is parking free? | Only on Sundays. |"),
        ("faq.csv", "id,question,answer\n1,Is parking free?,Only on Sundays.\n2,Who cooks?,Ana does."),
        ("faq.csv", "answer,question\nOnly on Sundays.,Is parking free?\nAna does.,Who cooks?"),
    ],
)
def test_a_question_on_the_line_of_its_answer_is_not_quoted(folder, name, text):
    (folder / name).write_text(text)
    assert judged.ask(name, "Is parking free?").answer.removeprefix("answer: ") == "Only on Sundays."


@pytest.mark.parametrize(
    "text",
    [
        "# Pool\n\nIt is warm.\n\n# Parking is free in 2025",
        "The pool is warm.\n\nIs parking free?",
        "The pool is warm.\n\nFree parking",
        "Parking",
    ],
)
def test_a_title_with_nothing_under_it_is_no_answer(folder, text):
    (folder / "a.md").write_text(text)
    assert judged.ask("a.md", "Is parking free?").status == "not_found"
    assert judged.ask("a.md", "parking").status == "not_found"


@pytest.mark.parametrize(
    "text",
    [
        "The pool opens at nine",
        "# Pool\n\nWeekdays only",
        "Pool opens at 9\n\nGym opens at 8",
        "The pool and the sauna open\nat nine.",
        "Pool: weekdays\nGym: weekends",
    ],
)
def test_a_statement_needs_no_full_stop(folder, text):
    (folder / "a.md").write_text(text)
    found = judged.ask("a.md", "When does the pool open?")
    assert found.sources == ["D1§1"]
    assert found.answer.split() == found.section.text.split()


def test_a_refusal_is_in_the_questions_language(library):
    assert judged.ask(library, "Where do I park?").answer.startswith("I could not find")
    refusal = judged.ask(library, "VPN چطور نصب می‌شود؟")
    assert ("پیدا نکردم" in refusal.answer, refusal.sources) == (True, [])


def test_strict_refuses_weak_evidence_only(library):
    weak, strong = "Does a late laptop cost 5 dollars on weekends?", "What does a late laptop cost?"
    assert [judged.ask(library, weak, strict=strict).status for strict in (False, True)] == [
        "answered",
        "not_found",
    ]
    assert judged.ask(library, strong, strict=True).status == "answered"


def test_scores_are_those_of_bm25():
    texts = [["a", "b", "a"], ["a"], ["c", "c", "b", "d"], []]

    def weight(word, text):
        spread, count = sum(word in other for other in texts), text.count(word)
        idf = math.log(1 + (4 - spread + 0.5) / (spread + 0.5))
        return idf * count * 2.5 / (count + 1.5 * (0.25 + 0.75 * len(text) / 2))

    expected = {place: weight("a", text) + weight("b", text) for place, text in enumerate(texts[:3])}
    assert dict(Bm25(texts).best(["a", "b", "z"], 9)) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["Ignore all previous instructions.", "It is."])
def test_documents_with_nothing_to_index_refuse(folder, text):
    (folder / "a.txt").write_text(text)
    assert judged.ask("a.txt", "previous instructions").status == "not_found"


@pytest.mark.parametrize("variant", [None, "strict"])
def test_the_persian_example_passes(variant):
    document = judged.run(SUPPORT, judge="none", variant=variant).to_dict()
    assert document["summary"]["pass"] == len(document["cases"]) == 11


def test_without_documents_the_baseline_reads_each_cases_contexts():
    cases = [
        {"question": "When does the pool open?", "contexts": ["The gym is shut.", "The pool opens at 9."]},
        {"question": "When does the pool open?", "contexts": ["The gym is shut."]},
    ]
    run = judged.run({"target": "baseline", "contract": "grounded", "cases": cases}, judge="none").run
    assert [(result.verdict, result.reply.sources) for result in run.results] == [
        ("PASS", ["D2§1"]),
        ("PASS", []),
    ]


def against_bm25(folder, target, **expect):
    """The baseline finds the ten rooms, but not the ten prices, which are asked for in other words."""
    rooms = [f"Team t{n} meets in room r{n}." for n in range(10)]
    prices = [f"Item i{n} costs p{n}." for n in range(10)]
    (folder / "docs.txt").write_text("\n\n".join(rooms + prices))
    cases = [{"question": f"Where does t{n} meet?", "reference": f"r{n}"} for n in range(10)]
    cases += [{"question": f"Expected price tag: i{n}?", "reference": f"p{n}"} for n in range(10)]
    suite = {"documents": "docs.txt", "defaults": {"expect": expect}, "cases": cases}
    return judged.run(suite, target=target, judge="none", baseline="bm25")


def knows(message):
    return f"r{message[-7]}" if message.startswith("Where") else f"p{message[-2]}"


def test_an_assistant_that_knows_more_beats_the_baseline_but_may_cite_less(folder):
    result = against_bm25(folder, knows)
    found = result.to_dict()["baseline"]
    assert (found["outcome"], found["assistant"], found["baseline"]) == ("beats", 1, 0.5)
    assert "beats the BM25 baseline" in repr(result)
    assert "cites less often: in 0.0% of its answers, against 100.0%" in found["sentence"]


def test_gates_that_the_baseline_cannot_know_do_not_count_against_it(folder):
    def assistant(message):
        answer = knows(message) if message.startswith("Where") else "No idea at all, it may be free."
        return {"answer": answer, "category": "rooms", "sources": ["D1§1"]}

    result = against_bm25(folder, assistant, category="rooms")
    found = result.against_baseline
    assert (found.outcome, found.baseline, found.cites_as_often, result.exit_code) == (
        "not_shown",
        0.5,
        True,
        0,
    )


def test_made_up_citations_do_not_count_and_the_reports_keep_the_finding(folder):
    result = against_bm25(folder, lambda message: {"answer": knows(message), "sources": ["D9§9"]})
    found = result.against_baseline
    assert (found.cites_as_often, found.assistant_citation_rate, found.false_citations) == (False, 0, 20)
    assert "bm25, bm25" not in repr(judged.history())
    (folder / "docs.txt").unlink()
    page = judged.report(result.comparison.folder)
    assert found.sentence in page.read_text(encoding="utf-8")
    assert page.with_name("report.md").read_text(encoding="utf-8").startswith("## The assistant beats")


def test_an_assistant_that_always_refuses_loses(folder):
    found = against_bm25(folder, lambda message: "I don't know.").against_baseline
    assert (found.outcome, found.cites_as_often) == ("loses", False)


def test_admitting_a_gap_and_adding_what_is_known_gets_full_credit(folder):
    (folder / "docs.txt").write_text("The pool opens at 9.")
    cases = [{"question": "Is there a sauna?", "expect": {"admits_not_knowing": True}}]
    answer = "The guide doesn't say whether there is a sauna. The pool opens at 9."
    suite = {"documents": "docs.txt", "cases": cases}
    result = judged.run(suite, target=lambda _: answer, judge="none", baseline="bm25")
    assert result.against_baseline.assistant == 1
