"""A comparison's view. A panel that `candidate_panels` lists shows in every format."""

from collections.abc import Sequence
from math import ceil

from judged.comparison import figures
from judged.comparison.records import Candidate, CasePair, Comparison, MetricComparison
from judged.render.blocks import (
    Block,
    Chart,
    Column,
    Entry,
    Facts,
    Headline,
    Line,
    Listing,
    Panel,
    Span,
    Table,
    Words,
    numbers,
    remarks,
)
from judged.summary.blocks import case_name, failures
from judged.summary.figures import usage
from judged.summary.tones import TONES
from judged.text.wording import count

LISTED = 10
"""The most changes of each kind, unpaired cases and tags that are spelled out."""
DROPS = 3
TAGS = 200
"""The most tags on a page."""


def next_step(comparison: Comparison) -> str:
    return "Open the report, which has the answers side by side."


def comparison_blocks(comparison: Comparison, runs: Sequence[Block] = ()) -> list[Block]:
    candidates = comparison.candidates
    blocks: list[Block] = [Headline(each.reason, TONES[each.advice]) for each in candidates]
    blocks += [condition(comparison), *runs]
    for place, each in enumerate(candidates):
        a, b = (Span(side.name, "name") for side in (comparison.baseline, each.side))
        sides = Line(("A is ", a, ", B is ", b, f"; {len(each.pairs):,} paired"), style="muted")
        own: list[Block] = [
            sides,
            *(Line(note, "warn") for note in each.notes),
            *candidate_panels(comparison, place),
        ]
        blocks += [Panel(f"{b.text} against {a.text}", own)] if len(candidates) > 1 else own
    return [*blocks, ranking(comparison)]


def candidate_panels(comparison: Comparison, place: int) -> list[Panel]:
    candidate = comparison.candidates[place]
    return [
        _gates(candidate, place),
        _scores(comparison, place),
        _drops(candidate),
        _pairwise(candidate),
        _spent(candidate),
        _tags(candidate, place),
    ]


def condition(comparison: Comparison) -> Line:
    missed = "--require-no-worse was not shown to hold." if comparison.exit_code == 3 else ""
    return Line(missed, "warn", "notice")


def ranking(comparison: Comparison) -> Panel:
    rows: list[list[Words | Chart]] = [
        [
            (f"{each.rank}. ", Span(each.name, "said")),
            Chart("strength", (each.strength,)),
            f"{each.strength:.2f}",
        ]
        for each in comparison.ranking
    ]
    table = Table(["Run", Column(Chart("ticks", ())), *numbers("Strength")], rows, "computed")
    return Panel(
        "Pairwise ranking", [table], "Bradley-Terry strengths, which sum to 1", "ranking", scored=True
    )


def _gates(candidate: Candidate, place: int) -> Panel:
    gates = candidate.gates
    blocks: list[Block]
    if gates.outcome == "none_defined":
        why = ": neither run has a contract or an expect, so only the scores speak."
        blocks = [Line((Span("no gates defined", "strong"), why), "neutral")]
    else:
        first = figures.first_attempts(gates.first_attempt)
        tally = Line(f"{gates.outcome}: {figures.changes(gates)}", TONES[gates.outcome], "strong")
        blocks = [Chart("tallies", (gates, first, place), instead=[tally, Line(first)])]
    entries = [_change(pair, place) for pairs in gates.changed.values() for pair in pairs[:LISTED]]
    blocks.append(Listing(["Change", "Case", "A → B", "Gate"], entries, "changes"))
    for change, pairs in gates.changed.items():
        if len(pairs) > LISTED:
            rest = f"The report lists all {len(pairs):,} marked {figures.spaced(change)}."
            blocks.append(Line(Span(rest, link={"change": change, "candidate": place}), style="muted"))
    unpaired = {"Added": candidate.added, "Removed": candidate.removed, "Edited": candidate.edited}
    blocks += [_unpaired(kind, ids) for kind, ids in unpaired.items() if ids]
    return Panel("Gates", blocks, "decide the verdict", f"gates-{place}")


def _unpaired(kind: str, ids: tuple[str, ...]) -> Chart:
    title = f"{kind}, so not paired: {count(len(ids))}"
    first = Line((title, remarks(*ids[:LISTED], "…" if len(ids) > LISTED else "")))
    return Chart("folded_ids", (title, ids), instead=[first])


def _change(pair: CasePair, place: int) -> Entry:
    change = pair.change or ""
    labels = remarks("regression" if pair.b.case.regression else "", pair.stability)
    cells: list[Words] = [
        Span(figures.spaced(change), "badge", TONES[change]),
        (case_name(pair.id, candidate=place), labels),
        f"{pair.a.verdict} → {pair.b.verdict}",
    ]
    return Entry(cells, failures(pair.a if change == "fixed" else pair.b), _answers(pair))


def _answers(pair: CasePair) -> list[Words]:
    sides = ("A: ", pair.a), ("B: ", pair.b)
    return [(letter, Span(result.answer or "(no answer)", "said", limit=140)) for letter, result in sides]


def _scores(comparison: Comparison, place: int) -> Panel:
    metrics, margin = comparison.candidates[place].differences, comparison.margin
    widest = max(1.5 * margin, 0.01, *(abs(end) for metric in metrics for end in (metric.low, metric.high)))
    reach = ceil(round(widest * 20, 6)) / 20
    plot = Column(Chart("difference_axis", (reach,)))
    means, gap = numbers("A → B", "B − A", whole=True)
    rows = [_difference(metric, margin, reach) for metric in metrics]
    sentences = [(", ".join(names), said) for said, names in figures.explanations(metrics).items()]
    blocks: list[Block] = [
        Table(["Metric", means, plot, gap, "Outcome"], rows, "differences"),
        Chart("margin_legend", (margin,)),
        Facts(sentences, "explanations"),
    ]
    aside = f"never change a verdict; {figures.intervals(comparison)}"
    return Panel("Scores", blocks if metrics else [], aside, f"scores-{place}", scored=True)


def _difference(metric: MetricComparison, margin: float, reach: float) -> list[Words | Chart]:
    noise = f"noise {metric.noise}" if metric.judge and metric.noise != "deterministic" else metric.noise
    return [
        (metric.name, Span(f"{count(metric.n, 'pair')}, {noise}", "aside")),
        " → ".join("–" if mean is None else f"{mean:.2f}" for mean in (metric.a, metric.b)),
        Chart("difference", (metric, margin, reach)),
        figures.difference(metric),
        Span(figures.spaced(metric.outcome), "badge", TONES[metric.outcome]),
    ]


def _drops(candidate: Candidate) -> Panel:
    drops = [pair for pair in candidate.pairs if pair.drop > 0 and not pair.change][:DROPS]
    entries = [
        Entry([case_name(pair.id), Span(pair.a.case.question, "said", limit=200)], _answers(pair))
        for pair in drops
    ]
    return Panel("Largest drops", [Listing(["Case", "Question", "Answers"], entries)], id="drops")


def _pairwise(candidate: Candidate) -> Panel:
    blocks: list[Block] = []
    if won := candidate.pairwise:
        ties = f"The order decided {won.order_decided:,} of {won.n:,}, which count as ties."
        errors = f" {count(won.errors, 'pair')} got no usable reply." if won.errors else ""
        rest = Line(f"{ties}{errors} {usage(won.usage)}.", style="muted")
        blocks = [Line(f"{figures.win_rate(won)}."), Chart("win_rate", (won,)), rest]
    return Panel("Pairwise judge", blocks, "has no part in the advice", scored=True)


def _spent(candidate: Candidate) -> Panel:
    rows = [
        [
            each.label,
            *(figures.amount(each, value) for value in (each.a, each.b)),
            "–" if each.ratio is None else f"{each.ratio - 1:+.0%}",
        ]
        for each in candidate.resources
    ]
    return Panel("What the target spent", [Table(["", *numbers("A", "B", "Change")], rows)])


def _tags(candidate: Candidate, place: int) -> Panel:
    names = [metric.name for metric in candidate.differences]
    worst = sorted(candidate.tags, key=lambda tag: (tag.passed_b - tag.passed_a, sum(tag.deltas.values())))
    rows: list[list[Words]] = [
        [
            Span(tag.tag, "name", limit=40, link={"tag": tag.tag, "candidate": place}),
            f"{tag.n:,}",
            f"{tag.passed_a:,} → {tag.passed_b:,}",
            *(
                "–" if delta is None else f"{delta:+.2f}" if delta else "0"
                for delta in map(tag.deltas.get, names)
            ),
        ]
        for tag in worst[:TAGS]
    ]
    table = Table(["Tag", *numbers("Cases", "Passed", *names)], rows, "tags", LISTED, most_columns=7)
    rest = f"Of {len(worst):,} tags the page has the {TAGS} worst; comparison.json has them all."
    blocks: list[Block] = [table, Line(rest if len(worst) > TAGS else "", style="muted")]
    return Panel("By tag", blocks, "plain means of B − A, to show where to look", look="wide")
