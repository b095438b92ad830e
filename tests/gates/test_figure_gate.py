import pytest

import judged

ANSWERS = [
    (["20"], "تا **بیستم شهریور**", True),
    (["29 مهر"], "بیست و نهم مهر", True),
    (["2"], "در طبقهٔ دوم است.", True),
    (["10"], "تا دهم هر ماه", True),
    (["10"], "بگذارید توضیح دهم.", False),
    (["3"], "It is on the **third** floor.", True),
    (["21 May"], "By the twenty-first of May.", True),
    (["1 June"], "On June first.", True),
    (["1"], "By the twenty-first of May.", False),
    (["3"], "Third, a third of them left.", False),
    (["2"], "Take the second option.", False),
    (["3 days"], "On the third try, after 5 days.", False),
    ("5", "It takes **five** hours.", True),
    ("five", "About a 5-hour wait.", True),
    ("5", "It takes 15 hours, or 5.5.", False),
    ("£45", "It costs £450.", False),
    ("1,500", "The fee is $1500.00.", True),
    ("17:00", "We close at 5 p.m.", True),
    ("5 PM", "We close at 5 AM.", False),
    ("15%", "You get fifteen per cent off.", True),
    ("15%", "You get £15 off.", False),
    ("3 March", "On March 3rd.", True),
    ("17", "Riders aged 17 may ride.", True),
    ("1", "It takes one working day.", True),
    ("twenty-one", "21 days.", True),
    ("2", "Options:\n1. Post\n2. Courier [2] (D1§2), 40 m²", False),
    ("۹۰ هزار", "هزینه ۹۰٬۰۰۰ تومان است.", True),
    ("۹۰ هزار", "هزینه ۹۰ تومان است.", False),
    ("7", "مهلت هفت‌روزه دارید.", True),
    ("72 hours", "After **three days**.", True),
    ("72 hours", "After three weeks.", False),
    ("12 months", "It lasts a year.", True),
    ("24 hours", "It costs £3 a day.", False),
    ("30 days", "One month.", False),
    ("هفت روز", "تا یک هفته.", True),
    ("8p", "It is £0.08 a minute.", True),
    ("8p", "It is £0.80 a minute.", False),
    ("01632 960418", "Ring 01632 960 418.", True),
    ("01632 960418", "Ring 01632 960 419.", False),
    ("021-88776655", "تلفن: ۰۲۱۸۸۷۷۶۶۵۵", True),
]


def test_figures_are_compared_by_value():
    cases = [{"answer": answer, "expect": {"answer_has_figures": wanted}} for wanted, answer, _ in ANSWERS]
    results = judged.run({"cases": cases}, judge="none").run.results
    assert [
        (*row[:2], result.verdict == "PASS") for row, result in zip(ANSWERS, results, strict=True)
    ] == ANSWERS


def test_a_text_without_a_figure_is_refused():
    with pytest.raises(judged.InputError, match="holds no figure"):
        judged.run({"cases": [{"answer": "Yes", "expect": {"answer_has_figures": "Monday"}}]}, judge="none")


def test_a_reply_that_does_not_know_may_add_a_figure_of_the_documents_but_no_other(folder):
    (folder / "seats.md").write_text("A child seat costs £3 a day.")
    answers = {
        "I couldn't find anything about **trailers**. We do offer child seats for £3 a day!": True,
        "I have nothing on trailers for 2 dogs. One of our shops may know.": True,
        "اطلاعاتی دربارهٔ یدک‌کش ندارم. صندلی کودک روزی ۳ پوند است.": True,
        "چیزی دربارهٔ یدک‌کش ذکر نشده است. 🎁": True,
        "I couldn't find the price. Trailers are £7 a day.": False,
        "Yes, trailers are £3 a day.": False,
        "No, we don't rent trailers.": False,
    }
    asked = {"question": "Do you rent trailers for 2 dogs?", "expect": {"admits_not_knowing": True}}
    suite = {"documents": "seats.md", "cases": [asked | {"answer": answer} for answer in answers]}
    results = judged.run(suite, judge="none").run.results
    assert {answer: each.verdict == "PASS" for answer, each in zip(answers, results, strict=True)} == answers
