"""Probing a stored run: every fault through the gates, and a sample of them past the judge."""

from collections import Counter
from collections.abc import Iterator, Sequence

from judged.authoring.expects import with_gate
from judged.authoring.probing.answer import Answer
from judged.authoring.probing.faults import Planter
from judged.authoring.probing.gating import CONTRACT, CaseGates, Rules, rules_of
from judged.authoring.probing.judging import Planted, probe_judge
from judged.authoring.probing.options import ProbeOptions
from judged.authoring.probing.records import KINDS, Expect, Finding, Kind, Probe, ProbedCase, ProbedJudge
from judged.authoring.probing.replies import faulty_reply
from judged.authoring.probing.suggestions import suggestion
from judged.gates.registry import GATES
from judged.pipeline.options import JudgeOptions, ScoreOptions
from judged.pipeline.panel import open_panel
from judged.pipeline.workers import Progress, silent
from judged.records.errors import InputError
from judged.records.replies import Reply
from judged.records.runs import Run
from judged.store.collector import collector_paused
from judged.text.wording import count, cut, listing


async def probe_run(run: Run, options: ProbeOptions) -> Probe:
    own = {name: getattr(options, name) for name in JudgeOptions.model_fields}
    # The run's own judge may need a key, so it is asked only when it is named.
    own["judge"] = options.judge or ["local" if run.info.judges else "none"]
    async with open_panel(ScoreOptions(**own)) as panel:
        rules = rules_of(run, options.suite)
        cases, planted = probe_gates(run, rules, options.seed, options.progress)
        sample = sorted((each for each in planted if each[1]), key=lambda each: each[0].draw)[
            : options.sample
        ]
        judges = [await probe_judge(judge, run, sample, options.progress) for judge in panel.judges]
    notes = (*_gate_notes(run, cases), *(() if options.judge else _judge_notes(run, judges)))
    return Probe(run=run.info.id, seed=options.seed, cases=cases, judges=tuple(judges), notes=notes)


@collector_paused()
def probe_gates(
    run: Run, rules: Rules, seed: int = 0, progress: Progress = silent
) -> tuple[tuple[ProbedCase, ...], list[Planted]]:
    answers = [Answer(each, reply, seed) for each in run.results if each.passed and (reply := each.reply)]
    if not answers:
        raise InputError(f"no case of run {run.info.id} passed, so there is no answer to plant a fault in")
    planter = Planter(answers)
    cases, planted = [], []
    for done, answer in enumerate(answers, 1):
        case, replies = _probe_case(answer, planter, CaseGates(answer, rules))
        cases.append(case)
        planted.append((answer, replies))
        progress("gates", done, len(answers))
    return tuple(cases), planted


def _probe_case(answer: Answer, planter: Planter, gates: CaseGates) -> tuple[ProbedCase, dict[Kind, Reply]]:
    """A kind is missed if it gets through at any of its places."""
    findings: dict[Kind, Finding] = {}
    replies: dict[Kind, Reply] = {}
    expect: Expect = {}
    for kind in KINDS:
        own: Expect = {}
        any_narrow = False
        for fault in planter.faults(answer, kind):
            reply = faulty_reply(answer, kind, fault)
            faulty = gates.conversation(reply)
            if gate := gates.stopped_by(faulty, kind):
                if kind not in findings:
                    findings[kind], replies[kind] = Finding(kind, "caught", fault.was, fault.now, gate), reply
            elif gates.unapplied:
                findings[kind] = Finding(kind, "unknown", fault.was, fault.now, None, fault.text)
                replies[kind] = reply
            else:
                found, narrow = suggestion(answer, kind, fault, faulty, gates) or ({}, False)
                any_narrow |= narrow
                if found:
                    own |= with_gate(answer.case.expect | own, found) or {}
                if found and not narrow:
                    expect |= with_gate(answer.case.expect | expect, found) or {}
                findings[kind] = Finding(
                    kind, "missed", fault.was, fault.now, None, fault.text, own or None, any_narrow
                )
                replies[kind] = reply
    case = ProbedCase(answer.case.id, tuple(findings.values()), expect, gates.unapplied, bool(gates.clocks))
    return case, replies


def _gate_notes(run: Run, cases: Sequence[ProbedCase]) -> Iterator[str]:
    suite = f"--suite {run.info.suite_path or 'SUITE'}"
    for name, times in Counter(name for case in cases for name in case.unapplied).items():
        if name == CONTRACT:
            why = "the suite's contract has moved or changed since the run: name it as it was with --suite"
        elif name in GATES:
            why = "it no longer passes the untouched answer"
        else:
            why = f"it is your own, and a file that a run names is not run unasked: add {suite}"
        yield (
            f"{name} was not applied in {count(times)}, so a fault that the other gates pass is "
            f"unknown there, not missed. {why[0].upper()}{why[1:]}."
        )
    if dated := [case.id for case in cases if case.dated and case.expect]:
        yield f"Check that a gate for {cut(listing(dated), 200)} holds on every day of the week."
    if left := len(run.info.case_ids) - len(cases):
        yield f"Not probed: {count(left)} that did not pass."


def _judge_notes(run: Run, judges: Sequence[ProbedJudge]) -> Iterator[str]:
    if not judges:
        yield "The run has no judge, so only the gates were probed: add --judge local for the judge's side."
    elif others := [each.name for each in run.info.judges if each.name != "local"]:
        yield f"This is the local judge, not the run's {cut(listing(others), 200)}: name it with --judge."
