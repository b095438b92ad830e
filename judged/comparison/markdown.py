"""A comparison as a pull request comment."""

from collections.abc import Iterator, Sequence

from judged.comparison import figures
from judged.comparison.records import Candidate, CasePair, Comparison
from judged.render.markdown import ICONS, bullets, command, document, more, name, table, text
from judged.summary.markdown import failures, people_blocks
from judged.summary.tones import TONES

LISTED = 15
"""The most verdict changes of one candidate that are spelled out."""
DROPS = 3


def comparison_markdown(comparison: Comparison, people: Sequence[str]) -> str:
    candidates = comparison.candidates
    blocks = [f"## {text(sentence, 600)}" for sentence in figures.against_baseline(comparison)]
    blocks += [f"## {ICONS[TONES[each.advice]]} {text(each.reason, 600)}" for each in candidates]
    if comparison.exit_code == 3:
        blocks.append("❌ `--require-no-worse` was not shown to hold.")
    for candidate in candidates:
        sides = f"A is {name(comparison.baseline.name)}, B is {name(candidate.side.name)}"
        blocks += [
            f"{'---' * (len(candidates) > 1)}\n{sides}; {len(candidate.pairs):,} paired.".lstrip(),
            bullets(f"⚠️ {text(note, 1000)}" for note in candidate.notes),
            *_gates(candidate),
            *_scores(comparison, candidate),
            *_drops(candidate),
        ]
    if comparison.ranking:
        ranks = ([str(rank.rank), name(rank.name), f"{rank.strength:.2f}"] for rank in comparison.ranking)
        blocks += ["### Pairwise ranking", table(["Rank", "Run", "Strength"], ranks)]
    blocks += people_blocks(people)
    return document([*blocks, command(comparison.command) if comparison.command else ""])


def _gates(candidate: Candidate) -> Iterator[str]:
    gates = candidate.gates
    if gates.outcome == "none_defined":
        yield "### Gates: no gates defined"
    else:
        yield f"### Gates {gates.outcome}"
        yield text(f"{figures.changes(gates)}; {figures.first_attempts(gates.first_attempt)}.")
    changed = [pair for pairs in gates.changed.values() for pair in pairs]
    yield table(["Change", "Case", "A → B", "Gate"], map(_change, changed[:LISTED]))
    yield more(len(changed) - LISTED)


def _change(pair: CasePair) -> list[str]:
    labels = [(pair.change or "").replace("_", " "), pair.stability, "regression" * pair.b.case.regression]
    return [
        ", ".join(filter(None, labels)),
        name(pair.id),
        f"{pair.a.verdict} → {pair.b.verdict}",
        failures(pair.a if pair.change == "fixed" else pair.b),
    ]


def _scores(comparison: Comparison, candidate: Candidate) -> Iterator[str]:
    metrics = candidate.differences
    if metrics:
        yield f"### Scores\nThey never change a verdict; {figures.intervals(comparison)}."
    yield table(
        ["Metric", "A", "B", "B − A", "n", "Judge noise", "Outcome"],
        (
            [
                name(metric.name),
                *("" if mean is None else f"{mean:.2f}" for mean in (metric.a, metric.b)),
                figures.difference(metric),
                f"{metric.n:,}",
                metric.noise,
                f"{ICONS[TONES[metric.outcome]]} {metric.outcome.replace('_', ' ')}",
            ]
            for metric in metrics
        ),
    )
    lines = [f"{', '.join(names)}: {sentence}" for sentence, names in figures.explanations(metrics).items()]
    lines += map(figures.spent, candidate.resources)
    if won := candidate.pairwise:
        lines.append(f"{figures.win_rate(won)}; the order decided {won.order_decided} of {won.n}")
    for label, ids in figures.unpaired(candidate).items():
        lines.append(f"{label}, so not paired ({len(ids):,}): {', '.join(ids[:LISTED])}")
    yield bullets(text(line, 500) for line in lines)


def _drops(candidate: Candidate) -> Iterator[str]:
    drops = [pair for pair in candidate.pairs if pair.drop > 0 and not pair.change][:DROPS]
    if drops:
        yield "### Largest drops"
    yield table(
        ["Case", "Question", "A", "B"],
        (
            [
                name(pair.id),
                *(text(said, 200) for said in (pair.a.case.question, pair.a.answer, pair.b.answer)),
            ]
            for pair in drops
        ),
    )
