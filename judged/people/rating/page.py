"""The page on which people rate. It is given what they may see, and never the key's systems or cases."""

from collections.abc import Mapping, Sequence
from typing import Any

from judged.people.rating.records import Mode
from judged.records.scores import Sample
from judged.render.pages import render_page


def rating_page(
    page: str, mode: Mode, points: int, questions: Mapping[str, str], screens: Sequence[Sequence[Sample]]
) -> str:
    data = {
        "page": page,
        "mode": mode,
        "points": points,
        "criteria": [{"name": name, "question": question} for name, question in questions.items()],
        "items": list(map(_item, screens)),
    }
    return render_page(__package__, "rating.html", ["rating.css", "rating_words.js", "rating.js"], data)


def _item(samples: Sequence[Sample]) -> dict[str, Any]:
    """What two answers share is shown once."""
    first = samples[0]
    same_contexts = all(sample.contexts == first.contexts for sample in samples)
    same_history = all(sample.history == first.history for sample in samples)
    return {
        "question": min(sample.question for sample in samples),
        "references": sorted(first.references),
        "contexts": first.contexts if same_contexts else (),
        "history": first.history if same_history else (),
        "answers": [
            {
                "text": sample.answer.strip(),
                "contexts": () if same_contexts else sample.contexts,
                "history": () if same_history else sample.history,
            }
            for sample in samples
        ],
    }
