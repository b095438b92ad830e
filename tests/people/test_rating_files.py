"""`judged ratings`: a page's files and plain tables, against independent computations."""

import json
import re
import shutil
from pathlib import Path

import evalica
import numpy as np
import pandas as pd
import pytest
from rated_runs import fill_in, qualities, scored_run, truthfully
from scipy.stats import binomtest
from statsmodels.stats.multitest import multipletests

import judged

OLD, NEW = qualities(12, 1)[0], qualities(12, 2, 1)[0]
TIES = sum(OLD == NEW)
NEW_FIELDS = ("inverted", "questions")


@pytest.fixture
def made():
    runs = scored_run("old", OLD), scored_run("new", NEW)
    return judged.rate(*runs, out="blind")


def table(*lines):
    Path("table.csv").write_text("\n".join(lines), encoding="utf-8")
    return "table.csv"


def test_a_plain_table_agrees_with_pandas_scipy_and_evalica():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "item": item,
            "system": system,
            "rater": rater,
            "rating": np.clip(base + random.integers(-1, 2), 1, 5),
        }
        for item in range(40)
        for system, top in [("x", 6), ("y", 5), ("z", 4)]
        for base in [random.integers(1, top)]
        for rater in "abc"
        if random.random() < 0.7
    )
    found = judged.ratings(frame).summary.criteria["overall"]
    means = frame.pivot_table("rating", "item", "system")
    for system, mean in found.means.items():
        assert (mean.value, mean.n) == (pytest.approx(means[system].mean()), means[system].count())
        assert 1.9 < (mean.high - mean.low) / 2 / means[system].sem() < 2.6
    for pair in found.pairs:
        lead = (means[pair.a] - means[pair.b]).dropna().round(9)
        assert (pair.wins, pair.ties, pair.losses) == ((lead > 0).sum(), (lead == 0).sum(), (lead < 0).sum())
        assert pair.difference.value == pytest.approx(lead.mean())
        assert pair.p == pytest.approx(binomtest(pair.wins, pair.wins + pair.losses).pvalue)
    adjusted = multipletests([pair.p for pair in found.pairs], method="holm")[1]
    assert [pair.p_adjusted for pair in found.pairs] == pytest.approx(adjusted)
    assert [rank.name for rank in found.ranking] == ["x", "y", "z"]
    by_rater = frame.pivot_table("rating", "rater", ["item", "system"])
    alpha = found.agreement.alpha
    assert alpha.value == pytest.approx(evalica.alpha(by_rater, distance="interval").alpha)
    assert alpha.value - 0.2 < alpha.low < alpha.value < alpha.high < 1


def test_choices_count_either_way_round_and_the_item_is_the_unit():
    rows = ["1,x,y,ann,model_a", "1,y,x,bob,B", "1,x,y,cy,y", "2,x,y,ann,tie", "2,x,y,bob,tie", "3,y,x,ann,A"]
    found = judged.ratings(table("item,model_a,model_b,rater,winner", *rows)).summary.criteria["overall"]
    [pair] = found.pairs
    assert (pair.wins, pair.ties, pair.losses) == (1, 1, 1)
    expected = evalica.alpha(pd.DataFrame([[1, 0.5], [1, 0.5], [0, None]]), distance="nominal").alpha
    assert found.agreement.alpha.value == pytest.approx(expected)


def test_ratings_are_read_as_people_type_them():
    lines = ["Item;System;Rater;Rating", "1;x;ann;۴", "2;X;Ann;3,5", "3;x;ann;N/A", "4;x;ann;", "5;x;ann;4.5"]
    summary = judged.ratings(table(*lines)).summary
    mean = summary.criteria["overall"].means["x"]
    assert (mean.value, mean.n, summary.scale) == (4, 3, (1, 5))
    assert "--scale" in summary.notes[0]
    assert judged.ratings("table.csv", scale="0-10").summary.scale == (0, 10)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["1,x,ann,4", "2,x,ann,great"], "table.csv:3: 'great' is not a rating"),
        (["1,x,ann,4", "1,x,ann,2"], "table.csv:3: 'ann' has rated item '1'"),
        (["1,x,ann,44"], "table.csv:2: 44 is not on the scale"),
        ([",x,ann,4"], "under 'item' is empty"),
        (["1,x,ann,"], "nothing is rated yet"),
    ],
)
def test_a_bad_row_is_named(rows, message):
    with pytest.raises(judged.InputError, match=message):
        judged.ratings(table("item,system,rater,rating", *rows), scale="1-5")


def test_an_item_written_with_a_point_is_the_same_item():
    result = judged.ratings(table("item,rater,rating", "1,ann,4", "1.0,bob,2", "1.1,bob,3"))
    assert [rating.item for rating in result.ratings.ratings] == ["1", "1", "1.1"]


def test_unfinished_files_count_and_repeated_ones_count_once(made):
    ann, bob = fill_in(made.page, "ann"), fill_in(made.page, "bob", only=range(6))
    early, idle = (
        fill_in(made.page, "ann", only=range(4), file="early.csv"),
        fill_in(made.page, "cy", only=()),
    )
    result = judged.ratings(early, ann, bob, bob, shutil.copy(ann, "ann (1).csv"), idle)
    assert [(rater.name, rater.ratings) for rater in result.summary.raters] == [("ann", 12), ("bob", 5)]
    assert result.summary.criteria == judged.ratings(ann, bob).summary.criteria
    for said in (
        "bob.csv is given twice",
        "ann (1).csv is the same",
        "early.csv is an earlier",
        "cy.csv holds no",
    ):
        assert said in repr(result)
    assert "agrees with ann.csv on every" in repr(judged.ratings(ann, bob, fill_in(made.page, "rater-1x")))


def test_files_that_arrive_on_different_days_are_joined_by_rater(made):
    def raters(result):
        return {rater.name: rater.ratings for rater in result.summary.raters}

    judged.ratings(fill_in(made.page, "ann", only=range(4)))
    result = judged.ratings(fill_in(made.page, "bob"))
    assert raters(result) == {"ann": 3, "bob": 12}
    assert "stored ratings of ann count too" in result.summary.notes[0]
    assert raters(judged.ratings(fill_in(made.page, "Ann", lambda _: "tie"))) == {"Ann": 12, "bob": 12}
    result = judged.ratings(fill_in(made.page, "bob", lambda _: "tie", only=range(3)))
    assert raters(result) == {"Ann": 12, "bob": 12}
    assert "later or fuller save by bob is stored already" in result.summary.notes[1]
    assert sum(rating.value == 0.5 for rating in result.ratings.ratings if rating.rater == "bob") == TIES


def saved(made, rater, hour, *how, sitting="rater-abc123", **options):
    stamp = {"sitting": sitting, "saved": f"2026-01-01T{hour:02}:00:00.000Z"}
    return fill_in(made.page, rater, *how, file=f"{hour}.csv", **options, **stamp)


def raters_after(files, together):
    """Also the number of ties. The files come at once, or on a day each."""
    for run in ("old", "new"):
        shutil.rmtree(f"{run}/ratings", ignore_errors=True)
    for given in [files] if together else [[file] for file in files]:
        result = judged.ratings(*given)
    ties = sum(rating.value == 0.5 for rating in result.ratings.ratings)
    return {rater.name: rater.ratings for rater in result.summary.raters}, ties


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("order", [1, -1])
def test_a_raters_latest_save_counts_whatever_the_order_and_the_name(made, order, together):
    def after(*files):
        return raters_after(files[::order], together)

    latest = saved(made, "Ann", 9)
    assert after(saved(made, "rater-abc123", 1, lambda _: "tie"), latest) == ({"Ann": 12}, TIES)
    assert after(saved(made, "An", 2, only=range(6)), latest) == ({"Ann": 12}, TIES)
    assert after(latest, saved(made, "Ann", 10, lambda _: "A", only=[1])) == ({"Ann": 1}, 0)
    assert after(latest, saved(made, "Bob", 11, sitting="rater-other"))[0] == {"Ann": 12, "Bob": 12}
    assert after(latest, saved(made, "Bob", 12, lambda _: "tie"))[0] == {"Ann": 12, "Bob": 12}
    halves = saved(made, "Ann", 3, only=range(7)), saved(made, "Ann", 4, only=range(7, 13), sitting="phone")
    assert after(*halves) == ({"Ann": 12}, TIES)
    assert after(fill_in(made.page, "rater-1x9k2c"), fill_in(made.page, "Ann")) == ({"Ann": 12}, TIES)


@pytest.mark.parametrize(
    ("options", "inverted"),
    [
        ({"criteria": "hallucinated", "points": 2}, True),
        ({"criteria": "hallucinated=How much is made up?"}, True),
        ({"criteria": "rude=Is it rude?", "points": 2, "invert": "rude"}, True),
        ({"criteria": "rude=Which is ruder?", "mode": "pairs", "invert": "rude"}, True),
        ({"criteria": "hallucinated", "mode": "pairs"}, False),
        ({"criteria": "hallucinated=Is it free of that?", "points": 2, "invert": "hallucinated"}, False),
    ],
)
def test_the_key_holds_the_direction_and_every_figure_follows_it(options, inverted):
    runs = scored_run("liar", [1] * 8, [0.1] * 8), scored_run("honest", [5] * 8, [0.9] * 8)
    made = judged.rate(*runs, **{"mode": "scale"} | options)
    [name] = made.key.criteria

    def rate(item):
        high = ("Quality 1" in item["answers"][0]["text"]) == inverted
        return "BA"[high] if made.key.mode == "pairs" else made.key.points if high else 1

    said = repr(judged.ratings(fill_in(made.page, "ann", rate)))
    assert "People prefer honest to liar: 8 to 0" in said
    assert json.loads(made.key_file.read_text())["inverted"] == [name] * inverted
    assert ("counts as bad" in said or "counts as the worse" in said) == inverted
    for found in judged.calibrate(*runs).calibration.judges:
        assert found.mean.corrected.value == (found.run == "honest")


def test_a_direction_that_was_wrong_is_turned_once_and_stays():
    made = judged.rate(scored_run("a", [1, 5], [0.1, 0.9]), criteria="rude=Is it rude?", points=2)
    assert "rude: A yes counts as good. --invert rude turns it round" in repr(made)
    ann, bob = (fill_in(made.page, name, lambda item: ["no", "yes"][truthfully(item) < 3]) for name in "ab")
    judged.ratings(ann, invert="rude")
    assert judged.ratings(bob).summary.criteria["rude"].inverted
    assert judged.calibrate("a").calibration.judges[0].auroc.value == 1
    with pytest.raises(judged.InputError, match="did you mean 'rude'"):
        judged.ratings(ann, invert="rud")


def test_a_key_that_stored_no_direction_is_read_as_its_calibration_read_it():
    made = judged.rate(scored_run("a", [1, 5], [0.1, 0.9]), criteria="hallucinated", points=2)
    key = {
        name: each for name, each in json.loads(made.key_file.read_text()).items() if name not in NEW_FIELDS
    }
    made.key_file.write_text(json.dumps(key))
    file = fill_in(made.page, "ann", lambda item: 1 + (truthfully(item) < 3))
    assert judged.ratings(file, key=made.key_file).summary.criteria["hallucinated"].inverted
    assert judged.calibrate("a").calibration.judges[0].auroc.value == 1


def test_yes_and_no_are_shown_as_a_share_and_a_fault_in_a_table_is_bad():
    rows = [
        f"{item},{system},hallucinated,{'yes' if item < yes else 'no'}"
        for system, yes in [("x", 8), ("y", 1)]
        for item in range(10)
    ]
    result = judged.ratings(table("item,system,criterion,rating", *rows))
    said = " ".join(repr(result).split())
    assert "Ratings of yes or no" in said and "People prefer y to x: 7 to 0" in said
    assert re.search(r"Yes Items y 10% .* x 80% ", said)
    assert result.summary.criteria["hallucinated"].pairs[0].difference.value == pytest.approx(-0.7)
    assert "People prefer x to y" in repr(judged.ratings("table.csv", invert="hallucinated"))


def test_two_files_of_one_rater_that_differ_are_refused(made):
    files = [fill_in(made.page, "ann", lambda _, side=side: side, file=f"{side}.csv") for side in "AB"]
    with pytest.raises(judged.InputError, match="both by 'ann' and differ"):
        judged.ratings(*files)


def test_a_file_from_another_page_is_named(made, cli):
    ann, bob = fill_in(made.page, "ann"), fill_in(judged.rate("old", "new").page, "bob")
    done = cli("ratings", ann, bob)
    assert done.returncode == 2
    assert "bob.csv is from another page" in done.stderr
    with pytest.raises(judged.InputError, match=r"bob\.csv is from another page"):
        judged.ratings(bob, key=made.key_file)


def test_the_key_is_found_in_the_home_or_nearby_and_the_runs_may_be_gone(made):
    file = fill_in(made.page, "ann")
    expected = judged.ratings(file).summary.criteria
    Path("far").mkdir()
    shutil.move("blind", "far/away")
    assert judged.ratings(file).summary.criteria == expected
    for gone in (".judged", "old", "new"):
        shutil.rmtree(gone)
    with pytest.raises(judged.InputError, match="--key"):
        judged.ratings(file)
    summary = judged.ratings(shutil.move(file, "far")).summary
    assert summary.criteria == expected
    assert "nothing is stored" in summary.notes[0]
