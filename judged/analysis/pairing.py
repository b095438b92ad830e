"""Which case of one run is which case of another."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from judged.records.cases import Case
from judged.records.runs import Run
from judged.records.verdicts import CaseResult
from judged.text.fingerprint import fingerprint
from judged.text.normalise import normalise

Pair = tuple[CaseResult, CaseResult]


@dataclass(frozen=True, slots=True)
class Pairing:
    pairs: list[Pair]
    """In the baseline's order."""
    unfinished: list[CaseResult]
    """The baseline's results for the cases that the candidate left without a verdict."""
    clusters: dict[str, int]
    """By the baseline's case id. Cases with one number are not independent evidence."""
    added: list[CaseResult]
    removed: list[CaseResult]
    edited: list[Pair]


def without_verdict(run: Run) -> tuple[str, ...]:
    finished = {result.case.id for result in run.results}
    return tuple(case for case in run.info.case_ids if case not in finished)


def pair_cases(a: Run, b: Run) -> Pairing:
    by_question = any(result.case.numbered for run in (a, b) for result in run.results)
    if by_question:
        questions = {id(result): _question(result) for run in (a, b) for result in run.results}
        keys = _question_keys(lambda result: questions[id(result)])
    else:
        keys = [lambda result: result.case.id]
    matched, removed, added = _match(a.results, b.results, keys)
    missing_in_a, missing_in_b = set(without_verdict(a)), set(without_verdict(b))

    pairs: list[Pair] = []
    edited: list[Pair] = []
    for pair in matched:
        first, second = pair[0].case, pair[1].case
        same = _expectations(first) == _expectations(second) and (by_question or first.turns == second.turns)
        (pairs if same else edited).append(pair)
    # A row number says nothing of which question is missing, so any question without a partner may be.
    unfinished = [r for r in removed if r.case.id in missing_in_b or (by_question and missing_in_b)]
    lost = {result.case.id for result in unfinished}

    numbers: dict[Hashable, int] = {}
    groups = {first.case.id: second.case.group for first, second in pairs}
    clusters = {}
    for result in a.results:
        case = result.case
        group = case.group or groups.get(case.id)
        key = ("group", group) if group else questions[id(result)] if by_question else case.id
        clusters[case.id] = numbers.setdefault(key, len(numbers))
    return Pairing(
        pairs=pairs,
        unfinished=unfinished,
        clusters=clusters,
        added=[result for result in added if result.case.id not in missing_in_a],
        removed=[result for result in removed if result.case.id not in lost],
        edited=edited,
    )


def _expectations(case: Case) -> tuple[object, ...]:
    return case.expect, case.turn_expects, sorted(case.references), case.answerable is False


def _question(result: CaseResult) -> Hashable:
    """A row without a question, such as a summary, is known by what it was written from."""
    turns = tuple(map(normalise, result.case.turns))
    if any(turns):
        return turns
    if result.attempt.contexts or result.case.references:
        return result.attempt.contexts, result.case.references
    return object()


def _question_keys(question: Callable[[CaseResult], Hashable]) -> list[Callable[[CaseResult], Hashable]]:
    """From the closest likeness to the loosest, so that repeated questions pair in any order of rows."""

    def case(result: CaseResult) -> Hashable:
        return question(result), fingerprint(_expectations(result.case))

    return [
        lambda result: (case(result), result.attempt.contexts, result.answer),
        lambda result: (case(result), result.attempt.contexts),
        case,
        question,
    ]


def _match(
    a: Sequence[CaseResult], b: Sequence[CaseResult], keys: Sequence[Callable[[CaseResult], Hashable]]
) -> tuple[list[Pair], Sequence[CaseResult], Sequence[CaseResult]]:
    """Pair by each key in turn what the keys before it left over. Also gives the rest of each side."""
    partners: dict[str, CaseResult] = {}
    rest_a, rest_b = a, b
    for key in keys:
        waiting: dict[Hashable, deque[CaseResult]] = defaultdict(deque)
        for result in rest_b:
            waiting[key(result)].append(result)
        for result in rest_a:
            if queue := waiting.get(key(result)):
                partners[result.case.id] = queue.popleft()
        taken = {partner.case.id for partner in partners.values()}
        rest_a = [result for result in rest_a if result.case.id not in partners]
        rest_b = [result for result in rest_b if result.case.id not in taken]
    return [(result, partners[result.case.id]) for result in a if result.case.id in partners], rest_a, rest_b
