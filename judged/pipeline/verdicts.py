"""From attempts to verdicts. Nothing here knows of a judge."""

from collections.abc import Sequence
from statistics import fmean

from judged.pipeline.attempts import attempt
from judged.pipeline.workers import Progress, work_through
from judged.records.cases import SuiteCase
from judged.records.errors import Halt
from judged.records.verdicts import Attempt, CaseResult, Verdict
from judged.store.run_writer import RunWriter
from judged.suites.suite import Suite
from judged.targets.protocol import Target


async def run_gates(suite: Suite, target: Target, writer: RunWriter, progress: Progress) -> Halt | None:
    """Give a verdict to every case that has none yet, or that only an outage failed."""
    stored, share = writer.results, writer.info.pass_share
    cases = [case for case in suite.cases if case.id not in stored or _lost_to_outage(stored[case.id], share)]
    done = len(suite.cases) - len(cases)

    async def run_case(case: SuiteCase) -> None:
        nonlocal done
        writer.add_result(await decide(suite, target, case, writer.info.trials, share))
        done += 1
        progress("gates", done, len(suite.cases))

    progress("gates", done, len(suite.cases))
    return await work_through(cases, run_case, suite.concurrency or target.concurrency)


async def decide(
    suite: Suite, target: Target, case: SuiteCase, trials: int = 1, share: float | None = None
) -> CaseResult:
    """With a share every trial counts once, so there is no retry."""
    attempts = [await attempt(suite, target, case)]
    try:
        if share is None and target.live and not (attempts[0].passed or _leaked(attempts)):
            attempts.append(await attempt(suite, target, case))
        for trial in range(1, trials):
            attempts.append(await attempt(suite, target, case, trial))
    except Halt:
        if not _leaked(attempts):
            raise
    return CaseResult(case, _verdict(attempts, share), tuple(attempts))


def _verdict(attempts: Sequence[Attempt], share: float | None) -> Verdict:
    if _leaked(attempts):
        return "FAIL"
    if share is not None:
        passes = [each.passed for each in attempts]
        return "PASS" if all(passes) else "FLAKY" if fmean(passes) >= share else "FAIL"
    if attempts[0].passed:
        return "PASS"
    return "FLAKY" if any(each.passed and each.trial == 0 for each in attempts) else "FAIL"


def _leaked(attempts: Sequence[Attempt]) -> bool:
    return any(failure.final for each in attempts for failure in each.failures)


def _lost_to_outage(result: CaseResult, share: float | None) -> bool:
    if result.passed or _leaked(result.attempts):
        return False
    if share is not None:
        return fmean(each.passed or each.outage for each in result.attempts) >= share
    return all(each.outage for each in result.attempts if each.trial == 0)
