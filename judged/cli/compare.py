"""`judged compare`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from judged.cli.options import pairs
from judged.cli.output import print_json, progress_bars, show

_PAIRWISE = Parameter(group="Pairwise judge")


def compare(
    *runs: str,
    margin: float = 0.05,
    metric: list[str] | None = None,
    require_no_worse: bool = False,
    out: Path | None = None,
    json: bool = False,
    pairwise: Annotated[bool, _PAIRWISE] = False,
    judge: Annotated[str | None, _PAIRWISE] = None,
    base_url: Annotated[str | None, _PAIRWISE] = None,
    api_key_env: Annotated[str | None, _PAIRWISE] = None,
    endpoint: Annotated[list[str] | None, _PAIRWISE] = None,
    max_cost: Annotated[float | None, _PAIRWISE] = None,
    no_cache: Annotated[bool, _PAIRWISE] = False,
) -> int:
    """Say whether later runs can ship in place of the first.

    Args:
        runs: The baseline, then each candidate: a run folder, an id, a label or `latest`.
        margin: The drop in a score that still counts as no worse. By default 0.05.
        metric: Compare only on this, and on the answer rate. May be given several times.
        require_no_worse: Exit with 3 unless every metric and the answer rate is no worse or better.
        out: The comparison's folder. By default a new one under .judged/comparisons.
        json: Print one JSON document and nothing else.
        pairwise: Also ask a judge which of two answers is better, in both orders.
        judge: That judge, as openai:MODEL.
        base_url: Its OpenAI-compatible endpoint.
        api_key_env: The environment variable that holds that endpoint's key.
        endpoint: KEY=VALUE: another setting of that endpoint, such as timeout_s=60.
        max_cost: Stop asking before spending more US dollars than this.
        no_cache: Neither read nor store the judge's replies.
    """
    from judged.api import compare as api
    from judged.config.yaml_file import read_value

    with progress_bars() as progress:
        result = api.compare(
            *runs,
            margin=margin,
            metrics=metric,
            require_no_worse=require_no_worse,
            out=out,
            pairwise=pairwise,
            judge=judge,
            base_url=base_url,
            api_key_env=api_key_env,
            endpoint={key: read_value(value) for key, value in pairs("--endpoint", endpoint).items()},
            max_cost=max_cost,
            cache=not no_cache,
            progress=progress,
        )
    if json:
        print_json(result.to_dict())
    else:
        show(result.view())
    return result.exit_code
