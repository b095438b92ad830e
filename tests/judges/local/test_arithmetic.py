"""What code works out for the model: figures by value, their workings, and the rows of tables."""

import random

import pytest

from judged.judges.local.contexts import Contexts
from judged.judges.local.windows import BLOCK, ROOM, Layout
from judged.text.figures import figures


def encode(text):
    return [10] * len(text.split())


def statement(claim, context, question=""):
    return Layout([claim], question, [context], encode).claims[0]


@pytest.mark.parametrize(
    "forms",
    [
        [
            "25,000",
            "25k",
            "twenty-five thousand",
            "۲۵ هزار",
            "بیست و پنج هزار",
            "۲۵٬۰۰۰",
            "两万五千",
            "2.5万",
        ],
        ["2,500,000", "2.5 million", "۲ میلیون و ۵۰۰ هزار", "two million five hundred thousand"],
        ["15%", "15 percent", "۱۵٪", "پانزده درصد"],
        ["17:00", "5 pm", "5:00 P.M.", "17:0", "۵ عصر", "ساعت ۱۷"],
        ["2026-03-04", "March 4th", "4 March", "Mar. 4"],
        ["۱۴۰۳/۰۷/۱۲", "۱۲ مهر"],
    ],
)
def test_a_figure_has_one_value_however_it_is_written(forms):
    found = [[(each.value, each.kind) for each in figures(form)] for form in forms]
    assert len(found[0]) == 1
    assert found == [found[0]] * len(forms)


def test_neighbouring_numbers_stay_apart():
    assert [each.value for each in figures("between seven and nine, or 3 4; no one")] == [7, 9, 3, 4]


@pytest.mark.parametrize(
    ("context", "question", "claim", "right", "wrong", "working"),
    [
        ("A seat costs $29.", "We need 10 seats.", "That is ${}.", "290", "250", "10 × 29 = 290"),
        ("Pro is $125 and Basic $48.", "", "Pro costs ${} more than Basic.", "77", "67", "125 - 48 = 77"),
        ("A fee of 15% applies.", "My order is $640.", "The fee is ${}.", "96", "94", "640 × 15% = 96"),
        ("Sales rose from 80 to 116.", "", "Sales grew by {}.", "45%", "35%", "(116 - 80) ÷ 80 = 45%"),
        ("You have 3 weeks.", "", "You have {} days.", "21", "24", "3 weeks = 21"),
        ("The trip is from 2026-02-20 to 2026-03-09.", "", "The trip is {} days.", "17", "19", None),
        ("Pay within 14 days of 2026-03-25.", "", "Pay by April {}.", "8", "6", None),
        ("The desk is 310, the lamp 47, the rug 126.", "", "Desk, lamp and rug are {}.", "483", "473", None),
        ("هر شب ۸۵۰ هزار تومان است.", "سه شب می‌مانم.", "هزینه {} تومان است.", "۲٬۵۵۰٬۰۰۰", "۲٬۴۵۰٬۰۰۰", None),
    ],
)
def test_a_right_result_is_worked_out_and_a_wrong_one_is_not(context, question, claim, right, wrong, working):
    good, bad = (statement(claim.format(each), context, question) for each in (right, wrong))
    assert (len(good.workings), good.stray_figures) == (1, [])
    assert (bad.workings, len(bad.stray_figures)) == ([], 1)
    assert working in (None, good.workings[0])


def test_many_figures_do_not_derive_just_any_number():
    chance = random.Random(0)
    derived = 0
    for _ in range(200):
        *prices, invented = chance.sample(range(2, 200), 13)
        context = f"The prices are {'; '.join(map(str, prices))}."
        derived += bool(statement(f"The price is {invented}.", context).workings)
    assert derived < 200 / 5


@pytest.mark.parametrize(
    "table", ["plan,price\nBasic,10\nPro,25", "| plan | price |\n|--|--|\n| Basic | 10 |\n| Pro | 25 |"]
)
def test_each_row_of_a_table_is_read_with_its_columns(table):
    context = f"Our plans, by price\n\n{table}\nPrices are monthly."
    read = []
    sentences = Contexts([context], lambda text: read.append(text) or [10]).sentences
    assert read == [
        "Our plans, by price",
        "plan: Basic, price: 10.",
        "plan: Pro, price: 25.",
        "Prices are monthly.",
    ]
    assert context[sentences[2].place.start : sentences[2].place.end] == table.splitlines()[-1]


def test_every_claim_is_in_one_window_of_bounded_size_with_its_evidence():
    facts = [f"Locker number {1000 + n} belongs to member {5000 + n} of the club." for n in range(400)]
    layout = Layout(facts[::7], "", [" ".join(facts)], encode)
    windows = list(layout.windows())
    assert [number for window in windows for number in window.claims] == list(range(len(facts[::7])))
    for window in windows:
        assert len(window.ids) < ROOM + BLOCK + 60
        assert {7 * number for number in window.claims} <= set(window.evidence)


def test_a_figure_from_another_row_counts_as_missing():
    table = "city,staff,budget\nLund,41,7300\nBergen,58,9150\nTurku,23,4420"
    assert statement("Bergen has a budget of 4,420.", table).stray_figures == ["4,420"]
    for claim in (
        "Bergen has a budget of 9,150.",
        "The lowest budget is 4,420.",
        "Bergen has 9150, Lund 7300.",
    ):
        assert statement(claim, table).stray_figures == []


def test_a_figure_in_another_form_is_restated_in_either_direction():
    assert statement("It takes 12 days.", "It takes twelve days.").restated == ["twelve = 12"]
    assert statement("It takes twelve days.", "It takes 12 days.").restated == ["12 = twelve"]
    assert statement("It takes 1,200 days.", "It takes 1200 days.").restated == []
