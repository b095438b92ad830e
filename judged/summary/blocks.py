"""A run's view. A panel that `run_panels` lists shows on the terminal, in Markdown and on the page."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from judged.records.scores import STATES, JudgeIdentity, Score
from judged.records.verdicts import CaseResult
from judged.render.blocks import (
    Block,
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
from judged.summary import distribution, figures
from judged.summary.cascade import audit_warnings, routing_facts
from judged.summary.case_scores import CaseScore
from judged.summary.computed import ANSWER_RATE
from judged.summary.risky import Risky
from judged.summary.run import MetricSummary, Summary
from judged.summary.tones import TONES, gates_tone
from judged.summary.trials_view import trials_panel
from judged.text.wording import count, cut

LISTED = 20
"""The most failures, flaky cases and notes that are spelled out."""

Accuracies = Mapping[tuple[str, str], Words]
"""By judge and metric: what people's labels of this very run showed."""


def run_blocks(summary: Summary, accuracies: Accuracies) -> list[Block]:
    info = summary.run.info
    return [
        *warnings(summary),
        Headline(f"{summary.name}: {summary.headline}", gates_tone(summary)),
        Line((f"{count(len(info.case_ids))}, target ", Span(info.target, "name")), style="muted"),
        *run_panels(summary, accuracies),
    ]


def run_panels(summary: Summary, accuracies: Accuracies) -> list[Panel]:
    return [
        _gates(summary),
        _trials(summary),
        _scores(summary),
        _trust(summary, accuracies),
        _variance(summary),
        _riskiest(summary),
        _withheld(summary),
        _notes(summary),
    ]


def run_in_short(summary: Summary) -> list[Block]:
    """For a screen that it shares with other runs."""
    missed = [line for line in conditions(summary) if line.tone == "warn"]
    return [
        Line(f"{summary.run.info.title}: {summary.headline}", gates_tone(summary)),
        *warnings(summary),
        *missed,
    ]


def warnings(summary: Summary) -> Iterator[Line]:
    if summary.judging_incomplete:
        errors = _errors(score for metric in summary.metrics for score in metric.scores.values())
        cause = "".join(f" ({cut(reason, 160)})" for reason, _ in errors.most_common(1))
        rest = ": the verdicts stand, and the same command with --resume scores what is missing."
        yield Line((Span("judging incomplete", "strong"), cause + rest), "warn", "notice")
    yield from audit_warnings(summary.run)


def next_step(summary: Summary) -> str:
    if summary.pending:
        return "Run the same command with --resume to finish."
    if summary.failed:
        return "Open the report: each failed case has its replies and expected values."
    if not all(each.held for each in summary.conditions):
        return "Open the report, and read the answers with the lowest scores."
    if summary.riskiest:
        return "Open the report, and read the riskiest claims beside their evidence."
    info = summary.run.info
    if not info.gated:
        return "Give the cases an `expect`, so that a wrong answer can fail."
    return f"After a change, run it with --baseline {shlex.quote(info.label or info.id)}"


def report_paths(*folders: Path) -> Facts:
    return Facts([("Report", str(folder / "report.html")) for folder in folders])


def closing(folder: Path, step: str) -> Detail:
    rows = [*report_paths(folder).rows, *([("Next", step)] if step else [])]
    rest = ("More", "--verbose prints what this screen leaves out; so does report.md.")
    return Detail([Facts(rows)], [Facts([*rows, rest])])


def case_name(id: str, **filters: object) -> Span:
    return Span(id, "name", limit=100, link={"case": id, **filters})


def failures(result: CaseResult) -> list[Words]:
    """Guards first, since a short view keeps only the first."""
    return [
        (
            Span(each.gate, "name"),
            f" (turn {each.at_fault}): " if each.turn else ": ",
            Span(each.message, limit=500),
        )
        for each in sorted(result.failures, key=lambda each: not each.final)
    ]


def gravity(result: CaseResult) -> tuple[bool, bool]:
    """A key that sorts leaks and forbidden calls first, and then regression cases."""
    return not any(each.final for each in result.failures), not result.case.regression


def unfinished(summary: Summary) -> Line:
    return Line("Run the same command with --resume to finish." if summary.pending else "", style="muted")


def _gates(summary: Summary) -> Panel:
    results = summary.run.results
    kinds = [[each for each in results if each.verdict == verdict] for verdict in ("FAIL", "FLAKY")]
    kinds[0].sort(key=gravity)
    entries = [_broken(result) for kind in kinds for result in kind[:LISTED]]
    blocks: list[Block] = [
        Listing(["Verdict", "Case", "What failed"], entries, total=summary.failed + summary.flaky),
        Detail([Line(more(summary.failed + summary.flaky - len(entries)), style="muted")]),
        Line(_guards(kinds[0]), "bad"),
    ]
    if summary.pass_rate:
        tally = Span(f"{summary.passed:,} PASS, {summary.flaky:,} FLAKY, {summary.failed:,} FAIL", "strong")
        blocks.append(Line((tally, f"; pass rate {figures.rate(summary.pass_rate)}"), gates_tone(summary)))
    unsteady = [
        f"{result.case.id} {sum(trial.passed for trial in trials)}/{len(trials)}"
        for result in (results if summary.run.info.trials > 1 else ())
        if result.verdict == "PASS" and not all(trial.passed for trial in result.trials)
        if (trials := result.trials)
    ]
    if unsteady:
        blocks.append(Line(Span(f"not every trial passed: {', '.join(unsteady)}", limit=500), "warn"))
    return Panel("Gates", [*blocks, Detail([unfinished(summary)])], "decide the verdict", "gates")


def _guards(failed: list[CaseResult]) -> str:
    """Said apart from the list, which may have no room for them all."""
    broken = [gates for each in failed if (gates := {one.gate: None for one in each.failures if one.final})]
    tally = Counter(gate for gates in broken for gate in gates).most_common()
    said = ", ".join(f"{gate} × {cases:,}" for gate, cases in tally)
    return f"{count(len(broken))} failed a guard: {said}" if len(broken) > 1 else ""


def _broken(result: CaseResult) -> Entry:
    trials = result.trials
    labels = remarks(
        "regression" if result.case.regression else "",
        "passed only on the retry" if result.verdict == "FLAKY" and result.retried else "",
        f"{sum(trial.passed for trial in trials)} of {len(trials)} trials passed" if len(trials) > 1 else "",
    )
    verdict = Span(result.verdict, "badge", TONES[result.verdict])
    return Entry([verdict, (case_name(result.case.id), labels)], failures(result))


def _trials(summary: Summary) -> Panel:
    panel = trials_panel(summary)
    brief = [
        Line(f"pass@{most.k} {figures.rate(most.pass_at_k)}, pass^{most.k} {figures.rate(most.pass_hat_k)}")
        for most in summary.reliability[-1:]
    ]
    return replace(panel, blocks=[Detail(panel.blocks, brief)])


def _scores(summary: Summary) -> Panel:
    rows = [_score_row(label, metric) for label, metric in summary.labelled]
    counted = numbers(*(name.capitalize() for name in (*STATES, "answered")), whole=True)
    heads: list[str | Column] = ["Metric", Column("Mean", whole=True), *counted]
    lines = [(label, line) for label, metric in summary.labelled for line in unscored(metric)]
    full = [Line(f"{label}: {line.words}", line.tone, line.style) for label, line in lines]
    blocks: list[Block] = [
        Detail([Table(heads, rows), *full], _narrow_scores(summary, heads, rows)),
        *conditions(summary),
    ]
    return Panel("Scores", blocks, "never change a verdict; 95% intervals in brackets", "scores", scored=True)


def _score_row(label: str, metric: MetricSummary) -> list[str]:
    answered = figures.percent(metric.answer_rate.value) if metric.answer_rate else ""
    return [label, figures.score(metric.mean), *(f"{cases:,}" for cases in metric.counts.values()), answered]


def _narrow_scores(summary: Summary, heads: Sequence[str | Column], rows: list[list[str]]) -> list[Block]:
    """For 80 columns: the answer rate is said once, and so is a cause that several metrics share."""
    shared: dict[Line, list[str]] = {}
    for label, metric in summary.labelled:
        for line in unscored(metric) if metric.judge else ():
            shared.setdefault(line, []).append(label)
    lines = [
        Line(Span(f"{', '.join(labels)}: {line.words}", limit=220), line.tone)
        for line, labels in sorted(shared.items(), key=lambda each: each[0].tone != "warn")[:2]
    ]
    answered = summary.answered
    if answered and answered.mean and all(metric.metric != ANSWER_RATE for metric in summary.computed):
        rows = [*rows, _score_row(ANSWER_RATE, answered)]
    return [Table(heads[:-1], [row[:-1] for row in rows]), *lines]


def unscored(metric: MetricSummary) -> Iterator[Line]:
    """Why answers have no score, and what that could do to the mean."""
    for state, _, reason, cases in [each for each in metric.causes if each[1] != "failed_gates"][:3]:
        said = f"{cases:,} {state}: {cut(reason, 400)}"
        yield Line(said, "warn") if state == "error" else Line(said, style="muted")
    partial = _errors(score for score in metric.scores.values() if score.state != "error")
    for reason, repeats in partial.most_common(2):
        said = f"{count(repeats, 'judgement')} failed in cases that have another repeat or trial"
        yield Line(f"{said}: {cut(reason, 400)}", "warn")
    if metric.with_errors:
        low, high = metric.with_errors
        yield Line(f"the errors could move the mean to between {low:.2f} and {high:.2f}")


def _errors(scores: Iterable[CaseScore]) -> Counter[str]:
    """How many judgements failed for each reason, in whichever repeat or trial."""
    errors: Counter[str] = Counter()
    for score in scores:
        repeats: Sequence[Score | CaseScore] = [each for trial in score.trials for each in trial]
        errors.update(each.reason for each in repeats or [score] if each.state == "error")
    return errors


def conditions(summary: Summary) -> list[Line]:
    return [
        Line(figures.condition(each), "info" if each.held else "warn", "notice")
        for each in summary.conditions
    ]


def _trust(summary: Summary, accuracies: Accuracies) -> Panel:
    blocks: list[Block] = [
        Panel(
            f"{judge.name}: deterministic" if judge.deterministic else judge.name,
            [Facts(list(_judge(summary, judge, accuracies)))],
        )
        for judge in summary.run.info.judges
    ]
    blocks.append(
        Facts([("Agreement within the panel", figures.agreement(each)) for each in summary.agreements])
    )
    judges = summary.run.info.judges
    brief = [row for judge in judges for row in routing_facts(summary.run, judge.name, brief=True)]
    return Panel("How far to trust the judge", [Detail(blocks, [Facts(brief)])], id="trust", scored=True)


def _judge(summary: Summary, judge: JudgeIdentity, accuracies: Accuracies) -> Iterator[tuple[str, Words]]:
    noises = {each.metric: each.noise for each in summary.metrics if each.judge == judge and each.noise}
    if judge.deterministic:
        yield "Noise between repeats", "none: the same answer always gets the same score"
    for metric, noise in () if judge.deterministic else noises.items():
        said: tuple[str | Span, ...] = (Span(metric, "strong"), f": {figures.noise(noise)}")
        if noise.unstable:
            cases = Span(count(len(noise.unstable), "unstable case"), link={"unstable": "on"})
            said += ("; ", cases, Span(f": {', '.join(each.case for each in noise.unstable[:5])}", limit=300))
        yield "Noise between repeats", said
    for metric in noises:
        stated = Span(metric, "strong"), f": {judge.accuracy.get(metric, figures.NOT_MEASURED)}"
        yield "Measured accuracy", accuracies.get((judge.name, metric), stated)
    yield from routing_facts(summary.run, judge.name)
    if used := summary.judge_usage.get(judge.name):
        yield "Used", figures.usage(used)


def varied(summary: Summary) -> list[MetricSummary]:
    """The metrics with a variance to split. Where the cases have all of it, there is nothing to say."""
    return [
        metric
        for metric in summary.metrics
        if metric.noise and metric.noise.split.case is not None
        if any(share for part, share in distribution.shares(metric.noise.split).items() if part != "case")
    ]


def _variance(summary: Summary) -> Panel:
    shown = {id(metric) for metric in varied(summary)}
    rows = [
        (label, figures.split(metric.noise.split, metric.judge.deterministic))
        for label, metric in summary.labelled
        if metric.judge and metric.noise and id(metric) in shown
    ]
    hint = "a part that was not measured lies within the one before; --trials measures the target's"
    aside = hint if summary.run.info.trials == 1 else ""
    return Panel("Where the variance comes from", [Detail([Facts(rows)])], aside, "variance", scored=True)


def _risky(found: Risky) -> Entry:
    claim = found.claim
    turn = {"turn": claim.turn} if claim.turn else {}
    name = case_name(found.case, claim=claim.start, trial=found.trial, **turn)
    figured = [
        f"risk {found.risk:.2f}" if found.stated else "",
        f"{found.failed} of {found.judgements} judgements" if found.judgements > 1 else "",
    ]
    verdict = Span(claim.verdict, "badge", TONES[claim.verdict])
    nearest = [("evidence: ", Span(text, "said", limit=240))] if (text := found.evidence) else []
    return Entry(
        [
            (name, remarks(f"turn {claim.turn}" if claim.turn else "")),
            ", ".join(filter(None, figured)),
            Span(claim.text, "said", limit=240),
        ],
        [(verdict, ": " if claim.reason else "", Span(claim.reason, "said", limit=240)), *nearest],
    )


def _riskiest(summary: Summary) -> Panel:
    entries = list(map(_risky, summary.riskiest))
    claims = Listing(["Case", "Risk", "Claim", "Judged as"], entries, minor=True)
    return Panel("Riskiest claims", [claims], id="riskiest", scored=True)


def _withheld(summary: Summary) -> Panel:
    cases: dict[str, dict[str, None]] = {}
    for record in summary.run.scores:
        for sentence in record.judgement.withheld:
            cases.setdefault(sentence, {})[record.case] = None
    rows: list[list[Words]] = [
        [(case_name(first), f" and {len(others):,} more" if others else ""), Span(sentence, "said")]
        for sentence, (first, *others) in cases.items()
    ]
    advice = "These read as instructions to a model. List an honest one under the suite's allow_passages."
    blocks: list[Block] = [Table(["Case", "Sentence"], rows, most_rows=LISTED), Line(advice, style="muted")]
    brief = Line(f"{count(len(rows), 'sentence')} that read as instructions to a model", "warn")
    return Panel("Withheld from the judge", [Detail(blocks, [brief])] if rows else [], id="withheld")


def _notes(summary: Summary) -> Panel:
    used = f"The target used {figures.usage(summary.target_usage)}" if summary.target_usage else ""
    notes = [Line(Span(note, limit=400)) for note in summary.notes[:LISTED]]
    brief = [Line(Span(note, limit=230)) for note in summary.notes[:2]]
    rest = Line(more(len(summary.notes) - len(brief)), style="muted")
    return Panel("Notes", [Detail([Line(used), *notes], [*brief, rest])], id="notes")
