"""The views of a rating page, and of people's ratings."""

from collections.abc import Sequence
from pathlib import Path

from judged.people.rating.records import Key
from judged.people.rating.summary import Criterion, Pair, RaterAgreement, RatingSummary
from judged.render.blocks import Block, Facts, Headline, Line, Panel, Table, numbers
from judged.summary import figures
from judged.text.wording import count, listing

LISTED = 15
"""The most pairs of systems outside a page."""


def page_blocks(key: Key, page: Path, key_file: Path, notes: Sequence[str]) -> list[Block]:
    asked = count(len(key.items), "pair" if key.mode == "pairs" else "answer")
    task = "choose between" if key.mode == "pairs" else f"rate from 1 to {key.points}"
    facts = [
        ("Systems", listing([system.name for system in key.systems])),
        ("Page", f"{page} (send raters this file alone)"),
        ("Key", f"{key_file} (keep it from them)"),
        *(("Note", note) for note in notes),
        ("Next", "judged ratings FILE ... with the files that they save"),
    ]
    return [Headline(f"{asked} to {task}, for {listing(key.criteria)}"), Facts(facts)]


def ratings_panel(summary: RatingSummary) -> Panel:
    criteria = [_criterion(summary, name, criterion) for name, criterion in summary.criteria.items()]
    aside = "never change a verdict; 95% intervals in brackets"
    return Panel("People's ratings", [Line(_raters(summary)), *criteria], aside, look="people", scored=True)


def _criterion(summary: RatingSummary, name: str, criterion: Criterion) -> Panel:
    reading = Line(_pair_reading(criterion.pairs[0]) if len(criterion.pairs) == 1 else "", "info", "notice")
    agreed = Line(agreement(criterion.agreement), style="muted")
    return Panel(name, [reading, _systems(summary, criterion), _pairs(criterion), agreed])


def _raters(summary: RatingSummary) -> str:
    low, high = summary.scale
    kind = "Choices between two answers" if summary.mode == "pairs" else f"Ratings from {low:g} to {high:g}"
    people = [
        f"{rater.name} ({rater.ratings:,}"
        + (f" of {rater.of:,}, unfinished)" if rater.of and rater.ratings < rater.of else ")")
        for rater in summary.raters[:12]
    ]
    more = ", …" if len(summary.raters) > len(people) else ""
    return f"{kind} by {count(len(summary.raters), 'rater')}: {', '.join(people)}{more}."


def _systems(summary: RatingSummary, criterion: Criterion) -> Table:
    choices = summary.mode == "pairs"
    ranks = {rank.name: [str(rank.rank), f"{rank.strength:.2f}"] for rank in criterion.ranking}
    # A share of points depends on whom a system met, which the ranking allows for.
    means = {name: criterion.means[name] for name in ranks} if choices else criterion.means
    heads = ["Share of points" if choices else "Mean", "Items", *(["Rank", "Bradley-Terry"] if ranks else [])]
    return Table(
        ["System", *numbers(*heads)],
        [
            [name, (figures.rate if choices else figures.score)(mean), f"{mean.n:,}"]
            + (ranks.get(name, ["", ""]) if ranks else [])
            for name, mean in means.items()
        ],
    )


def _pairs(criterion: Criterion) -> Table:
    def row(pair: Pair) -> list[str]:
        cells = [pair.a, pair.b, *(f"{n:,}" for n in (pair.wins, pair.ties, pair.losses))]
        difference = [figures.signed(pair.difference)] if pair.difference else []
        return [*cells, figures.rate(pair.win_rate), *difference, _p(pair.p_adjusted)]

    heads = ["Wins", "Ties", "Losses", "Win rate"]
    heads += ["Difference"] if any(pair.difference for pair in criterion.pairs) else []
    heads.append("Sign test p, Holm" if len(criterion.pairs) > 1 else "Sign test p")
    rows = list(map(row, criterion.pairs))
    return Table(["System", "Against", *numbers(*heads)], rows, most_rows=LISTED, rest="the output of --json")


def _pair_reading(pair: Pair) -> str:
    ahead, behind = (pair.a, pair.b) if pair.wins >= pair.losses else (pair.b, pair.a)
    tally = f"{max(pair.wins, pair.losses)} to {min(pair.wins, pair.losses)} with {count(pair.ties, 'tie')}"
    if pair.p_adjusted < 0.05:
        return f"People prefer {ahead} to {behind}: {tally} (p {_p(pair.p_adjusted)})."
    return f"No preference is shown between {ahead} and {behind}: {tally} (p {_p(pair.p_adjusted)})."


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
