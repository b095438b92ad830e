"""OpenAI's Batch format: requests out, and results in through the same checks as live replies."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from judged.config.secrets import mask
from judged.llm.asker import Asker, Question, out_of_tokens, read_answer, read_cut_off
from judged.llm.client import Client, Meter
from judged.llm.completion import read_completion, read_tokens
from judged.llm.failures import CallError, Rejection
from judged.records.errors import InputError
from judged.records.usage import Usage
from judged.store.atomic import write_whole
from judged.store.cache import Cache
from judged.text.fingerprint import fingerprint

T = TypeVar("T")

MOST_REQUESTS = 50_000
MOST_BYTES = 200_000_000


def custom_id(asker: Asker, question: Question[T], repeat: object) -> str:
    """It follows from what is asked, so a result can never be matched with another answer or rubric."""
    return fingerprint(asker.client.model, question.instructions, mask(question.data), repeat)


def check_batch_path(path: Path) -> None:
    """Only earlier requests may be written over."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            first = file.readline()
        if not (b'"custom_id"' in first and b'"/v1/chat/completions"' in first):
            raise InputError(f"{path} exists and is not a batch of requests: give --batch-out another name")


def write_requests(asker: Asker, questions: Iterable[tuple[Question[T], int]], path: Path) -> dict[Path, int]:
    """The files written, with the number of requests in each. What passes a limit goes on in FILE-2."""
    counts: dict[Path, int] = {}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for number, lines in enumerate(_files(asker, questions), 1):
            file = path.with_stem(f"{path.stem}-{number}") if number > 1 else path
            write_whole(file, lines)
            counts[file] = len(lines)
    except OSError as error:
        raise InputError(f"{path}: the batch cannot be written: {error.strerror}") from error
    return counts


def _files(asker: Asker, questions: Iterable[tuple[Question[T], int]]) -> Iterator[list[bytes]]:
    written: set[str] = set()
    lines: list[bytes] = []
    size = 0
    for question, repeat in questions:
        if (name := custom_id(asker, question, repeat)) not in written:
            written.add(name)
            line = _line(name, asker.body(question))
            if len(lines) >= MOST_REQUESTS or size + len(line) > MOST_BYTES:
                yield lines
                lines, size = [], 0
            lines.append(line)
            size += len(line)
    yield lines


def _line(name: str, body: dict[str, Any]) -> bytes:
    # A batch cannot learn from a refusal, and every model of OpenAI's takes the newer name.
    body = {"max_completion_tokens" if key == "max_tokens" else key: value for key, value in body.items()}
    request = {"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": body}
    return json.dumps(request, ensure_ascii=False).encode() + b"\n"


def read_results(paths: Sequence[Path]) -> dict[str, list[dict[str, Any]]]:
    """By id. An id has several results when the failed part of a batch was sent again."""
    results: dict[str, list[dict[str, Any]]] = {}
    for path in paths:
        found = list(_results_in(path))
        if not found:
            raise InputError(
                f"{path} holds no batch results (JSON lines with custom_id and response): "
                "give the output file of the batch, not its requests"
            )
        for result in found:
            results.setdefault(str(result["custom_id"]), []).append(result)
    return results


def _results_in(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for line in lines:
                # The request of a line that cannot be read counts as one without a result.
                with suppress(ValueError, RecursionError):
                    match result := json.loads(line):
                        case {"custom_id": _, "response": _} | {"custom_id": _, "error": _}:
                            yield result
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


class BatchAsker(Asker):
    """Answers from a batch's results and sends nothing. What is valid is cached for a later live run."""

    def __init__(self, client: Client, cache: Cache, results: dict[str, list[dict[str, Any]]]) -> None:
        super().__init__(client, cache)
        self._results = results
        self._counted: set[str] = set()

    async def ask(self, question: Question[T], repeat: object, meter: Meter) -> T:
        name = custom_id(self, question, repeat)
        # Equal answers share one request, which is paid once.
        meter = Meter() if name in self._counted else meter
        self._counted.add(name)
        failure = CallError("the batch has no result for this answer")
        for result in self._results.get(name, ()):
            try:
                text, answer = self._read(question, result, meter)
            except CallError as error:
                failure = error
            else:
                self.cache.put({self.key(self.body(question), repeat): text})
                return answer
        raise failure

    def _read(self, question: Question[T], result: dict[str, Any], meter: Meter) -> tuple[str, T]:
        response = result["response"] if isinstance(result.get("response"), dict) else {}
        status, document = response.get("status_code") or 200, response.get("body")
        if result.get("error") or status != 200:
            rejection = Rejection(status, json.dumps(result.get("error") or document), {})
            cause = rejection if status != 200 else f"{rejection.field('code')} {rejection.message}".strip()
            raise CallError(f"the request failed in the batch: {cause}")
        if hidden := Rejection.within(document, {}):
            raise CallError(f"the request failed in the batch: {hidden}")
        used = read_tokens(document)
        usage = self.client.usage(used) if used else Usage(1, cost=None)
        meter.add(usage)
        if usage.cost is not None:
            meter.notes.add("judged in a batch; the cost is at list prices, before any discount for batches")
        completion = read_completion(document, self.body(question))
        if completion.cut_short:
            failure = CallError(out_of_tokens(self.limit(question)))
            return completion.text, read_cut_off(question, completion, failure)
        try:
            return completion.text, read_answer(question, completion)
        except ValueError as fault:
            raise CallError(f"the judge's reply in the batch was not valid: {fault}") from None
