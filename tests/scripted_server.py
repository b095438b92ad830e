"""An OpenAI-compatible server on the loopback interface that says what a test tells it to.

    with ScriptedServer(lambda request: grade(request, verdict="unsupported")) as server:
        judged.run(suite, judge="openai:gpt-4o-mini", base_url=server.url)
    assert len(server.requests) == 3

A script is a function of the request, sync or async, or a list of replies whose last one repeats. A reply
is the message's content (text, or data to send as JSON), a `Message`, or any aiohttp response.
"""

import asyncio
import inspect
import json
import threading
from dataclasses import dataclass
from typing import Any

from aiohttp import web


@dataclass
class Request:
    number: int
    """Counted from 0."""
    body: Any
    headers: Any
    path: str
    raw: web.BaseRequest

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def data(self):
        """What judged's own judge was shown: question, contexts, claims and so on."""
        return json.loads(next(m["content"] for m in self.body["messages"] if m["role"] == "user"))

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


@dataclass
class Message:
    content: Any
    finish_reason: str = "stop"
    refusal: str | None = None
    prompt_tokens: int | None = None
    tool_calls: list | None = None


def failure(status, message="", headers=None, **fields):
    """An error response in OpenAI's shape; `fields` are its `code`, `param` and `type`."""
    return web.json_response({"error": {"message": message, **fields}}, status=status, headers=headers)


def grade(request, verdict="supported", relevancy="full"):
    """A valid reply to judged's judge. `verdict` may be a function of the claim's text."""
    data = request.data
    if "claims" not in data:
        return fill(request.schema) | ({"grade": relevancy} if "off_topic" in request.prompt else {})
    first = [int(number) for context in data["contexts"] for number in context][:1]
    claims = {}
    for number, text in data["claims"].items():
        said = verdict(text) if callable(verdict) else verdict
        claims[number] = {
            "evidence": first if said in ("supported", "contradicted") else [],
            "verdict": said,
            "reason": "" if said in ("supported", "no_claim") else f"scripted as {said}",
        }
    return {"claims": claims} | ({"relevancy": relevancy} if "off_topic" in request.prompt else {})


def fill(schema, root=None):
    """The plainest value that a JSON Schema allows: the first of every choice."""
    root = root or schema
    if "$ref" in schema:
        return fill(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return fill(schema["anyOf"][0], root)
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: fill(part, root) for name, part in schema.get("properties", {}).items()}
    if schema["type"] == "array":
        return [fill(schema["items"], root)]
    return {"string": "scripted", "boolean": True}.get(schema["type"], schema.get("minimum", 1))


def default(request):
    if "input" in request.body:
        return embeddings([[1.0, 0.0]] * len(request.body["input"]))
    if request.schema is None:
        return "A scripted answer."
    return (
        grade(request)
        if request.body["response_format"]["json_schema"]["name"] == "faithfulness"
        else fill(request.schema)
    )


def embeddings(vectors):
    data = [{"object": "embedding", "index": i, "embedding": vector} for i, vector in enumerate(vectors)]
    usage = {"prompt_tokens": 8 * len(data), "total_tokens": 8 * len(data)}
    return web.json_response({"object": "list", "model": "scripted", "data": data, "usage": usage})


def completion(request, reply):
    """The body of a chat completion, which is also what a line of a batch's results holds."""
    reply = reply if isinstance(reply, Message) else Message(reply)
    content = reply.content if isinstance(reply.content, str | None) else json.dumps(reply.content)
    message = {"role": "assistant", "content": content, "refusal": reply.refusal}
    if reply.tool_calls:
        message["tool_calls"] = reply.tool_calls
    sent, written = reply.prompt_tokens or len(request.prompt) // 4 + 1, len(content or "") // 4
    return {
        "id": f"chatcmpl-{request.number}",
        "object": "chat.completion",
        "created": 0,
        "model": request.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written},
    }


class ScriptedServer:
    def __init__(self, script=default, latency=0.0, ssl=None):
        self.script, self.latency, self._ssl = script, latency, ssl
        self.requests = []
        self.in_flight = self.most_in_flight = 0

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=self._ssl).start()
        self.origin = f"{'https' if self._ssl else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.origin}/v1"

    async def _handle(self, raw):
        content = await raw.content.read()
        request = Request(len(self.requests), json.loads(content or "null"), raw.headers, raw.raw_path, raw)
        self.requests.append(request)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await asyncio.sleep(self.latency)
            reply = self.script
            if isinstance(reply, list):
                reply = reply[min(request.number, len(reply) - 1)]
            if callable(reply):
                reply = reply(request)
            if inspect.isawaitable(reply):
                reply = await reply
        finally:
            self.in_flight -= 1
        if isinstance(reply, web.Response):
            # aiohttp sends a response only once, and a script may give the same one again.
            return web.Response(body=reply.body, status=reply.status, headers=reply.headers)
        if isinstance(reply, web.StreamResponse):
            return reply
        return web.json_response(completion(request, reply))
