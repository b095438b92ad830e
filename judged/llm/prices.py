"""What tokens cost."""

from collections.abc import Callable
from contextlib import suppress

from judged.llm.endpoint import Price

Tariff = Callable[[int, int, int], float]
"""US dollars for prompt tokens, completion tokens, and those of the prompt that the provider had cached."""


def find_tariff(model: str, url: str, given: Price | None) -> Tariff | None:
    """The user's price, or the one that the address's provider publishes, or none.

    An unknown address that serves a model of OpenAI's is a gateway to it. An open model there has no price.
    """
    if given:
        return lambda prompt, completion, _: (prompt * given.input + completion * given.output) / 1e6

    from genai_prices import Usage, calc_price

    prices = None
    with suppress(LookupError):
        prices = calc_price(Usage(), model, provider_api_url=url).model_price
    if prices is None and "oss" not in model:
        with suppress(LookupError):
            prices = calc_price(Usage(), model, provider_id="openai").model_price
    if prices is None:
        return None

    def tariff(prompt: int, completion: int, cached: int) -> float:
        used = Usage(input_tokens=prompt, output_tokens=completion, cache_read_tokens=min(cached, prompt))
        return float(prices.calc_price(used)["total_price"])

    return tariff
