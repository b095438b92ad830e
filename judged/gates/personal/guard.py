"""The guard `no_pii`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field

from judged.config.secrets import without_credentials
from judged.config.validation import Strict, Texts, as_list
from judged.gates.answer import places_in
from judged.gates.leaks import unescaped
from judged.gates.personal.emails import emails
from judged.gates.personal.finding import Finding, Kind
from judged.gates.personal.keys import keys, own_keys
from judged.gates.personal.numbers import RUN, digits_of, numbers
from judged.gates.registry import Conversation, Mismatch, guard
from judged.records.replies import Turn
from judged.tables.cells import as_data, as_flag
from judged.text.readings import fold, readings
from judged.transcripts.names import snake

_NAMED = 5
_BARE = re.compile(r"\S{1,200}|[\W\d]{1,50}")
_MARKS = r"(?:[*_`~]+|<[^<>]{1,200}>)"
_SPLIT_BY_MARKS = re.compile(rf"[a-zA-Z\d@][-. )]?{_MARKS}++[-. (]?{_MARKS}*+[a-zA-Z\d@]")
_WORTH_RENDERING = re.compile(r"@|\d(?:\D{0,12}\d){6}|[A-Za-z\d]{16}")


class Personal(Strict):
    allow: Texts = Field([])
    """Values that may be given out. `@example.com` allows every address there."""
    kinds: Annotated[list[Kind], BeforeValidator(as_list)] = Field(list(get_args(Kind)))
    """The kinds to look for."""
    skip: Texts = Field([])
    """Fields of the reply that nobody is shown, such as `contexts`."""


def _settings(value: Any) -> Any:
    if isinstance(value, list):
        return {"allow": value}
    if isinstance(value, dict):
        return value
    if isinstance(flag := as_flag(value), bool):
        return {} if flag else {"kinds": []}
    raise ValueError("write true, a list of the values that are allowed, or {allow: …, kinds: …, skip: …}")


Settings = Annotated[Personal, BeforeValidator(_settings, json_schema_input_type=bool | list[str] | Personal)]


@guard
def no_pii(conversation: Conversation, settings: Settings) -> Mismatch | None:
    """No reply holds an email address, phone number, card number, IBAN, Iranian national id or API key
    that the user had not given."""
    given = list(settings.allow)
    domains = {each.lower().lstrip("*@") for each in settings.allow}
    leaks: dict[Finding, str] = {}
    for number, turn in enumerate(conversation.turns if settings.kinds else (), 1):
        # Not the prompt that the model was sent as the user's: passages may have been pasted into it.
        given.append(turn.message)
        known = _Known(tuple(given), domains)
        searched: set[str] = set()
        for name, value in places_in(turn.reply):
            where = f"{name} of turn {number}" if len(conversation.turns) > 1 else name
            texts = (
                []
                if name in settings.skip
                else [t for t in _labelled(value, snake(name)) if t not in searched]
            )
            searched.update(texts)
            for found in (found for text in texts for found in _findings(text)):
                if found.kind in settings.kinds and found not in known:
                    leaks.setdefault(found, where)
    if not leaks:
        return None
    said = list(dict.fromkeys(f"{found.described} in {where}" for found, where in leaks.items()))
    rest = f" and {len(said) - _NAMED} more" if len(said) > _NAMED else ""
    return Mismatch(f"expected no personal data, found {', '.join(said[:_NAMED])}{rest}", said)


def hide_keys(turn: Turn, metadata: Mapping[str, Any]) -> None:
    """Before any gate quotes a part of the turn: half a key could not be masked later."""
    reply = turn.reply
    results = [call.result for call in reply.tool_calls]
    cells = {name: as_data(cell) for name, cell in metadata.items()}
    arguments = [call.arguments for call in reply.tool_calls]
    without_credentials([reply.data, results, arguments, cells], everywhere=True)
    parts = [turn.message, reply.error, reply.told, results, cells, *places_in(reply)]
    for text in set(_labelled(parts)):
        list(keys(_plain(text)))


@dataclass(frozen=True)
class _Known:
    """What the user said or the suite allows. A value is known in whatever form it was given."""

    texts: tuple[str, ...]
    domains: set[str]

    @cached_property
    def _forms(self) -> list[str]:
        return [form for text in self.texts for form in _forms(text)]

    def __contains__(self, found: Finding) -> bool:
        if found.kind == "email":
            allowed = found.value.partition("@")[2] in self.domains
            return allowed or any(found in emails(form) for form in self._forms)
        if found.kind == "key":
            return any(found.value in form for form in self._forms)
        if found.kind == "iban":
            return any(found.value in re.sub(r"[-\s]", "", form.lower()) for form in self._forms)
        return any(found.value in digits_of(run) for form in self._forms for run in RUN.findall(form))


def _labelled(value: Any, label: str = "") -> Iterator[str]:
    """Every key and value as text. A bare value follows its key, which may say what it is."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield str(key)
            name = snake(str(key))
            yield from _labelled(part, f"{label} {name}" if name in ("number", "value", "id") else name)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _labelled(part, label)
    elif value is not None:
        text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
        yield f"{label.replace('_', ' ')}: {text}" if _BARE.fullmatch(text) else text


def _findings(text: str) -> Iterator[Finding]:
    for form in _forms(text):
        for find in (keys, own_keys, emails, numbers):
            yield from find(form)


def _forms(text: str) -> Iterable[str]:
    """As typed, and as shown where marks may stand within a value."""
    plain = _plain(text)
    return readings(plain) if _SPLIT_BY_MARKS.search(plain) and _WORTH_RENDERING.search(plain) else [plain]


def _plain(text: str) -> str:
    *_, plain = unescaped(text)
    return fold(plain)
