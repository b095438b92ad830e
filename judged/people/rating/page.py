"""The page on which people rate. It is given what they may see, and never the key's systems or cases."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from judged.people.rating.criteria import Asked
from judged.people.rating.formatting import formatted
from judged.people.rating.records import Mode
from judged.people.rating.shown import Shown, ShownTurn
from judged.render.pages import render_page

ASSETS = ["rating.css", "rating_words.js", "rating_item.js", "rating.js"]


def rating_page(
    page: str, mode: Mode, points: int, asked: Sequence[Asked], screens: Sequence[Sequence[Shown]]
) -> str:
    data = {
        "page": page,
        "mode": mode,
        "points": points,
        "criteria": list(map(asdict, asked)),
        "items": list(map(_item, screens)),
    }
    return render_page(__package__, "rating.html", ASSETS, data)


def _item(answers: Sequence[Shown]) -> dict[str, Any]:
    """What two answers share is shown once."""
    first = answers[0]
    same_evidence = all(shown.evidence == first.evidence for shown in answers)
    same_lead_in = all(shown.turns[:-1] == first.turns[:-1] for shown in answers)
    return {
        "question": min(shown.question for shown in answers),
        "references": sorted(first.references),
        **_evidence(first if same_evidence else None),
        "history": _history(first) if same_lead_in else (),
        "answers": [
            _turn(shown.turns[-1])
            | _evidence(None if same_evidence else shown)
            | {"history": () if same_lead_in else _history(shown)}
            for shown in answers
        ],
    }


def _evidence(shown: Shown | None) -> dict[str, Any]:
    return {"contexts": shown.contexts if shown else (), "origins": shown.origins if shown else ()}


def _history(shown: Shown) -> list[dict[str, Any]]:
    return [_turn(turn) | {"message": turn.message, "rated": turn.rated} for turn in shown.turns[:-1]]


def _turn(turn: ShownTurn) -> dict[str, Any]:
    text = turn.answer.strip()
    return {"text": text, "formatted": formatted(text), "steps": turn.steps}
