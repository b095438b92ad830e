import pytest

import judged

ANSWERS = [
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
