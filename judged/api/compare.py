"""`judged.compare`: can later runs ship in place of the first?"""

from typing import Any

from judged.api.arguments import takes
from judged.api.comparison_result import ComparisonResult, finish_comparison
from judged.api.result import RunReference, run_of
from judged.api.sync import sync
from judged.comparison.making import make_comparison, pairwise_asker
from judged.config.validation import as_list
from judged.pipeline.options import CompareOptions
from judged.store.collector import collector_paused


@takes(CompareOptions)
async def acompare(
    *runs: RunReference | list[RunReference] | tuple[RunReference, ...], **options: Any
) -> ComparisonResult:
    """Compare each later run with the first.

    Args:
        runs: The baseline, then each candidate: a result, a folder, an id, a label or `latest`.
    """
    given = CompareOptions.of(options)
    async with pairwise_asker(given) as asker:
        with collector_paused():
            loaded = [run_of(run) for each in runs for run in as_list(each)]
        return finish_comparison(*await make_comparison(loaded, given, asker))


compare = sync(acompare)
