"""Putting every two runs' answers before the pairwise judge, in both orders."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations

from judged.analysis.pairing import pair_cases
from judged.grounding.taint import withhold
from judged.judges.pairwise import Contest, PairwiseJudge
from judged.llm.client import Meter
from judged.llm.failures import CallError
from judged.records.comparisons import Pick, Preference
from judged.records.errors import Halt
from judged.records.runs import Run
from judged.records.scores import Sample


async def judge_pairs(
    runs: Mapping[str, Run], judge: PairwiseJudge, store: Callable[[Preference], None]
) -> list[Preference]:
    """`runs` are by name, the baseline first. Each reply goes to `store` as it arrives."""
    contests = list(_contests(runs))
    pending = enumerate(contests)
    preferences: dict[int, Preference] = {}
    halts: list[Halt] = []

    async def decide(contest: Contest, meter: Meter) -> tuple[Pick | None, str]:
        if contest.first_answer == contest.second_answer:
            return "tie", "the answers are identical, so the judge was not asked"
        if halts:
            return None, str(halts[0])
        try:
            return await judge.pick(contest, meter)
        except (CallError, Halt) as error:
            if isinstance(error, Halt):
                halts.append(error)
            return None, str(error)

    async def work() -> None:
        for place, (case, first, second, contest) in pending:
            meter = Meter()
            pick, reason = await decide(contest, meter)
            preferences[place] = Preference(case, first, second, pick, reason, meter.usage)
            store(preferences[place])

    await asyncio.gather(*(work() for _ in range(judge.concurrency)))
    return [preferences[place] for place in range(len(contests))]


def _contests(runs: Mapping[str, Run]) -> Iterator[tuple[str, str, str, Contest]]:
    for (name_a, run_a), (name_b, run_b) in combinations(runs.items(), 2):
        for a, b in pair_cases(run_a, run_b).pairs:
            if not (a.passed and b.passed):
                continue
            case = a.case
            # One list for both orders, so that the evidence does not tell whose answer is whose.
            evidence = tuple(sorted({*a.attempt.contexts, *b.attempt.contexts}))
            contexts = withhold(Sample(answer="", contexts=evidence)).contexts
            shared = case.question, case.turns[:-1], contexts, case.references
            yield case.id, name_a, name_b, Contest(*shared, a.answer, b.answer)
            yield case.id, name_b, name_a, Contest(*shared, b.answer, a.answer)
