"""The views of a rating page, and of people's ratings."""

from collections.abc import Sequence
from pathlib import Path
from shlex import quote

from judged.people.rating.records import Key, Mode
from judged.people.rating.summary import Criterion, Pair, RaterAgreement, RatingSummary, stretched
from judged.render.blocks import Block, Facts, Headline, Line, Panel, Span, Table, Words, numbers
from judged.stats.intervals import Interval
from judged.summary import figures
from judged.text.wording import count, listing

LISTED = 15
"""The most raters, or pairs of systems, outside a page."""


def page_blocks(key: Key, page: Path, key_file: Path, notes: Sequence[str]) -> list[Block]:
    asked = count(len(key.items), "pair" if key.mode == "pairs" else "answer")
    scale = "rate yes or no" if key.points == 2 else f"rate from 1 to {key.points}"
    task = "choose between" if key.mode == "pairs" else scale
    facts = [
        ("Systems", listing([system.name for system in key.systems])),
        *(
            ("Direction", _to_turn(key, name))
            for name in key.criteria
            if key.inverts(name) or name in key.questions
        ),
        ("Page", f"{page} (send raters this file alone)"),
        ("Key", f"{key_file} (keep it from them)"),
        *(("Note", note) for note in notes),
        ("Next", "judged ratings FILE ... with the files that they save"),
    ]
    return [Headline(f"{asked} to {task}, for {listing(key.criteria)}"), Facts(facts)]


def _to_turn(key: Key, name: str) -> str:
    direction = _direction(key.mode, key.points == 2, key.inverts(name))
    return f"{name}: {direction} --invert {quote(name)} turns it round."


def _direction(mode: Mode, yes_no: bool, inverted: bool) -> str:
    if mode == "pairs":
        return f"The chosen answer counts as the {'worse' if inverted else 'better'} one."
    return f"{'A yes' if yes_no else 'A high rating'} counts as {'bad' if inverted else 'good'}."


def ratings_panel(summary: RatingSummary) -> Panel:
    criteria = [_criterion(summary, name, criterion) for name, criterion in summary.criteria.items()]
    aside = "never change a verdict; 95% intervals in brackets"
    blocks: list[Block] = [Line(_kind(summary)), _raters(summary), *criteria]
    return Panel("People's ratings", blocks, aside, look="people", scored=True)


def _criterion(summary: RatingSummary, name: str, criterion: Criterion) -> Panel:
    if not criterion.means:
        return Panel(name, [Line("Every rating says that it does not apply.", style="muted")])
    direction = _direction(summary.mode, criterion.yes_no, criterion.inverted)
    asked: Words = (
        ("Asked: ", Span(criterion.question, "said"), f" {direction}") if criterion.question else ""
    )
    reading = Line(_pair_reading(criterion.pairs[0]) if len(criterion.pairs) == 1 else "", "info", "notice")
    said = Line(asked or (direction if criterion.inverted else ""))
    waived = f'Left out as "does not apply": {count(criterion.inapplicable, "rating")}. '
    agreed = Line((waived if criterion.inapplicable else "") + agreement(criterion.agreement), style="muted")
    return Panel(name, [said, reading, _systems(summary, criterion), _pairs(criterion), agreed])


def _kind(summary: RatingSummary) -> str:
    low, high = summary.scale
    kind = "Choices between two answers" if summary.mode == "pairs" else f"Ratings from {low:g} to {high:g}"
    yes_no = all(criterion.yes_no for criterion in summary.criteria.values())
    return f"{'Ratings of yes or no' if yes_no else kind} by {count(len(summary.raters), 'rater')}."


def _raters(summary: RatingSummary) -> Table:
    rows: list[list[Words]] = [
        [
            Span(rater.name, "said"),
            f"{rater.ratings:,}"
            + (f" of {rater.of:,}, unfinished" if rater.ratings < (rater.of or 0) else ""),
        ]
        for rater in summary.raters
    ]
    return Table(
        ["Rater", *numbers("Ratings")], rows, "raters", most_rows=LISTED, rest="the output of --json"
    )


def _systems(summary: RatingSummary, criterion: Criterion) -> Table:
    def spelt(mean: Interval) -> str:
        if criterion.yes_no:
            return figures.rate(stretched(mean, (-summary.scale[0], 1 - summary.scale[0])))
        return figures.rate(mean) if choices else figures.score(mean)

    choices = summary.mode == "pairs"
    ranks = {rank.name: [str(rank.rank), f"{rank.strength:.2f}"] for rank in criterion.ranking}
    ranked = len(ranks) > 2  # of two systems, their one pair says it all
    # A share of points depends on whom a system met, which the ranking allows for.
    means = {name: criterion.means[name] for name in ranks} if choices else criterion.means
    figure = "Share of points" if choices else "Yes" if criterion.yes_no else "Mean"
    return Table(
        ["System", *numbers(figure, "Items", *(["Rank", "Bradley-Terry"] if ranked else []))],
        [
            [Span(name, "said"), spelt(mean), f"{mean.n:,}", *(ranks.get(name, ["", ""]) if ranked else [])]
            for name, mean in means.items()
        ],
    )


def _pairs(criterion: Criterion) -> Table:
    def row(pair: Pair) -> list[Words]:
        tally = [f"{n:,}" for n in (pair.wins, pair.ties, pair.losses)]
        difference = [figures.signed(pair.difference)] if pair.difference else []
        names = [Span(name, "said") for name in (pair.a, pair.b)]
        return [*names, *tally, figures.rate(pair.win_rate), *difference, _p(pair.p_adjusted)]

    heads = ["Wins", "Ties", "Losses", "Win rate"]
    if any(pair.difference for pair in criterion.pairs):
        heads.append("Difference in share of yes" if criterion.yes_no else "Difference")
    heads.append("Sign test p, Holm" if len(criterion.pairs) > 1 else "Sign test p")
    rows = list(map(row, criterion.pairs))
    return Table(["System", "Against", *numbers(*heads)], rows, most_rows=LISTED, rest="the output of --json")


def _pair_reading(pair: Pair) -> Words:
    names = (pair.a, pair.b) if pair.wins >= pair.losses else (pair.b, pair.a)
    ahead, behind = (Span(name, "said") for name in names)
    tally = f"{max(pair.wins, pair.losses)} to {min(pair.wins, pair.losses)} with {count(pair.ties, 'tie')}"
    ending = f": {tally} (p {_p(pair.p_adjusted)})."
    if pair.p_adjusted < 0.05:
        return "People prefer ", ahead, " to ", behind, ending
    return "No preference is shown between ", ahead, " and ", behind, ending


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def agreement(found: RaterAgreement | None) -> str:
    if not found:
        return "The raters' agreement is not measured: nothing has two raters."
    alpha = figures.score(found.alpha) if found.alpha else "undefined"
    return (
        f"The raters' agreement: Krippendorff's alpha {alpha}, the same rating "
        f"{figures.percent(found.exact)} of the time, on the {found.n:,} with several raters."
    )
