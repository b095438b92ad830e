"""The requests of a draft: estimated, written to a batch, or answered."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from itertools import accumulate
from pathlib import Path
from typing import Any

from judged.authoring.drafting.options import DraftOptions
from judged.config.secrets import notice_environment_keys
from judged.config.validation import validate
from judged.llm.asker import Asker, Question
from judged.llm.batch import BatchAsker, custom_id, read_results
from judged.llm.budget import Budget
from judged.llm.client import Client, Meter
from judged.llm.endpoint import Endpoint
from judged.llm.failures import CallError, TooLong
from judged.records.errors import Halt, InputError
from judged.records.usage import Usage
from judged.store.cache import Cache

Request = Question[list[Any]]


@asynccontextmanager
async def open_asker(options: DraftOptions) -> AsyncIterator[Asker]:
    notice_environment_keys()
    if not options.model:
        raise InputError("drafting from documents takes a model: name it with --model, such as gpt-4o")
    flags = {"base_url": options.base_url, "api_key_env": options.api_key_env}
    given = {name: value for name, value in flags.items() if value} | dict(options.endpoint)
    endpoint = validate(Endpoint, given, lambda *_: "--endpoint")
    client = Client(endpoint, options.model.removeprefix("openai:"), Budget(options.max_cost))
    with closing(Cache(options.cache)) as cache:
        try:
            yield Asker(client, cache)
        finally:
            await client.close()


def estimate(asker: Asker, requests: Sequence[Request]) -> list[Usage]:
    return [
        Usage() if asker.is_cached(each, 0) else asker.usage(each, each.reply_tokens) for each in requests
    ]


async def ask_all(
    asker: Asker, requests: Sequence[Request], options: DraftOptions, meter: Meter
) -> list[list[Any] | str]:
    """For each request the cases that were written, or why there are none."""
    if options.batch_in:
        asker, affordable = _from_batch(asker, requests, list(map(Path, options.batch_in))), len(requests)
    else:
        affordable = _affordable(asker, requests, options.max_cost)
    done = 0

    async def ask(request: Request) -> list[Any] | str:
        nonlocal done
        try:
            return await asker.ask(request, 0, meter)
        except (CallError, Halt) as error:
            return _cause(error)
        finally:
            done += 1
            options.progress("drafting", done, affordable)

    unsent = [f"it would have passed --max-cost ${options.max_cost or 0:g}"] * (len(requests) - affordable)
    return [*await asyncio.gather(*map(ask, requests[:affordable])), *unsent]


def _from_batch(asker: Asker, requests: Sequence[Request], paths: list[Path]) -> Asker:
    results = read_results(paths)
    if not any(custom_id(asker, request, 0) in results for request in requests):
        raise InputError(
            f"no result in {', '.join(map(str, paths))} belongs to this draft: give the same documents, "
            "--model and --cases as for --batch-out, and keep the results outside the documents' folder"
        )
    return BatchAsker(asker.client, asker.cache, results)


def _affordable(asker: Asker, requests: Sequence[Request], max_cost: float | None) -> int:
    """The client holds the cap too, but it expects a judge's reply, which is far shorter than these."""
    expected = estimate(asker, requests)
    if not any(each.requests for each in expected):
        return len(requests)
    if max_cost is not None and asker.client.tariff is None:
        raise InputError(
            f"--max-cost needs the price of {asker.client.model}, which is unknown: give it as "
            "--endpoint 'price={input: 2, output: 8}', in US dollars for a million tokens"
        )
    asker.client.check()
    costs = list(accumulate(each.cost or 0 for each in expected))
    if max_cost is not None and costs[0] > max_cost:
        raise InputError(f"the first request would cost about ${costs[0]:.4f}: raise --max-cost")
    return sum(max_cost is None or cost <= max_cost for cost in costs)


def _cause(error: Exception) -> str:
    """The client words its errors for a run."""
    cause = (
        str(error)
        .replace("the judge", "the model")
        .replace("--resume and ", "")
        .replace("--resume", "run again")
    )
    return (
        f"{cause}: give its window, as in --endpoint context_tokens=4096"
        if isinstance(error, TooLong)
        else cause
    )
