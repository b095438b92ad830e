"""The cues and rules, parsed."""

from collections.abc import Iterator
from dataclasses import dataclass

from judged.grounding.injection import cues, rules

END, PAUSE, COLON = ".", ",", ":"
MARKS = {"END": END, "PAUSE": PAUSE, "COLON": COLON}


@dataclass(frozen=True, slots=True)
class Term:
    names: tuple[str, ...]
    """Vocabularies and single words."""
    gap: int
    opens: bool
    absent: bool


@dataclass(frozen=True, slots=True)
class Rule:
    """Its parts are keys of ROWS."""

    kind: str
    near: tuple[str, ...]
    lately: tuple[str, ...]
    unless: tuple[str, ...]


def _terms(row: str) -> Iterator[Term]:
    gap = 0
    for word in row.split():
        if not word.isdigit():
            names = tuple(MARKS.get(name, name) for name in word.lstrip("^!").split("|"))
            yield Term(names, gap, opens=word.startswith("^"), absent=word.startswith("!"))
        gap = int(word) if word.isdigit() else 0


def _rule(kind: str, text: str) -> Rule:
    parts = text.split(" & ")
    return Rule(
        kind,
        near=tuple(part for part in parts if not part.startswith(("<", "-"))),
        lately=tuple(part[1:] for part in parts if part.startswith("<")),
        unless=tuple(part[1:] for part in parts if part.startswith("-")),
    )


RULES = [_rule(kind, text) for kind, texts in rules.RULES.items() for text in texts]
ROWS = {
    part: [tuple(_terms(row)) for row in cues.CUES.get(part, [part])]
    for rule in RULES
    for part in rule.near + rule.lately + rule.unless
}
"""The rows of terms, any of which makes each part."""
TERMS = {term.names for rows in ROWS.values() for row in rows for term in row}
