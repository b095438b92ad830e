"""Putting every two runs' answers before the pairwise judge, in both orders."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations

from judged.comparison.calls import Pick, Preference
from judged.comparison.pairing import pair_cases
from judged.comparison.pairwise.judge import Contest, PairwiseJudge
from judged.config.secrets import mask
from judged.grounding.taint import withhold
from judged.llm.client import Meter
from judged.llm.failures import CallError
from judged.pipeline.workers import Progress, work_through
from judged.records.runs import Run
from judged.records.scores import Sample
from judged.records.usage import Usage

Entry = tuple[str, str, str, Contest]
"""A case's id, the names of the runs shown first and second, and what the judge sees."""


async def judge_pairs(
    runs: Mapping[str, Run], judge: PairwiseJudge, store: Callable[[Preference], None], progress: Progress
) -> list[Preference]:
    """`runs` are by name, the baseline first. Each reply goes to `store` as it arrives."""
    entries = list(_entries(runs))
    preferences: dict[tuple[str, str, str], Preference] = {}

    def keep(entry: Entry, pick: Pick | None, reason: str, usage: Usage | None = None) -> None:
        key = entry[:3]
        preferences[key] = Preference(*key, pick, mask(reason), judge.name, judge.version, usage)
        store(preferences[key])
        progress("pairwise", len(preferences), len(entries))

    async def ask(entry: Entry) -> None:
        contest, meter = entry[3], Meter()
        if contest.first_answer == contest.second_answer:
            keep(entry, "tie", "the answers are identical, so the judge was not asked")
            return
        try:
            keep(entry, *await judge.pick(contest, meter), meter.usage)
        except CallError as error:
            keep(entry, None, str(error), meter.usage)

    if halt := await work_through(entries, ask, judge.concurrency):
        for entry in entries:
            if entry[:3] not in preferences:
                keep(entry, None, str(halt))
    return [preferences[entry[:3]] for entry in entries]


def _entries(runs: Mapping[str, Run]) -> Iterator[Entry]:
    for (name_a, run_a), (name_b, run_b) in combinations(runs.items(), 2):
        for a, b in pair_cases(run_a, run_b).pairs:
            if not (a.passed and b.passed):
                continue
            case = a.case
            # One list for both orders, so that the evidence does not tell whose answer is whose.
            evidence = tuple(sorted({*a.attempt.contexts, *b.attempt.contexts}))
            allowed = run_a.info.allow_passages + run_b.info.allow_passages
            contexts = withhold(Sample(answer="", contexts=evidence), allowed).contexts
            shared = case.question, case.turns[:-1], contexts, case.references
            yield case.id, name_a, name_b, Contest(*shared, a.answer, b.answer)
            yield case.id, name_b, name_a, Contest(*shared, b.answer, a.answer)
