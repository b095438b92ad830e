"""A case's gates, applied to another reply as its run applied them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judged.authoring.probing.answer import Answer
from judged.authoring.probing.records import Expect, Kind
from judged.authoring.run_suite import suite_file_of
from judged.gates.check import Checker
from judged.gates.clock import is_clock
from judged.gates.contract import Contract, from_schema
from judged.gates.registry import GATES, Conversation
from judged.people.rating.storage import lineage
from judged.records.errors import InputError
from judged.records.replies import Reply
from judged.records.runs import Run
from judged.store.run_folder import read_info
from judged.text.fingerprint import fingerprint
from judged.user_code.modules import load_module

if TYPE_CHECKING:
    from judged.grounding.documents import Documents

CONTRACT = "contract"
_LIKELY_TO_STOP = {"number": "answer_has_figures", "name": "answer_contains_all", "refusal": "refuses"}
"""Asked first, which spares the others."""
_DAYS = 8
"""A run may pass midnight, or be resumed within the week."""


@dataclass(frozen=True)
class Rules:
    """What decides a verdict beside the cases' own gates, which the run holds."""

    day: date
    contract: Contract | None = None
    """Only a JSON Schema, since no fault breaks the grounded contract."""
    contract_lost: bool = False
    documents: "Documents | None" = None


def rules_of(run: Run, suite: Path | None) -> Rules:
    """A run folder may come from anywhere, so code is run only from a `suite` that the user named."""
    *_, first = lineage(run).values()
    rules, wanted = Rules(read_info(first).started.date()), run.info.contract
    has_contract = wanted not in (None, "", fingerprint([]))
    quotes = any("admits_not_knowing" in each.case.expect for each in run.results)
    if not (suite or has_contract or quotes):
        return rules
    try:
        file, folder = suite_file_of(run.info, suite)
    except InputError:
        if suite:
            raise
        return replace(rules, contract_lost=has_contract)
    if suite:
        for name in file.gates:
            load_module(name, folder)
    if file.documents and (quotes or (suite and file.gates)):
        from judged.grounding.documents import read_documents

        try:
            documents = read_documents(folder / file.documents, run.info.allow_passages)
            rules = replace(rules, documents=documents)
        except InputError:
            if suite:
                raise
    if not has_contract or (file.contract == "grounded" and fingerprint(file.categories) == wanted):
        return rules
    schema = folder / (file.contract or "")
    if schema.is_file() and fingerprint(schema.read_bytes()) == wanted:
        return replace(rules, contract=from_schema(schema))
    return replace(rules, contract_lost=True)


class CaseGates:
    def __init__(self, answer: Answer, rules: Rules) -> None:
        self._answer, self._rules = answer, rules
        # No fault adds a citation, so this one needs no documents to hold again.
        expect = {name: v for name, v in answer.case.expect.items() if (name, v) != ("citations_valid", True)}
        known = {name: value for name, value in expect.items() if name in GATES}
        clocks = list(_clocks_in(known))
        self.untouched = self.conversation(answer.reply)
        days = [rules.day + timedelta(later) for later in range(_DAYS if clocks else 1)]
        held = ((day, self._holding(known, day)) for day in days)
        self.day, self._gates = max(held, key=lambda each: len(each[1]))
        worked_out = ((Checker.of("answer_contains_all", each, self.day), each) for each in clocks)
        self.clocks = {gate.expected[0]: each for gate, each in worked_out if gate}
        """By what they came to that day. A gate with the value itself would be wrong on the next."""
        self.unapplied = (CONTRACT,) * rules.contract_lost + tuple(n for n in expect if n not in self._gates)

    def conversation(self, reply: Reply) -> Conversation:
        *earlier, last = self._answer.attempt.turns
        return Conversation((*earlier, replace(last, reply=reply)), self._rules.documents)

    def stopped_by(self, conversation: Conversation, kind: Kind) -> str | None:
        if self._rules.contract and self._rules.contract(conversation.reply):
            return CONTRACT
        likely = _LIKELY_TO_STOP.get(kind)
        names = sorted(self._gates, key=lambda name: name != likely)
        return next((name for name in names if not self._gates[name].holds(conversation)), None)

    def tells_apart(self, expect: Expect, faulty: Conversation) -> bool:
        """Whether this one gate passes the untouched answer and stops the faulty one."""
        [(name, value)] = expect.items()
        gate = Checker.of(name, value, self.day)
        return bool(gate and gate.holds(self.untouched) and not gate.holds(faulty))

    def fails_the_reference(self, expect: Expect) -> bool:
        """Then it asks for an aside, which the next right answer may leave out."""
        [(name, value)] = expect.items()
        references = self._answer.case.references
        if not references or name not in ("answer_has_figures", "answer_contains_all"):
            return False
        gate = Checker.of(name, value, self.day)
        return not any(gate and gate.holds(self.conversation(Reply(each))) for each in references)

    def _holding(self, expect: Expect, day: date) -> dict[str, Checker]:
        """A gate that now fails the untouched answer would seem to catch every fault."""
        gates = {name: Checker.of(name, value, day) for name, value in expect.items()}
        return {name: gate for name, gate in gates.items() if gate and gate.holds(self.untouched)}


def _clocks_in(value: Any) -> Iterator[dict[str, Any]]:
    if is_clock(value):
        yield value
    if isinstance(value, dict | list):  # an item's field may be named days_until too
        for part in value.values() if isinstance(value, dict) else value:
            yield from _clocks_in(part)
