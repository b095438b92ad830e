"""What tokens cost."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from judged.llm.endpoint import Price

Tariff = Callable[[int, int, int], float]
"""US dollars for prompt tokens, completion tokens, and those of the prompt that the provider had cached."""


def find_tariff(model: str, url: str, given: Price | None) -> Tariff | None:
    """The user's price, or the one that the address's provider publishes, or none.

    An unknown address that serves a vendor's closed model is a gateway to it. An open one has no price.
    """
    if given:
        return lambda prompt, completion, _: (prompt * given.input + completion * given.output) / 1e6

    from genai_prices import Usage, calc_price

    # Gemini lists its models as models/NAME, and gateways as VENDOR/NAME.
    name = model.rpartition("/")[2]
    vendor = {"gemini": "google", "claude": "anthropic"}.get(name.partition("-")[0], "openai")
    lookups = [partial(calc_price, Usage(), each, provider_api_url=url) for each in (model, name)]
    if "oss" not in name:
        lookups.append(partial(calc_price, Usage(), name, provider_id=vendor))
    prices = None
    for lookup in lookups:
        with suppress(LookupError):
            prices = prices or lookup().model_price
    if prices is None:
        return None

    def tariff(prompt: int, completion: int, cached: int) -> float:
        used = Usage(input_tokens=prompt, output_tokens=completion, cache_read_tokens=min(cached, prompt))
        return float(prices.calc_price(used)["total_price"])

    return tariff
