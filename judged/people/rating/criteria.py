"""What raters are asked, and which way each answer counts."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from judged.people.names import check_inverted, is_inverted, names_a_fault
from judged.people.rating.pool import Pool
from judged.people.rating.records import OVERALL, Mode
from judged.records.errors import InputError


@dataclass(frozen=True)
class Asked:
    name: str
    question: str
    """The user's own wording; empty for the page's."""
    fault: bool
    """The name is that of a fault, which the page's wording allows for."""
    inverted: bool
    """A yes, a high rating or being chosen counts against the answer."""


def ask(pool: Pool, mode: Mode, criteria: Sequence[str], invert: Collection[str]) -> list[Asked]:
    questions = _questions(criteria) or dict.fromkeys(_default_criteria(pool, mode), "")
    check_inverted(invert, questions)
    asked = []
    for name, question in questions.items():
        fault = is_inverted(name, names_a_fault(name, pool.metrics), invert)
        # Of two answers the page asks for the better one, whatever the criterion is called.
        inverted = fault if mode == "scale" else bool(question) and is_inverted(name, False, invert)
        asked.append(Asked(name, question, fault, inverted))
    return asked


def _questions(criteria: Sequence[str]) -> dict[str, str]:
    questions = {name.strip(): text.strip() for name, _, text in (each.partition("=") for each in criteria)}
    for name in questions:
        if not re.fullmatch(r"[^\W\d_][\w \u200c-]*", name):
            raise InputError(
                f"--criterion '{name}': give a name, as in tone, or NAME=QUESTION, as in 'tone=Is it polite?'"
            )
    return questions


def _default_criteria(pool: Pool, mode: Mode) -> list[str]:
    """On a scale, people are asked what the judges were, so that the two can be held side by side."""
    samples = [sample for case in pool.cases for _, sample in case]
    given = {
        "answer": True,
        "question": any(sample.question for sample in samples),
        "contexts": any(sample.contexts for sample in samples),
        "reference": any(sample.references for sample in samples),
        "conversation": True,
        "steps": any(turn.steps for sample in samples for turn in sample.turns),
    }
    metrics = [name for name, inputs in pool.metrics.items() if all(map(given.get, inputs))]
    return metrics if metrics and mode == "scale" else [OVERALL]
