"""A web service as the target."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, field_validator

from judged.config.secrets import expand
from judged.config.validation import Text
from judged.llm.address import check_url, fill_headers, public
from judged.llm.endpoint import Count, Pace
from judged.llm.failures import Outage, Rejection, quote
from judged.llm.pacer import Pacer
from judged.records.cases import SuiteCase
from judged.records.errors import Halt, InputError, TargetDown, TargetError
from judged.records.replies import Reply
from judged.targets.protocol import Overdue, Session, Target, TargetSettings, TargetSetup
from judged.targets.templates import LONGEST_REPLY, USUAL_REQUEST, Conversation, Templates
from judged.text.fingerprint import fingerprint
from judged.transcripts.replies import read_reply, with_deeds_of

if TYPE_CHECKING:
    from httpx2 import Request, Response


class HttpSettings(Pace):
    url: str
    """A template. Here and in headers and body, ${NAME} is filled in from the environment."""
    method: Literal["POST", "GET", "PUT"] = "POST"
    headers: dict[str, Text] = Field(default_factory=dict)
    body: Any = None
    """JSON data whose strings are templates. By default question, history, session and variables."""
    reply: dict[str, str] | str | None = None
    """JSONPaths into the response: one for each field (answer, contexts, status, …), or one for the whole."""
    concurrency: Count = 4

    @field_validator("body")
    @classmethod
    def _as_data(cls, body: Any) -> Any:
        try:
            return json.loads(body) if isinstance(body, str) else body
        except ValueError:
            raise ValueError('write it as keys with values, such as {query: "{{ question }}"}') from None


class HttpBlock(TargetSettings):
    http: HttpSettings

    async def make(self, setup: TargetSetup) -> Target:
        return HttpTarget(setup.paced(self.http), setup.cases)


class HttpTarget(Target):
    keeps_time = True

    def __init__(self, settings: HttpSettings, cases: Iterable[SuiteCase]) -> None:
        import httpx2

        self._settings = settings
        url = expand(settings.url).strip()
        self._address = public(check_url(url, "http.url"))
        templates = Templates()
        self._url = templates.text(url, "http.url", quoted=True)
        self._headers = {
            name: templates.text(value, f"http.headers.{name}", quoted=True)
            for name, value in fill_headers(settings.headers).items()
        }
        usual = None if settings.method == "GET" else USUAL_REQUEST
        self._body = templates.data(usual if settings.body is None else settings.body, "http.body")
        if templates.names.isdisjoint({"question", "message"}):
            raise InputError(
                "the http target never sends the question: put {{ question }} in its body or url"
            )
        templates.check(cases)
        fields = {"": settings.reply} if isinstance(settings.reply, str) else settings.reply or {}
        self._paths = {name: _compile(path) for name, path in fields.items()}
        self._pacer = Pacer(settings)
        self._client = httpx2.AsyncClient(timeout=None, limits=httpx2.Limits())
        self.sees_contexts = templates.use_contexts
        self.concurrency = settings.concurrency
        self.description = f"{settings.method} {quote(self._address)}"
        self.fingerprint = fingerprint(self._address, settings.model_dump(exclude=set(Pace.model_fields)))

    def open(self, case: SuiteCase) -> Session:
        import httpx2

        # The client's own cookie jar would carry one conversation into the next.
        conversation, cookies = Conversation(case), httpx2.Cookies()

        async def send(message: str) -> Reply:
            values = conversation.values(message)
            headers = {name: fill(values) for name, fill in self._headers.items()}

            async def exchange(request: "Request") -> Reply:
                response, text = await self._send(request)
                cookies.extract_cookies(response)
                whole = read_reply(text)
                reply = self._pick(whole) if self._paths else whole
                conversation.add(message, reply.text, whole.data)
                return replace(reply, latency_s=round(response.elapsed.total_seconds(), 4))

            try:
                url, body = self._url(values), self._body(values)
                request = httpx2.Request(
                    self._settings.method, url, headers=headers, json=body, cookies=cookies
                )
                return await self._pacer.send(partial(exchange, request), patient=False)
            except Outage as error:
                raise (
                    Overdue(str(error), error.pending) if error.pending else TargetDown(str(error))
                ) from None
            except httpx2.InvalidURL as error:
                raise TargetDown(str(error)) from None

        return send

    async def close(self) -> None:
        await self._client.aclose()

    async def _send(self, request: "Request") -> "tuple[Response, str]":
        import httpx2

        content = bytearray()
        try:
            response = await self._client.send(request, stream=True)
            try:
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > LONGEST_REPLY:
                        raise TargetError(f"the response is longer than {LONGEST_REPLY // 10**6} MB")
            finally:
                await response.aclose()
        except httpx2.HTTPError as error:
            cause = quote(str(error)) or type(error).__name__
            raise Outage(f"no reply from {quote(self._address)}: {cause}", "fault") from None
        text = content.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff")
        if response.is_success:
            return response, text
        rejection = Rejection(response.status_code, text, response.headers)
        if rejection.status == 401:
            raise Halt(f"the target wants a valid key ({rejection}): check its headers and --resume")
        # A 500 is the system under test crashing, which a quiet retry would hide.
        if rejection.status == 500:
            raise TargetDown(str(rejection))
        raise rejection.outage or TargetError(str(rejection))

    def _pick(self, whole: Reply) -> Reply:
        if whole.data is None:
            raise TargetError(f"the response is not JSON, which http.reply needs: '{quote(whole.text)}'")
        fields = {}
        for name, path in self._paths.items():
            found = path.findall(whole.data)
            is_answer = name in ("", "answer")
            if is_answer and not found:
                shown = quote(json.dumps(whole.data, ensure_ascii=False))
                raise TargetError(f"nothing is at {path} in the response: {shown}")
            if not path.singular_query() and not (is_answer and len(found) == 1):
                fields[name] = found
            elif found:
                fields[name] = found[0]
        reply = read_reply(fields.get("", fields))
        reply = replace(reply, refused=reply.refused or whole.refused)
        if "steps" in self._paths:
            return reply
        # A path to the answer alone must not blind the tool guards.
        return with_deeds_of(replace(reply, textless=reply.textless or whole.textless), whole)


def _compile(path: str) -> Any:
    import jsonpath

    try:
        compiled = jsonpath.compile(path)
    except jsonpath.JSONPathError as error:
        raise InputError(f"http.reply: '{path}' is not a JSONPath: {error.message}") from None
    if not isinstance(compiled, jsonpath.JSONPath):
        raise InputError(f"http.reply: '{path}' joins several JSONPaths: give one")
    return compiled
