"""A comparison's view. A panel that `candidate_panels` lists shows in every format."""

from collections.abc import Sequence
from math import ceil

from judged.comparison import figures
from judged.comparison.answers import from_the_difference, reply_text, telling_turn
from judged.comparison.claim_blocks import claims_panel
from judged.comparison.doubts import named
from judged.comparison.records import Candidate, CasePair, Comparison, MetricComparison
from judged.records.verdicts import CaseResult
from judged.render.blocks import (
    Block,
    Chart,
    Column,
    Detail,
    Entry,
    Facts,
    Headline,
    Line,
    Listing,
    Panel,
    Span,
    Table,
    Words,
    more,
    numbers,
    remarks,
)
from judged.summary.blocks import case_name, failures, gravity
from judged.summary.figures import usage
from judged.summary.tones import TONES
from judged.text.wording import count

LISTED = 10
"""The most changes of each kind, unpaired cases and tags that are spelled out."""
DROPS = 3
INSTANT = 0.01
"""Seconds. A change in a latency below this is the timer's noise."""
TAGS = 200
"""The most tags on a page."""


def comparison_blocks(comparison: Comparison, runs: Sequence[Block] = ()) -> list[Block]:
    """`runs` stand under the advice. One screen has the panels of the candidate that fared worst."""
    candidates = comparison.candidates
    blocks: list[Block] = [Headline(each.reason, TONES[each.advice]) for each in candidates]
    others = [_broken(each) for each in candidates if each is not comparison.deciding]
    blocks += [condition(comparison), Detail([], others), *runs]
    for place, each in enumerate(candidates):
        a, b = (Span(side.name, "name") for side in (comparison.baseline, each.side))
        paired = f"; {len(each.pairs):,} paired{ungated(each)}"
        own: list[Block] = [
            Line(("A is ", a, ", B is ", b, paired), style="muted"),
            Detail(
                [Line(note, "warn") for note in each.notes], [Line(note, "warn") for note in each.notes[:2]]
            ),
            *candidate_panels(comparison, place),
        ]
        whole = [Panel(f"{b.text} against {a.text}", own)] if len(candidates) > 1 else own
        blocks.append(Detail(whole, own if each is comparison.deciding else []))
    return [*blocks, ranking(comparison)]


def _broken(candidate: Candidate) -> Line:
    pairs = sorted((*candidate.gates.broke, *candidate.gates.broke_guard), key=lambda pair: gravity(pair.b))
    return Line(Span(f"{candidate.side.name} broke {named(pairs)}", limit=160) if pairs else "", "bad")


def ungated(candidate: Candidate) -> str:
    return "; no gates defined" if candidate.gates.outcome == "none_defined" else ""


def next_step(comparison: Comparison) -> str:
    candidate = comparison.deciding
    if any(side.without_verdict for side in comparison.sides):
        return "Finish the runs with --resume, and compare again."
    if candidate.gates.outcome == "regressed":
        return "Mend what broke. The report has both answers side by side."
    if candidate.not_compared:
        return "Score both runs alike, with the commands above."
    if candidate.unchanged:
        return "If you expected a change, check that B ran the new version."
    if candidate.claims and candidate.claims.new:
        return "Read the new claims beside their evidence in the report."
    needed = [metric.cases_needed for metric in candidate.differences if metric.outcome == "inconclusive"]
    if candidate.advice == "not_shown" and not candidate.doubts and needed and all(needed):
        return (
            f"Read the changed answers in the report, or grow to about {max(filter(None, needed)):,} cases."
        )
    return "Read the changed answers side by side in the report."


def candidate_panels(comparison: Comparison, place: int) -> list[Panel]:
    candidate = comparison.candidates[place]
    return [
        _gates(candidate, place),
        claims_panel(candidate, place),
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
    order = Line(", ".join(f"{each.rank}. {each.name}" for each in comparison.ranking))
    return Panel(
        "Pairwise ranking",
        [Detail([table], [order])],
        "Bradley-Terry strengths, which sum to 1",
        "ranking",
        scored=True,
    )


def _gates(candidate: Candidate, place: int) -> Panel:
    gates = candidate.gates
    kinds = gates.listed
    entries = [
        _change(kind, pair, place)
        for kind, pairs in kinds.items()
        for pair in sorted(pairs, key=lambda pair: gravity(pair.b))[:LISTED]
    ]
    unpaired = [*map(_failing_unpaired, sorted(gates.failing_unpaired, key=gravity)[:LISTED])]
    # What fails only in B comes before what was fixed or failed anyway.
    worse = min(len(gates.broke), LISTED) + min(len(gates.broke_guard), LISTED)
    entries[worse:worse] = unpaired
    rest = [
        Span(f"The report lists all {len(pairs):,} marked {figures.spaced(kind)}.", link=_cases(kind, place))
        for kind, pairs in kinds.items()
        if len(pairs) > LISTED
    ]
    rest.append(Span(more(len(gates.failing_unpaired) - len(unpaired), "B's own report")))
    total = sum(map(len, kinds.values())) + len(gates.failing_unpaired)
    ids = {"Added": candidate.added, "Removed": candidate.removed, "Edited": candidate.edited}
    counted = ", ".join(f"{len(each):,} {kind.lower()}" for kind, each in ids.items() if each)
    blocks: list[Block] = [
        *_tally(candidate, place),
        Listing(
            ["Change", "Case", "A → B", "Gate"], entries, "changes", total, minor=not (worse or unpaired)
        ),
        Detail([Line(each, style="muted") for each in rest if each.text]),
        Detail(
            [_unpaired(kind, each) for kind, each in ids.items() if each],
            [Line(counted and f"Not paired: {counted}")],
        ),
    ]
    return Panel("Gates", blocks, "decide the verdict", f"gates-{place}")


def _cases(kind: str, place: int) -> dict[str, object]:
    return {"change": kind, "candidate": place}


def _tally(candidate: Candidate, place: int) -> list[Block]:
    gates = candidate.gates
    if gates.outcome == "none_defined":
        return []
    first = figures.first_attempts(gates.first_attempt)
    tally = Line(f"{gates.outcome}: {figures.changes(gates)}", TONES[gates.outcome], "strong")
    return [Chart("tallies", (gates, first, place), instead=[tally, Detail([Line(first)])])]


def _unpaired(kind: str, ids: tuple[str, ...]) -> Chart:
    title = f"{kind}, so not paired: {count(len(ids))}"
    first = Line((title, remarks(*ids[:LISTED], "…" if len(ids) > LISTED else "")))
    return Chart("folded_ids", (title, ids), instead=[first])


def _change(kind: str, pair: CasePair, place: int) -> Entry:
    labels = remarks("regression" if pair.b.case.regression else "", pair.stability)
    cells: list[Words] = [
        Span(figures.spaced(kind), "badge", TONES[kind]),
        (case_name(pair.id, candidate=place), labels),
        f"{pair.a.verdict} → {pair.b.verdict}",
    ]
    answers = _answers(pair) if kind.startswith("broke") else ()
    return Entry(cells, failures(pair.a if kind == "fixed" else pair.b), answers)


def _failing_unpaired(result: CaseResult) -> Entry:
    cells: list[Words] = [
        Span("not paired", "badge", "bad"),
        Span(result.case.id, "name", limit=100),
        "FAIL in B",
    ]
    return Entry(cells, failures(result))


def _answers(pair: CasePair) -> list[Words]:
    turn = telling_turn(pair.a, pair.b)
    where = f" (turn {turn})" if len(pair.a.case.turns) > 1 else ""
    texts = [reply_text(result, turn) for result in (pair.a, pair.b)]
    a, b = ("(no reply)" if text is None else text.strip() or "(an empty answer)" for text in texts)
    return [
        (f"{letter}{where}: ", Span(text, "said", limit=140))
        for letter, text in zip("AB", from_the_difference(a, b), strict=True)
    ]


def _scores(comparison: Comparison, place: int) -> Panel:
    candidate, margin = comparison.candidates[place], comparison.margin
    metrics, id = candidate.differences, f"scores-{place}"
    if candidate.unchanged:
        means = ", ".join(f"{each.name} {each.a:.2f}" for each in metrics if each.a is not None)
        return Panel("Scores", [Line(means)], "of the answers that both gave", id, scored=True)
    widest = max(1.5 * margin, 0.01, *(abs(end) for metric in metrics for end in (metric.low, metric.high)))
    reach = ceil(round(widest * 20, 6)) / 20
    plot = Column(Chart("difference_axis", (reach,)))
    means_column, gap = numbers("A → B", "B − A", whole=True)
    rows = [_difference(metric, margin, reach) for metric in metrics]
    sentences = [(", ".join(names), said) for said, names in figures.explanations(metrics).items()]
    full: list[Block] = [
        Table(["Metric", means_column, plot, gap, "Outcome"], rows, "differences"),
        Chart("margin_legend", (margin,)),
        Facts(sentences, "explanations"),
    ]
    narrow = [
        [metric.name, str(metric.n), row[1], row[3], row[4]]
        for metric, row in zip(metrics, rows, strict=True)
    ]
    brief = Table(
        ["Metric", *numbers("n", whole=True), means_column, gap, Column("Outcome", whole=True)], narrow
    )
    aside = f"never change a verdict; {figures.intervals(comparison)}"
    return Panel("Scores", [Detail(full, [brief])] if metrics else [], aside, id, scored=True)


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
    """Those that the lists of changed verdicts and claims do not already explain."""
    explained = {each.case for each in candidate.claims.new} if candidate.claims else set()
    drops = [
        pair
        for pair in candidate.pairs
        if pair.drop > 0 and not (pair.change or pair.same or pair.id in explained)
    ]
    entries = [
        Entry([case_name(pair.id), Span(pair.a.case.question, "said", limit=200)], _answers(pair))
        for pair in drops[:DROPS]
    ]
    listing = Listing(["Case", "Question", "Answers"], entries, minor=True)
    brief = [] if explained or candidate.gates.outcome == "regressed" else [listing]
    return Panel("Largest drops", [Detail([listing], brief)], id="drops")


def _pairwise(candidate: Candidate) -> Panel:
    blocks: list[Block] = []
    if won := candidate.pairwise:
        ties = f"The order decided {won.order_decided:,} of {won.n:,}, which count as ties."
        errors = f" {count(won.errors, 'pair')} got no usable reply." if won.errors else ""
        rest = Line(f"{ties}{errors} {usage(won.usage)}.", style="muted")
        blocks = [Line(f"{figures.win_rate(won)}."), Detail([Chart("win_rate", (won,)), rest])]
    return Panel("Pairwise judge", blocks, "has no part in the advice", scored=True)


def _spent(candidate: Candidate) -> Panel:
    rows = [
        [
            each.label,
            *(figures.amount(each, value) for value in (each.a, each.b)),
            "–" if each.ratio is None else f"{each.ratio - 1:+.0%}",
        ]
        for each in candidate.resources
        if each.unit != "s" or max(each.a, each.b) >= INSTANT
    ]
    return Panel("What the target spent", [Detail([Table(["", *numbers("A", "B", "Change")], rows)])])


def _tags(candidate: Candidate, place: int) -> Panel:
    names = [metric.name for metric in candidate.differences]
    worst = sorted(candidate.tags, key=lambda tag: (tag.passed_b - tag.passed_a, sum(tag.deltas.values())))
    rows: list[list[Words]] = [
        [
            Span(tag.tag, "name", limit=40, link={"tag": tag.tag, "candidate": place}),
            f"{tag.n:,}",
            f"{tag.passed_a:,} → {tag.passed_b:,}",
            *(
                "–" if delta is None else f"{delta:+.2f}" if round(delta, 2) else "0"
                for delta in map(tag.deltas.get, names)
            ),
        ]
        for tag in worst[:TAGS]
    ]
    table = Table(["Tag", *numbers("Cases", "Passed", *names)], rows, "tags", LISTED, most_columns=7)
    rest = f"Of {len(worst):,} tags the page has the {TAGS} worst; comparison.json has them all."
    blocks: list[Block] = [table, Line(rest if len(worst) > TAGS else "", style="muted")]
    moved = any(tag.passed_a != tag.passed_b or any(tag.deltas.values()) for tag in worst)
    return Panel(
        "By tag",
        [Detail(blocks)] if moved and not candidate.unchanged else [],
        "plain means of B − A, to show where to look",
        look="wide",
    )
