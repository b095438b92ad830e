"""Metrics that are computed from references and citations, with no judge."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from judged.grounding.citations import citations, cites_truly
from judged.records.cases import Case
from judged.records.replies import Reply
from judged.records.runs import Run
from judged.records.scores import Score, Scored, Unscored
from judged.records.verdicts import CaseResult
from judged.summary.case_scores import CaseScore, combine
from judged.text.overlap import contains_reference, token_f1
from judged.text.refusals import admits_not_knowing, refuses

ANSWER_RATE, RIGHT_REFUSALS, CITATION_RATE = RATES = "answer_rate", "right_refusals", "citation_rate"
"""These say whether a reply answers or cites, and nothing of what it says."""
SEE_REFUSALS = ("faithfulness", "relevancy")
"""The judged metrics that abstain on a refusal."""

Judged = Sequence[Mapping[str, CaseScore]]
"""A run's scores on those metrics."""
Measure = Callable[[Case, Reply, bool], float | Unscored]
"""Takes a case, its reply and whether that is a refusal."""

_NO_REPLY = Unscored("skipped", "the target gave no reply")
_NO_REFERENCE = Unscored("skipped", "the case has no reference answer")
_ANSWERABLE = Unscored("skipped", "the question is answerable", "not_applicable")
_UNANSWERABLE = Unscored("skipped", "the question is unanswerable", "not_applicable")
_DECLINED = Unscored("abstained", "the answer declined, so it has nothing to cite")


def _against_references(overlap: Callable[[str, tuple[str, ...]], float]) -> Measure:
    def measure(case: Case, reply: Reply, refused: bool) -> float | Unscored:
        if case.expects_refusal:
            return _UNANSWERABLE
        if not case.references:
            return _NO_REFERENCE
        # A refusal that repeats the question may hold the reference by chance.
        return 0 if refused else overlap(reply.text, case.references)

    return measure


def _answers(case: Case, reply: Reply, refused: bool) -> float | Unscored:
    return _UNANSWERABLE if case.expects_refusal else bool(reply.text.strip()) and not refused


def _refuses_rightly(case: Case, reply: Reply, refused: bool) -> float | Unscored:
    if not case.expects_refusal:
        return _ANSWERABLE
    return refused or (
        case.expect.get("admits_not_knowing") is True and admits_not_knowing(reply, case.turns)
    )


MEASURES: dict[str, Measure] = {
    "token_f1": _against_references(token_f1),
    "contains_reference": _against_references(contains_reference),
    ANSWER_RATE: _answers,
    RIGHT_REFUSALS: _refuses_rightly,
    CITATION_RATE: lambda _, reply, refused: _DECLINED if refused else cites_truly(reply),
}


def computed_scores(
    run: Run, metrics: tuple[str, ...] | None = None, judged: Judged = ()
) -> dict[str, dict[str, CaseScore]]:
    """A score for every case, by metric and case id; by default for the metrics that apply to the run.

    A reply that failed its gates counts too: these cost nothing, and leaving it out would flatter the target.
    """
    scores: dict[str, dict[str, CaseScore]] = {name: {} for name in metrics or _applicable(run)}
    by_reply = {name: by_case for name, by_case in scores.items() if name != ANSWER_RATE}
    for result in run.results if by_reply else ():
        case = result.case
        replies = [(reply, refuses(reply, case.turns)) for reply in _replies(result)]
        for name, by_case in by_reply.items():
            by_case[case.id] = _case_score(tuple([MEASURES[name](case, *reply) for reply in replies]))
    if ANSWER_RATE in scores:
        scores[ANSWER_RATE] = answer_shares(run, judged)
    return scores


def answer_shares(run: Run, judged: Judged) -> dict[str, CaseScore]:
    """The answer rate is the mean of these: for each case that should get an answer, the trials that did."""
    return {
        result.case.id: _case_score((_answered(result, [scores[result.case.id] for scores in judged]),))
        for result in run.results
    }


def _answered(result: CaseResult, scores: list[CaseScore]) -> float | Unscored:
    """A judge knows a refusal in any language, so the words decide only where no judge has spoken."""
    if result.case.expects_refusal:
        return _UNANSWERABLE
    if len(result.attempts) == len(result.case.turns) == 1 and scores and scores[0].state == "scored":
        return 1.0
    trials = result.trials
    for score in scores:
        if len(score.trials) == len(trials):
            states = [set(map(_last_state, trial)) for trial in score.trials]
            if all("scored" in trial or "abstained" in trial for trial in states):
                return sum("scored" in trial for trial in states) / len(trials)
    answered = [
        _answers(result.case, reply, refuses(reply, result.case.turns)) is True for reply in _replies(result)
    ]
    return sum(answered) / len(trials)


def _last_state(score: Score) -> str:
    """The answer rate is about a case's last turn, and its score may come from earlier ones alone."""
    return "abstained" if isinstance(score, Scored) and score.turns[-1:] == (None,) else score.state


def _applicable(run: Run) -> list[str]:
    cases = [result.case for result in run.results]
    names = []
    if any(case.references and not case.expects_refusal for case in cases):
        names += ["token_f1", "contains_reference"]
    if names or any(case.answerable is not None or "refuses" in case.expect for case in cases):
        if any(not case.expects_refusal for case in cases):
            names.append(ANSWER_RATE)
        if any(case.expects_refusal for case in cases):
            names.append(RIGHT_REFUSALS)
    if ANSWER_RATE not in names and ANSWER_RATE in run.info.minimums | run.info.min_each:
        names.append(ANSWER_RATE)
    if any(_may_cite(reply) for result in run.results if (reply := result.reply)):
        names.append(CITATION_RATE)
    return names


def _may_cite(reply: Reply) -> bool:
    return reply.get("sources") is not None or ("§" in reply.text and bool(citations(reply)))


def _replies(result: CaseResult) -> list[Reply]:
    """The reply to the last turn in each trial that got so far."""
    return [trial.turns[-1].reply for trial in result.trials if len(trial.turns) == len(result.case.turns)]


@lru_cache(maxsize=4096)
def _case_score(trials: tuple[float | Unscored, ...]) -> CaseScore:
    scores: list[Score] = [each if isinstance(each, Unscored) else Scored(float(each)) for each in trials]
    return combine({(trial, 0): score for trial, score in enumerate(scores or [_NO_REPLY])})
