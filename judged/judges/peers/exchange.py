"""The requests that a peer's metric makes for one answer, sent through our client and checked."""

from collections import Counter
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel

from judged.llm.asker import Asker, Question
from judged.llm.client import Meter
from judged.llm.completion import estimate_tokens
from judged.llm.embeddings import Embedder
from judged.llm.json_text import inert
from judged.records.errors import JudgedError

T = TypeVar("T")
Reply = TypeVar("Reply", bound=BaseModel)


class Exchange:
    def __init__(self, asker: Asker, embedder: Embedder, repeat: int, meter: Meter) -> None:
        self._asker, self._embedder, self._repeat, self._meter = asker, embedder, repeat, meter
        self._asked: Counter[str] = Counter()
        self.model = asker.client.model
        self.replies: list[Any] = []
        self.failure: JudgedError | None = None
        """Kept here because some of their metrics swallow an exception and go on to give a number."""

    async def generate(self, prompt: str, shape: type[Reply], check: Callable[[Reply], None]) -> Reply:
        """`check` raises ValueError for a reply that has the right shape and is still no answer."""
        question = question_of(prompt, shape, check)
        # ragas samples one prompt several times, and each sample needs its own place in the cache.
        self._asked[prompt] += 1
        repeat = (self._repeat, self._asked[prompt])
        reply = await self._guard(lambda: self._asker.ask(question, repeat, self._meter))
        self.replies.append(reply)
        return reply

    async def embed(self, texts: list[str]) -> list[list[float]]:
        return await self._guard(lambda: self._embedder.embed(texts, self._meter))

    async def _guard(self, call: Callable[[], Awaitable[T]]) -> T:
        if self.failure:
            raise self.failure
        try:
            return await call()
        except JudgedError as error:
            self.failure = self.failure or error
            raise


def question_of(prompt: str, shape: type[Reply], check: Callable[[Reply], None]) -> Question[Reply]:
    def read(data: dict[str, Any]) -> Reply:
        reply = shape.model_validate(data)
        check(reply)
        return reply

    return Question(shape.__name__, "", inert(prompt), _schema(shape), read, estimate_tokens(prompt) // 2)


def check_count(verdicts: list[Any], wanted: int, of: str) -> None:
    if len(verdicts) != wanted:
        raise ValueError(f"it has {len(verdicts)} verdicts for {wanted} {of}, and needs exactly one for each")


@cache
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    from openai import pydantic_function_tool

    return pydantic_function_tool(shape)["function"]["parameters"]
