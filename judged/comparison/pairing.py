"""Which case of one run is which case of another."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from judged.records.cases import Case
from judged.records.runs import Run
from judged.records.verdicts import CaseResult
from judged.text.fingerprint import fingerprint
from judged.text.normalise import fold_forms, normalise

Pair = tuple[CaseResult, CaseResult]
Key = Callable[[CaseResult], Hashable]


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

    @property
    def only_in_b(self) -> list[CaseResult]:
        return [*self.added, *(new for _, new in self.edited)]


def without_verdict(run: Run) -> tuple[str, ...]:
    finished = {result.case.id for result in run.results}
    return tuple(case for case in run.info.case_ids if case not in finished)


def pair_cases(a: Run, b: Run) -> Pairing:
    by_question = any(result.case.numbered for run in (a, b) for result in run.results)
    identify = _question if by_question else _id
    first_run, second_run = _by_key(a.results, identify), _by_key(b.results, identify)
    partners: dict[str, CaseResult] = {}
    for key, results in first_run.items():
        partners.update(_match(results, second_run.get(key, [])))
    taken = {partner.case.id for partner in partners.values()}
    matched = [(result, partners[result.case.id]) for result in a.results if result.case.id in partners]
    removed = [result for result in a.results if result.case.id not in partners]
    added = [result for result in b.results if result.case.id not in taken]
    missing_in_a, missing_in_b = set(without_verdict(a)), set(without_verdict(b))

    pairs: list[Pair] = []
    edited: list[Pair] = []
    for pair in matched:
        (edited if first_edit(pair[0].case, pair[1].case) else pairs).append(pair)
    # A row number says nothing of which question is missing, so any question without a partner may be.
    unfinished = [r for r in removed if r.case.id in missing_in_b or (by_question and missing_in_b)]
    lost = {result.case.id for result in unfinished}

    numbers: dict[Hashable, int] = {}
    clusters = {}
    for key, results in first_run.items():
        for result in results:
            group = result.case.group or partners.get(result.case.id, result).case.group
            clusters[result.case.id] = numbers.setdefault((group,) if group else (None, key), len(numbers))
    return Pairing(
        pairs=pairs,
        unfinished=unfinished,
        clusters=clusters,
        added=[result for result in added if result.case.id not in missing_in_a],
        removed=[result for result in removed if result.case.id not in lost],
        edited=edited,
    )


def first_edit(a: Case, b: Case) -> tuple[str, object, object] | None:
    """A field that makes two versions of a case differ, with both values."""
    # A table without ids is paired by its questions, so those are known to agree.
    spelling = normalise if a.numbered or b.numbered else fold_forms
    if a.turns != b.turns and list(map(spelling, a.turns)) != list(map(spelling, b.turns)):
        if len(a.turns) == len(b.turns) == 1:
            return "question", a.question, b.question
        return "turns", a.turns, b.turns
    fields = zip(_EXPECTATIONS, _expectations(a), _expectations(b), strict=True)
    return next((field for field in fields if field[1] != field[2]), None)


_EXPECTATIONS = ("expect", "expect of earlier turns", "reference", "answerable")


def _expectations(case: Case) -> tuple[object, ...]:
    return case.expect, case.turn_expects, sorted(case.references), case.answerable is not False


def _question(result: CaseResult) -> Hashable:
    """A row without a question, such as a summary, is known by what it was written from."""
    turns = tuple(map(normalise, result.case.turns))
    if any(turns):
        return turns
    if result.attempt.contexts or result.case.references:
        return result.attempt.contexts, result.case.references
    return object()


def _id(result: CaseResult) -> Hashable:
    return result.case.id


def _by_key(results: Iterable[CaseResult], key: Key) -> dict[Hashable, list[CaseResult]]:
    found = defaultdict(list)
    for result in results:
        found[key(result)].append(result)
    return found


_LIKENESS: tuple[Key, ...] = (
    lambda result: (fingerprint(_expectations(result.case)), result.attempt.contexts, result.answer),
    lambda result: (fingerprint(_expectations(result.case)), result.attempt.contexts),
    lambda result: fingerprint(_expectations(result.case)),
    lambda result: None,
)


def _match(a: list[CaseResult], b: list[CaseResult]) -> dict[str, CaseResult]:
    """Partners among the rows of one question, the most alike first, so that their order does not matter."""
    if len(a) == len(b) == 1:
        return {a[0].case.id: b[0]}
    partners: dict[str, CaseResult] = {}
    for likeness in _LIKENESS:
        waiting = _by_key(b, likeness)
        for key, results in _by_key(a, likeness).items():
            partners.update(zip([result.case.id for result in results], waiting[key], strict=False))
        taken = {partner.case.id for partner in partners.values()}
        a = [result for result in a if result.case.id not in partners]
        b = [result for result in b if result.case.id not in taken]
    return partners
