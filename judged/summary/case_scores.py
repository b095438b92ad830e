"""One score for each case, from all its trials and repeats."""

from collections import defaultdict
from dataclasses import dataclass

from judged.records.runs import Run
from judged.records.scores import Cause, Claim, Score, Scored, State, Unscored


@dataclass(frozen=True, slots=True)
class CaseScore:
    state: State
    value: float | None = None
    """The mean over trials of the mean over repeats."""
    risk: float | None = None
    claims: tuple[Claim, ...] = ()
    """Those of the answer that is shown, as first scored."""
    reason: str = ""
    trials: tuple[tuple[Score, ...], ...] = ()
    """Every repeat of every trial."""
    cause: Cause = "other"
    """Why it has no value."""
    turns: tuple[float | None, ...] = ()
    """Where several turns were judged, the value of each in the conversation that is shown."""


def case_scores(run: Run, judge: str, metric: str) -> dict[str, CaseScore]:
    """A score for every case that has a verdict, by case id and in the suite's order."""
    found: dict[str, dict[tuple[int, int], Score]] = defaultdict(dict)
    for record in run.scores:
        if record.judge == judge and metric in record.judgement.scores:
            found[record.case][record.trial, record.repeat] = record.judgement.scores[metric]
    pending = CaseScore("error", reason="not judged yet")
    failed = CaseScore("skipped", reason="failed its gates", cause="failed_gates")
    return {
        result.case.id: combine(found[result.case.id], result.attempt.trial)
        if result.case.id in found
        else (pending if result.passed else failed)
        for result in run.results
    }


def combine(scores: dict[tuple[int, int], Score], shown_trial: int = 0) -> CaseScore:
    if len(scores) == 1 and isinstance(lone := scores.get((0, 0)), Scored):  # by far the commonest
        return CaseScore(
            "scored", lone.value, lone.risk, lone.claims, lone.reason, ((lone,),), turns=lone.turns
        )
    by_trial: dict[int, list[Score]] = defaultdict(list)
    for (trial, _), score in sorted(scores.items()):
        by_trial[trial].append(score)
    trials = tuple(map(tuple, by_trial.values()))
    scored = [kept for trial in trials if (kept := [s for s in trial if isinstance(s, Scored)])]
    if not scored:
        unscored = [score for trial in trials for score in trial if isinstance(score, Unscored)]
        first = next((score for score in unscored if score.state == "abstained"), unscored[0])
        return CaseScore(first.state, reason=first.reason, trials=trials, cause=first.cause)
    risks = [score.risk for trial in scored for score in trial if score.risk is not None]
    shown = next((score for score in by_trial.get(shown_trial, ()) if isinstance(score, Scored)), None)
    return CaseScore(
        "scored",
        value=sum(sum(score.value for score in trial) / len(trial) for trial in scored) / len(scored),
        risk=sum(risks) / len(risks) if risks else None,
        claims=shown.claims if shown else (),
        reason=shown.reason if shown else "",
        trials=trials,
        turns=shown.turns if shown else (),
    )
