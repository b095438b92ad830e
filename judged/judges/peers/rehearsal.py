"""A peer's metric run against stand-in replies, to count for --dry-run what it would send."""

from collections.abc import Callable
from typing import Any

from judged.judges.peers.exchange import Exchange, Reply, question_of
from judged.llm.asker import Asker
from judged.llm.client import Meter
from judged.llm.completion import Tokens, estimate_tokens
from judged.llm.embeddings import Embedder
from judged.text.claims import claim_spans


class Rehearsal(Exchange):
    """Every list in a reply gets as many entries as the answer has claims. No score is taken from it."""

    def __init__(self, asker: Asker, embedder: Embedder, meter: Meter, answer: str) -> None:
        super().__init__(asker, embedder, 0, meter)
        self._claims = [answer[start:end] for start, end in claim_spans(answer)] or [answer]

    async def generate(self, prompt: str, shape: type[Reply], check: Callable[[Reply], None]) -> Reply:
        question = question_of(prompt, shape, check)
        reply = shape.model_validate(self._fill(question.schema, question.schema, self._claims[0]))
        self._meter.add(self._asker.usage(question, estimate_tokens(reply.model_dump_json())))
        return reply

    async def embed(self, texts: list[str]) -> list[list[float]]:
        self._meter.add(self._embedder.client.usage(Tokens(sum(map(estimate_tokens, texts)), 0)))
        return [[1.0]] * len(texts)

    def _fill(self, schema: dict[str, Any], root: dict[str, Any], text: str) -> Any:
        match schema:
            case {"$ref": name}:
                return self._fill(root["$defs"][name.rpartition("/")[2]], root, text)
            case {"anyOf": [first, *_]}:
                return self._fill(first, root, text)
            case {"enum": [first, *_]}:
                return first
            case {"properties": fields}:
                return {name: self._fill(field, root, text) for name, field in fields.items()}
            case {"items": entry}:
                return [self._fill(entry, root, claim) for claim in self._claims]
        return text if schema.get("type") == "string" else 0
