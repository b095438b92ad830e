"""A prompt and a model as the target."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from judged.config.validation import Text
from judged.llm.budget import Budget
from judged.llm.client import Client, Meter
from judged.llm.completion import Completion
from judged.llm.dialect import Body
from judged.llm.endpoint import Endpoint
from judged.llm.failures import CallError, Outage
from judged.llm.json_text import without_thinking
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, TargetDown, TargetError
from judged.records.replies import Reply
from judged.targets.protocol import Session
from judged.targets.templates import Conversation, Templates
from judged.text.fingerprint import fingerprint
from judged.transcripts.replies import read_reply, tool_calls


class PromptSettings(Endpoint):
    prompt: str
    """A Jinja template's path: the user's message if it names {{ question }}, else the system message."""
    model: Text
    system: str | None = None
    """The path of a template for the system message, beside a prompt that names {{ question }}."""


class PromptTarget:
    keeps_time = True

    def __init__(
        self,
        settings: PromptSettings,
        folder: Path,
        budget: Budget,
        cases: Iterable[SuiteCase],
        offline: bool = False,
    ) -> None:
        """An `offline` target, for an estimate, will call nobody and so needs no key."""
        self.client = Client(settings, settings.model, budget)
        if not offline:
            self.client.check()
        self._settings = settings
        templates = Templates()
        prompt = _read(folder / settings.prompt)
        self._prompt = templates.text(prompt, settings.prompt)
        self._holds_question = not templates.names.isdisjoint({"question", "message"})
        system = _read(folder / settings.system) if settings.system else ""
        self._system = templates.text(system, settings.system or "")
        self._holds_history = "history" in templates.names
        templates.check(cases)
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

    def open(self, case: SuiteCase) -> Session:
        conversation = Conversation(case)

        async def send(message: str) -> Reply:
            meter = Meter()
            try:
                completion = await self.client.chat(self.request(conversation, message), meter)
            except CallError as error:
                raise (TargetDown if isinstance(error, Outage) else TargetError)(str(error)) from None
            said = _said(completion)
            reply = read_reply(said)
            conversation.add(message, said, reply.data)
            calls = tool_calls({"name": name, "arguments": given} for name, given in completion.tool_calls)
            # Only calls that the endpoint reports count: `steps` in the text are the model's own words.
            return replace(
                reply,
                tool_calls=calls,
                usage=meter.usage,
                notes=tuple(sorted(meter.notes)),
                latency_s=meter.latency_s,
            )

        return send

    async def close(self) -> None:
        await self.client.close()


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
