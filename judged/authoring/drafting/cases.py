"""From what the model wrote to a case with gates, by the checks that need no judge."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from judged.authoring.drafting.plan import Part, is_row
from judged.authoring.drafting.records import DraftedCase, Dropped
from judged.authoring.drafting.request import CUT_OFF, KINDS
from judged.authoring.probing.names import PERSIAN_NAME
from judged.config.validation import Text, Texts
from judged.gates.check import check
from judged.gates.figures import figures_lacking, phone_numbers, stated_figures, with_its_unit
from judged.gates.registry import Conversation
from judged.gates.values import found_in
from judged.grounding.answers import NOT_FOUND, NOT_FOUND_IN_PERSIAN
from judged.grounding.citations import section_ids
from judged.grounding.documents import Section
from judged.records.replies import Reply, Turn
from judged.text.language import is_persian, language
from judged.text.words import key_words

_NAME_WORDS = 3
_CODE = re.compile(r"\b(?![ap]m-)[A-Za-z]+[-_]?\d|\d\.\d+\.\d|@|://")
"""A320 and 1.2.3 are names, though they hold digits."""
_MID_SENTENCE = r"(?<=[^.!?\s] )"
_CITED = re.compile(r"\s*[(\[](?:D\d+§\d+[,; ]*)+[)\]]")


class _Written(BaseModel):
    name: Text | None = None
    kind: Text
    sections: Texts | None = None
    earlier: Texts | None = None
    question: Text
    reference: Text | None = Field(None, validation_alias=AliasChoices("reference", "answer"))
    facts: Texts | None = None


def read_case(raw: Any, part: Part) -> DraftedCase | Dropped:
    if raw is CUT_OFF:
        return Dropped("", "cut_off")
    try:
        written = _Written.model_validate(raw)
    except ValidationError as error:
        asked = raw.get("question") if isinstance(raw, dict) else None
        return Dropped(str(asked or ""), "malformed", ".".join(map(str, error.errors()[0]["loc"])))
    claimed = "_".join(re.findall("[a-z]+", written.kind.lower()))
    # A single word, such as "N/A", stands for no message.
    turns = (*(each for each in map(_tidy, written.earlier or ()) if " " in each), _tidy(written.question))
    named = {id for each in written.sections or () for id in section_ids(each)}
    sections = tuple(section for section in part.sections if section.id in named)
    question, reference = _tidy(written.question), _tidy(written.reference)
    if fault := _fault(claimed, question, reference, sections, named):
        return Dropped(question, "malformed", fault)
    languages = {language(section.with_heading) for section in part.sections}
    if language(" ".join(turns)) not in languages or (
        reference and language(f"{question} {reference}") not in languages
    ):
        return Dropped(question, "language")
    kind = _kind(claimed, turns, sections)
    id = "_".join(re.findall(r"[a-z0-9]+", (written.name or "").lower())[:5])[:50] or kind
    if kind == "unanswerable":
        refusal = NOT_FOUND_IN_PERSIAN if is_persian(question) else NOT_FOUND
        return DraftedCase(id, kind, turns, refusal, sections, {"admits_not_knowing": True})
    expect = _gates(written.facts or [], " ".join(turns), reference, _source(sections))
    return _held_to_its_gates(DraftedCase(id, kind, turns, reference, sections, expect))


def _tidy(text: str | None) -> str:
    return " ".join(_CITED.sub("", text or "").encode(errors="ignore").decode().split())


def _source(sections: Sequence[Section]) -> str:
    return "\n".join(section.with_heading for section in sections)


def _fault(kind: str, question: str, reference: str, sections: Sequence[Section], named: set[str]) -> str:
    if kind not in KINDS:
        return "its kind is unknown"
    if not any(map(str.isalpha, question)) or section_ids(question):
        return "it is no question that a user would ask"
    if kind != "unanswerable" and not (sections and {section.id for section in sections} == named):
        return "its sections are not among those that were shown"
    return "it has no reference" if kind != "unanswerable" and not reference else ""


def _kind(claimed: str, turns: Sequence[str], sections: Sequence[Section]) -> str:
    """A tag says what the case is, whatever the model called it."""
    holds = {
        "follow_up": len(turns) > 1,
        "two_sections": len(sections) > 1,
        "table": any(map(is_row, sections)),
    }
    if holds["follow_up"] and claimed != "unanswerable":
        return "follow_up"
    return claimed if holds.get(claimed, True) else "fact"


def _gates(facts: Sequence[str], asked: str, reference: str, source: str) -> dict[str, Any]:
    """A fact that the question holds is left out, since repeating the question would pass its gate."""
    figures, names = [], []
    for fact in (_tidy(each).strip(" *`.,;:،\"'«»") for each in facts):
        if (stated := phone_numbers(fact) or stated_figures(fact)) and not _CODE.search(fact):
            whole = [with_its_unit(_whole(each, reference), reference) for each in stated]
            figures += figures_lacking(whole, asked)
        elif _is_name(fact, f"{reference}\n{source}") and not found_in([fact], asked):
            names.append(fact)
    gates = {"answer_has_figures": [*dict.fromkeys(figures)], "answer_contains_all": [*dict.fromkeys(names)]}
    return {name: values for name, values in gates.items() if values}


def _whole(figure: str, reference: str) -> str:
    """With its "million" or "PM", which a model may take for a unit."""
    if not figures_lacking([figure], reference):
        return figure
    return next((each for each in stated_figures(reference) if figure in each.split()), figure)


def _is_name(fact: str, text: str) -> bool:
    """An ordinary word is wording, for which a right answer may have another."""
    parts = fact.split()
    if not key_words(fact) or len(parts) > _NAME_WORDS or fact.lower() == "yes":
        return False
    if _CODE.search(fact):
        return True
    if fact.lower() == fact.upper():
        return fact in PERSIAN_NAME.findall(text)
    # Any word has a capital at the start of a sentence. A row's label is not the start of one.
    typed = re.findall(rf"{_MID_SENTENCE}{re.escape(fact)}", text.replace("*", ""), re.IGNORECASE)
    has_capitals = [not (each.split()[0].islower() or each.split()[-1].islower()) for each in typed]
    return all(has_capitals) if typed else not parts[-1][len(parts) == 1 :].islower()


def _held_to_its_gates(case: DraftedCase) -> DraftedCase | Dropped:
    if not case.expect:
        return Dropped(case.question, "no_gate")
    if failed := _failure(case.expect, case, _source(case.sections)):
        return Dropped(case.question, "not_in_source", failed)
    case.expect["refuses"] = False
    if failed := _failure(case.expect, case, case.reference):
        return Dropped(case.question, "fails_gates", failed)
    return case


def _failure(expect: dict[str, Any], case: DraftedCase, answer: str) -> str:
    conversation = Conversation(tuple(Turn(message, Reply(answer)) for message in case.turns))
    return next((failure.message for failure in check(expect, conversation, [date.today()], None)), "")
