"""The one client for OpenAI-compatible endpoints, shared by judges and targets."""

import asyncio
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from judged.llm.address import OPENAI, Address
from judged.llm.budget import Budget
from judged.llm.completion import (
    Completion,
    Tokens,
    estimate_tokens,
    prompt_text,
    read_completion,
    read_tokens,
)
from judged.llm.dialect import Body, Dialect
from judged.llm.endpoint import Endpoint
from judged.llm.failures import CallError, Outage, OutOfTokens, Rejection, TooLong, quote
from judged.llm.pacer import Pacer
from judged.llm.prices import Tariff, find_tariff
from judged.llm.window import Window
from judged.records.errors import Halt, InputError
from judged.records.usage import Usage

if TYPE_CHECKING:
    from openai import AsyncOpenAI

USUAL_REPLY_TOKENS = 200
LEAST_LOWERED_LIMIT = 256


@dataclass
class Meter:
    """What the requests for one answer used, and what should be on record about them."""

    usage: Usage | None = None
    notes: set[str] = field(default_factory=set)
    latency_s: float | None = None
    """Of the last request that was answered, without any wait for its turn."""

    def add(self, usage: Usage) -> None:
        self.usage = self.usage + usage if self.usage else usage


class Client:
    """Making one needs no key and sends nothing: call `check` before relying on it."""

    def __init__(self, endpoint: Endpoint, model: str, budget: Budget) -> None:
        if not model.strip():
            raise InputError("the name of the model is missing: write it like openai:gpt-4o-mini")
        self.endpoint, self.model = endpoint, model
        self.address = Address(endpoint, model)
        self.pacer = Pacer(endpoint, endpoint.tokens_per_minute)
        self._budget = budget
        self._dialect = Dialect()
        self._window = Window(refuses=self.address.public == OPENAI)
        self._greeting = asyncio.Lock()

    def check(self, price_setting: str = "price") -> None:
        """Raise InputError for a missing key, or for a cap on a cost that cannot be known."""
        self.address.headers()
        if self._budget.max_cost is not None and self.tariff is None:
            raise InputError(
                f"--max-cost needs the price of {self.model}, which is unknown: give it in the suite, "
                f"as {price_setting}: {{input: …, output: …}} in US dollars for a million tokens"
            )

    @cached_property
    def tariff(self) -> Tariff | None:
        return find_tariff(self.model, self.address.public, self.endpoint.price)

    def body(self, system: str, turns: list[dict[str, str]], **fields: Any) -> Body:
        """A chat request with the endpoint's settings in it. A field that is None is left out."""
        system = "\n".join(filter(None, [self.endpoint.system_prefix, system]))
        messages = [{"role": "system", "content": system}, *turns] if system else turns
        body = {"model": self.model, "messages": messages, **fields, **self.endpoint.extra_body}
        return {name: value for name, value in body.items() if value is not None}

    async def chat(self, body: Body, meter: Meter, patient: bool = True) -> Completion:
        """Raises CallError if this request is lost, and Halt if all further ones would be."""
        try:
            document = await self.post("/chat/completions", body, meter, patient)
        except OutOfTokens:
            return Completion("", cut_short=True)
        except TooLong as error:
            # A server that counts the reply's limit against its window names that limit.
            limit = body.get("max_tokens", 0)
            if limit // 2 < LEAST_LOWERED_LIMIT or not re.search(rf"\b({limit}|{limit:,})\b", str(error)):
                raise
            completion = await self.chat(body | {"max_tokens": limit // 2}, meter, patient)
            meter.notes.add("the reply's limit was lowered to fit into the model's window")
            return replace(completion, cramped=True)
        except Rejection:
            await self._halt_if_all_are_refused(body, meter)
            raise
        completion = read_completion(document, body)
        if used := read_tokens(document):
            await self._window.check(body, used.prompt, partial(self._count, meter))
        return completion

    async def _count(self, meter: Meter, body: Body) -> int | None:
        latency_s = meter.latency_s
        meter.notes.add("a long prompt was sent again with padding, to see whether the server cuts prompts")
        try:
            used = read_tokens(await self.post("/chat/completions", body, meter))
        except (TooLong, OutOfTokens, Rejection):
            return None
        meter.latency_s = latency_s
        return used.prompt if used else 0

    async def _halt_if_all_are_refused(self, body: Body, meter: Meter) -> None:
        """In whatever words a server refuses the account, it refuses a harmless request too."""
        harmless = {name: value for name, value in body.items() if name != "response_format"}
        harmless["messages"] = [{"role": "user", "content": "Say OK."}]
        async with self._greeting:
            try:
                await self.post("/chat/completions", harmless, meter)
            except Rejection as rejection:
                raise self._halt(rejection) from None
            except CallError:
                return

    async def post(self, path: str, body: Body, meter: Meter, patient: bool = True) -> Any:
        expected = Tokens(estimate_tokens(prompt_text(body)), USUAL_REPLY_TOKENS if "messages" in body else 0)
        estimate = 0 if self._budget.max_cost is None else self.cost(expected) or 0
        async with self._budget.hold(estimate):
            document = await self._negotiate(
                path, body, meter, expected.prompt + expected.completion, patient
            )
            used = read_tokens(document)
            cost = self.cost(used) if used else None
            self._budget.spend(estimate if cost is None else cost)
        if used:
            meter.add(Usage(0, used.prompt, used.completion, cost))
            self.pacer.count_tokens(used.prompt + used.completion - expected.prompt - expected.completion)
        else:
            meter.add(Usage(cost=None))
            meter.notes.add(
                "the endpoint does not count tokens, so the cost is unknown and a cut prompt would go unseen"
            )
        meter.notes.update(self._dialect.notes)
        return document

    def cost(self, tokens: Tokens) -> float | None:
        return self.tariff(tokens.prompt, tokens.completion, tokens.cached) if self.tariff else None

    def usage(self, tokens: Tokens) -> Usage:
        """Of one request."""
        return Usage(1, tokens.prompt, tokens.completion, self.cost(tokens))

    async def close(self) -> None:
        if connection := vars(self).pop("_connection", None):
            await connection[0].close()

    async def _negotiate(self, path: str, body: Body, meter: Meter, tokens: int, patient: bool) -> Any:
        """Send the request again for as long as each rejection teaches something about the endpoint."""
        # These import openai and the price list, which would count against every request under way.
        _ = self._connection, self.tariff
        while True:
            sent = self._dialect.adapt(body)
            try:
                return await self.pacer.send(partial(self._send, path, sent, meter), tokens, patient)
            except Rejection as rejection:
                if self._dialect.learn(sent, rejection):
                    continue
                unserved = rejection.status not in (400, 403, 422) and not self.pacer.successes
                if unserved or rejection.blames_account:
                    raise self._halt(rejection) from None
                raise

    async def _send(self, path: str, body: Body, meter: Meter) -> Any:
        from httpx2 import Response
        from openai import APIConnectionError, APIStatusError

        connection, headers = self._connection
        meter.add(Usage(requests=1))
        started = perf_counter()
        try:
            response = await connection.post(path, cast_to=Response, body=body, options={"headers": headers})
            document = json.loads(response.content.decode(errors="replace"), strict=False)
        except APIStatusError as error:
            response = error.response
            raise self._meaning(Rejection(response.status_code, response.text, response.headers)) from None
        except APIConnectionError as error:
            cause = quote(str(error.__cause__)) or type(error.__cause__).__name__
            raise Outage(f"no reply from {self.address.public}: {cause}", "fault") from None
        except (ValueError, RecursionError):
            shown = quote(response.content.decode(errors="replace"), 100)
            raise Outage(f"{self.address.public} did not reply with JSON: '{shown}'", "fault") from None
        if rejection := Rejection.within(document, response.headers):
            raise self._meaning(rejection)
        meter.latency_s = round(perf_counter() - started, 4)
        return document

    def _meaning(self, rejection: Rejection) -> Exception:
        if rejection.out_of_quota:
            return Halt(f"the quota at {self.address.public} is used up ({rejection}): renew it and --resume")
        if rejection.status == 401:
            variable = self.endpoint.api_key_env or ("OPENAI_API_KEY" if self.address.is_default else "")
            remedy = f"check {variable}" if variable else "name the key's variable in api_key_env"
            return Halt(f"{self.address.public} wants a valid key ({rejection}): {remedy} and --resume")
        if rejection.out_of_tokens:
            return OutOfTokens(str(rejection))
        if rejection.too_long:
            return TooLong(f"the prompt is too long for {self.model} ({rejection})")
        if rejection.filtered:
            return CallError(f"the endpoint's content filter blocked the prompt ({rejection})")
        return rejection.outage or rejection

    def _halt(self, rejection: Rejection) -> Halt:
        halt = Halt(
            f"{self.address.public} does not serve {self.model} ({rejection}): "
            "check the key and its credit, the model's name and the base URL, and --resume"
        )
        self.pacer.halt(halt)
        return halt

    @cached_property
    def _connection(self) -> tuple["AsyncOpenAI", dict[str, Any]]:
        import httpx2
        import openai

        connection = openai.AsyncOpenAI(
            base_url=self.address.url,
            api_key="unused",
            default_query=self.address.query,
            max_retries=0,
            timeout=None,
            # A redirect would carry the prompt, and every header but Authorization, to another host.
            http_client=httpx2.AsyncClient(follow_redirects=False, limits=httpx2.Limits()),
        )
        # The package fills headers from OPENAI_* variables, and describes this machine in others.
        headers: dict[str, Any] = {
            name: openai.omit
            for name in [*connection.default_headers, "Authorization"]
            if name not in ("Accept", "Content-Type", "User-Agent")
            and (not self.address.is_default or name.startswith(("X-Stainless", "Authorization")))
        }
        return connection, headers | self.address.headers()
