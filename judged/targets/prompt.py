"""A prompt and a model as the target."""

import asyncio
from dataclasses import replace
from pathlib import Path
from typing import Any

from judged.config.validation import Text
from judged.llm.client import Client, Meter
from judged.llm.completion import Completion, Tokens, estimate_tokens, prompt_text, read_completion
from judged.llm.dialect import Body
from judged.llm.endpoint import Endpoint
from judged.llm.failures import CallError, Outage, PromptCut
from judged.llm.json_text import without_thinking
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, TargetDown, TargetError
from judged.records.replies import Reply
from judged.records.usage import Usage
from judged.targets.protocol import Overdue, Session, Target, TargetSettings, TargetSetup
from judged.targets.templates import Conversation, Templates
from judged.text.fingerprint import fingerprint
from judged.transcripts.replies import read_reply, tool_calls


class PromptSettings(Endpoint, TargetSettings):
    prompt: str
    """A Jinja template's path: the user's message if it names {{ question }}, else the system message."""
    model: Text
    system: str | None = None
    """The path of a template for the system message, beside a prompt that names {{ question }}."""

    async def make(self, setup: TargetSetup) -> Target:
        return PromptTarget(setup.paced(self), setup)


class PromptTarget(Target):
    keeps_time = True
    bare_model = True

    def __init__(self, settings: PromptSettings, setup: TargetSetup) -> None:
        self.client = Client(settings, settings.model, setup.budget)
        if not setup.offline:
            self.client.check()
        self._settings = settings
        templates = Templates()
        prompt = _read(setup.folder / settings.prompt)
        self._prompt = templates.text(prompt, settings.prompt)
        self._holds_question = not templates.names.isdisjoint({"question", "message"})
        system = _read(setup.folder / settings.system) if settings.system else ""
        self._system = templates.text(system, settings.system or "")
        self._holds_history = "history" in templates.names
        templates.check(setup.cases)
        self.sees_contexts = templates.use_contexts
        self.concurrency = settings.concurrency
        self.description = f"{settings.prompt} on {settings.model}"
        shaping = {"model", "system_prefix", "extra_body", "temperature", "max_tokens"}
        self.fingerprint = fingerprint(
            prompt, system, self.client.address.public, settings.model_dump(include=shaping)
        )

    def request(self, conversation: Conversation, message: str) -> Body:
        values = conversation.values(message)
        system, prompt = self._system(values), self._prompt(values)
        if not self._holds_question:
            system, prompt = f"{system}\n\n{prompt}".strip(), message
        turns = [*(() if self._holds_history else conversation.history), {"role": "user", "content": prompt}]
        settings = self._settings
        return self.client.body(
            system, turns, temperature=settings.temperature, max_tokens=settings.max_tokens
        )

    def estimate(self, case: SuiteCase, answer: str) -> Usage:
        conversation, usage = Conversation(case), Usage()
        for message in case.turns:
            prompt = estimate_tokens(prompt_text(self.request(conversation, message)))
            usage += self.client.usage(Tokens(prompt, estimate_tokens(answer)))
            conversation.add(message, answer, None)
        return usage

    def open(self, case: SuiteCase) -> Session:
        conversation = Conversation(case)

        async def send(message: str) -> Reply:
            meter, body = Meter(), self.request(conversation, message)
            try:
                completion = await self.client.chat(body, meter, patient=False)
            except CallError as error:
                if isinstance(error, Outage) and error.pending:
                    raise Overdue(str(error), _late_reply(error.pending, body)) from None
                passing = isinstance(error, Outage | PromptCut)
                raise (TargetDown if passing else TargetError)(str(error)) from None
            if completion.cut_short:
                meter.notes.add("an answer was cut off at its token limit (finish_reason: length)")
            reply = _reply(completion)
            conversation.add(message, _said(completion), reply.data)
            return replace(
                reply, usage=meter.usage, notes=tuple(sorted(meter.notes)), latency_s=meter.latency_s
            )

        return send

    async def close(self) -> None:
        await self.client.close()


def _reply(completion: Completion) -> Reply:
    """Only calls that the endpoint reports count: `steps` in the text are the model's own words."""
    calls = tool_calls({"name": name, "arguments": given} for name, given in completion.tool_calls)
    reply = read_reply(completion.text or completion.refusal)
    return replace(reply, tool_calls=calls, refused=bool(completion.refusal))


def _late_reply(request: asyncio.Future[Any], body: Body) -> asyncio.Future[Reply]:
    async def read() -> Reply:
        return _reply(read_completion(await request, body))

    reply = asyncio.ensure_future(read())
    # A task that is cancelled before its first step would leave the request running.
    reply.add_done_callback(lambda _: request.cancel())
    return reply


def _said(completion: Completion) -> str:
    said = without_thinking(completion.text) or completion.refusal
    if completion.cut_short and not said.strip():
        raise TargetError(
            "the model used up its token limit before it answered (finish_reason: length): "
            "raise max_tokens, or switch its thinking off"
        )
    return said


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(
            f"the prompt file {path}: {error.strerror}. Give a path relative to the suite"
        ) from None
    except ValueError:
        raise InputError(f"the prompt file {path} is not UTF-8 text: save it as that") from None
