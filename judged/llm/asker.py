"""A judge's question: cached, checked, asked again once, and never answered by a default."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from pydantic import ValidationError

from judged.llm.client import USUAL_REPLY_TOKENS, Client, Meter
from judged.llm.completion import Completion, Tokens, estimate_tokens
from judged.llm.dialect import Body
from judged.llm.endpoint import Endpoint
from judged.llm.failures import CallError, Outage, TooLong, quote
from judged.llm.json_text import final_json, inert
from judged.records.errors import Halt
from judged.records.usage import Usage
from judged.store.cache import Cache
from judged.text.fingerprint import fingerprint

T = TypeVar("T")

LEAST_REPLY_LIMIT = 2048
USUAL_WINDOW = 128_000
_TOO_LONG = "too long"


@dataclass(frozen=True)
class Question(Generic[T]):
    name: str
    instructions: str
    """Fixed text, which comes first. It describes the JSON wanted, for servers that ignore a schema."""
    data: str
    """The user message: see `data_message`."""
    schema: dict[str, Any]
    read: Callable[[dict[str, Any]], T]
    """Raises ValueError, in words that the model can act on, unless the reply is a valid answer."""
    reply_tokens: int = USUAL_REPLY_TOKENS
    """About how long a reply is."""
    find: Callable[[str], dict[str, Any]] = final_json
    """Gives the JSON in a reply, or raises ValueError."""
    in_parts: bool = False
    """A reply that is cut off is still of use, if `find` gets something out of it."""

    @property
    def prompt_tokens(self) -> int:
        schema = json.dumps(self.schema, separators=(",", ":"))
        return estimate_tokens(f"{self.instructions}{self.data}{schema}")


def strict_object(**properties: Any) -> dict[str, Any]:
    """The schema of an object with exactly these properties."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


class Asker:
    def __init__(self, client: Client, cache: Cache) -> None:
        self.client, self.cache = client, cache
        self._endpoint = endpoint = client.endpoint
        self._temperature = endpoint.temperature or 0
        self._window = endpoint.context_tokens or USUAL_WINDOW
        self._learned_limit = 0
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def settings_with(self, details: dict[str, str]) -> Endpoint:
        """The endpoint's settings, with those that can be read back from an identity's details in place."""
        names = {"temperature", "system_prefix", "context_tokens"}
        others = self._endpoint.model_dump(include=set(Endpoint.model_fields) - names)
        return Endpoint.model_validate(others | {name: details[name] for name in names & details.keys()})

    @property
    def details(self) -> dict[str, str]:
        """The settings that change a judge's scores, for its identity."""
        endpoint = self._endpoint
        details = {
            "temperature": f"{self._temperature:g}",
            "system_prefix": endpoint.system_prefix,
            "context_tokens": str(endpoint.context_tokens or ""),
            # Gateways take credentials in the body, so only the names of its fields are shown.
            "extra_body": endpoint.extra_body
            and f"{', '.join(endpoint.extra_body)} ({fingerprint(endpoint.extra_body)[:8]})",
        }
        return {name: str(value) for name, value in details.items() if value}

    def body(self, question: Question[T]) -> Body:
        schema = {"name": question.name, "strict": True, "schema": question.schema}
        return self.client.body(
            question.instructions,
            [{"role": "user", "content": question.data}],
            response_format={"type": "json_schema", "json_schema": schema},
            temperature=self._temperature,
            max_tokens=self.limit(question),
        )

    def fits(self, question: Question[T]) -> bool:
        """Whether it leaves a quarter of the window for the reply."""
        return self._room(question) >= self._window // 4

    def is_cached(self, question: Question[T], repeat: object) -> bool:
        return self.cache.get(self.key(self.body(question), repeat)) is not None

    def usage(self, question: Question[T], reply_tokens: int) -> Usage:
        """About what asking would use."""
        return self.client.usage(Tokens(question.prompt_tokens, reply_tokens))

    def remember_too_long(self, question: Question[T], repeat: object) -> None:
        """For a question whose parts have been answered: a rerun then goes straight to them."""
        self.cache.put({self.key(self.body(question), repeat): _TOO_LONG})

    async def ask(self, question: Question[T], repeat: object, meter: Meter) -> T:
        """Raises CallError with the cause when there is no valid answer, and Halt to stop asking.

        Each `repeat`, usually a number, has its own place in the cache.
        """
        body = self.body(question)
        key = self.key(body, repeat)
        # Equal answers in one run wait for the first of them, and then find it in the cache.
        async with self._asking.setdefault(key, asyncio.Lock()):
            if (text := self.cache.get(key)) == _TOO_LONG:
                raise TooLong(f"the prompt is too long for {self.client.model}")
            if text is not None:
                try:
                    return question.read(question.find(text))
                except ValueError:
                    pass  # Masking a key in it, or a stricter check in a newer version, made it invalid.
            text, answer = await self._insist(question, body, meter)
            self.cache.put({key: text})
            return answer

    async def _insist(self, question: Question[T], body: Body, meter: Meter) -> tuple[str, T]:
        room = self._room(question)
        limit = max(self.limit(question), min(self._learned_limit, room))
        asked_again = raised = False
        while True:
            try:
                completion = await self._chat(body | {"max_tokens": limit}, meter)
            except TooLong as error:
                raise (CallError(f"{out_of_tokens(limit // 4)}; {error}") if raised else error) from None
            if completion.cut_short and completion.cramped:
                no_room = TooLong(f"the prompt leaves {self.client.model} no room for its reply")
                return completion.text, read_cut_off(question, completion, no_room)
            if completion.cut_short:
                higher = min(4 * limit, room)
                if raised or higher <= limit:
                    failure = CallError(out_of_tokens(limit))
                    return completion.text, read_cut_off(question, completion, failure)
                raised, limit = True, higher
                continue
            try:
                answer = read_answer(question, completion)
            except ValueError as fault:
                if asked_again:
                    raise CallError(f"the judge's reply was not valid, twice: {fault}") from None
                asked_again, body = True, _with_correction(body, completion.text, str(fault))
                continue
            if raised:
                # A model that thinks at length would otherwise be paid twice for every answer.
                self._learned_limit = max(self._learned_limit, min(limit, 4 * self.limit(question)))
                meter.notes.add("a reply ran into the token limit, so the limit was raised: set max_tokens")
            return completion.text, answer

    async def _chat(self, body: Body, meter: Meter) -> Completion:
        try:
            return await self.client.chat(body, meter)
        except Outage as outage:
            if not self.client.pacer.down:
                raise
            halt = Halt(f"the judge's endpoint keeps failing ({outage}): --resume when it is back")
            self.client.pacer.halt(halt)
            raise halt from None

    def limit(self, question: Question[T]) -> int:
        usual = max(LEAST_REPLY_LIMIT, 2 * question.reply_tokens)
        return self._endpoint.max_tokens or min(usual, self._window // 4)

    def _room(self, question: Question[T]) -> int:
        """Tokens left for the reply, with a margin for vocabularies less frugal than the estimate."""
        prompt = estimate_tokens(question.instructions) + estimate_tokens(question.data)
        return self._window - int(1.3 * prompt)

    def key(self, body: Body, repeat: object) -> str:
        return fingerprint(self.client.address.public, self.client.address.query, body, repeat)


def out_of_tokens(limit: int) -> str:
    return (
        f"the judge's reply was cut off at the limit of {limit:,} tokens (finish_reason: length): "
        "raise max_tokens, or switch the model's thinking off"
    )


def read_answer(question: Question[T], completion: Completion) -> T:
    """Raises ValueError for a reply that asking again might mend, and CallError for a refusal."""
    if completion.refusal:
        raise CallError(f"the judge sent a refusal: '{quote(completion.refusal)}'")
    try:
        return question.read(question.find(completion.text))
    except ValidationError as error:
        first = error.errors()[0]
        got = "" if first["type"] == "missing" else f", but got {quote(repr(first['input']), 80)}"
        raise ValueError(f"{quote('.'.join(map(str, first['loc'])), 80)}: {first['msg']}{got}") from None


def read_cut_off(question: Question[T], completion: Completion, failure: CallError) -> T:
    if question.in_parts:
        with suppress(ValueError):
            return read_answer(question, completion)
    raise failure


def _with_correction(body: Body, reply: str, fault: str) -> Body:
    """At temperature 0 an unchanged request would get the same reply."""
    turns = [
        {"role": "assistant", "content": inert(quote(reply)) or "(nothing)"},
        {
            "role": "user",
            "content": f"That reply was rejected: {inert(fault)}. Reply with the whole JSON object alone.",
        },
    ]
    return body | {"messages": body["messages"] + turns}


async def all_of(calls: Iterable[Awaitable[T]]) -> list[T]:
    """Like gather, but a Halt waits for the replies that are already paid for."""
    results = []
    for result in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
