"""Embeddings from a judge's endpoint, cached like its replies."""

import json

from pydantic import BaseModel, Field, FiniteFloat

from judged.llm.budget import Budget
from judged.llm.client import Client, Meter
from judged.llm.failures import CallError
from judged.llm.json_text import inert
from judged.store.cache import Cache
from judged.text.fingerprint import fingerprint


class _Embedding(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat] = Field(min_length=1)


class _Embeddings(BaseModel):
    data: list[_Embedding]


class Embedder:
    def __init__(self, chat: Client, cache: Cache, budget: Budget) -> None:
        settings = chat.endpoint.model_copy(update={"price": chat.endpoint.embedding_price})
        self.client = Client(settings, settings.embedding_model, budget)
        self.client.pacer = chat.pacer
        self._cache = cache

    async def embed(self, texts: list[str], meter: Meter) -> list[list[float]]:
        model = self.client.model
        body = {"model": model, "input": [inert(text) for text in texts]}
        key = fingerprint(self.client.address.public, body)
        if cached := self._cache.get(key):
            return list(json.loads(cached))
        try:
            entries = _Embeddings.model_validate(await self.client.post("/embeddings", body, meter)).data
        except CallError as error:
            raise CallError(f"no embeddings from {model} (see embedding_model): {error}") from None
        except ValueError:
            entries = []
        vectors = [entry.embedding for entry in sorted(entries, key=lambda entry: entry.index)]
        if len(vectors) != len(texts) or not all(map(any, vectors)):
            raise CallError(f"{model} did not give one embedding for each text")
        self._cache.put({key: json.dumps(vectors)})
        return vectors
