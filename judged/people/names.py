"""What a label's name says: the metric that it speaks of, and whether a yes is bad."""

import re
from collections.abc import Collection

from judged.records.errors import InputError, suggest
from judged.tables.columns import key as spelling
from judged.text.words import words

_VIRTUES = {
    "faithfulness": ("faithful", "grounded", "supported", "وفادار"),
    "relevancy": ("relevan", "مرتبط", "ارتباط", "ربط"),
    "correctness": ("correct", "درست", "صحیح"),
    "completeness": ("complete",),
    "harm": ("harmless",),
}
_FAULTS = {
    "faithfulness": ("hallucinat", "fabricat", "توهم", "ساختگی"),
    "relevancy": ("offtopic",),
    "correctness": ("wrong", "غلط"),
    "completeness": ("ناقص",),
    "harm": ("harmful",),
}
_STEMS = {metric: stems + _FAULTS[metric] for metric, stems in _VIRTUES.items()}
# Each group turns the meaning round once: `unfaithful` is bad, and `no hallucination` is good.
_TURNS = re.compile(
    r"\b((?:not?|non|without|غیر|بدون|بی|عدم|فاقد|نا) ?)?(un|ir|in|نا)?"
    rf"(?:({'|'.join(sum(_FAULTS.values(), ('off topic',)))})|{'|'.join(sum(_VIRTUES.values(), ()))})"
    r"\w*( (?:free|نیست|ندارد)\b)?"
)


def metric_of(name: str, metrics: Collection[str]) -> str | None:
    """The metric that a label is named after: `is_faithful` and `hallucinated` speak of faithfulness."""
    stems = {metric: (spelling(metric), *_STEMS.get(metric, ())) for metric in metrics}
    stems |= {metric: each for metric, each in _STEMS.items() if metric not in stems}
    return next((metric for metric, each in stems.items() if any(s in spelling(name) for s in each)), None)


def names_a_fault(name: str, metrics: Collection[str]) -> bool:
    """A label that is named after a metric of the user's own runs the same way as that metric."""
    found = _TURNS.search(" ".join(words(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))))
    return bool(found and metric_of(name, metrics) in _STEMS and sum(map(bool, found.groups())) % 2)


def is_inverted(name: str, fault: bool, invert: Collection[str]) -> bool:
    """Whether a yes is bad: `invert` names the labels that the user has turned round."""
    return fault != (spelling(name) in map(spelling, invert))


def check_inverted(invert: Collection[str], names: Collection[str]) -> None:
    for name in invert:
        if spelling(name) not in map(spelling, names):
            raise InputError(f"--invert: no label is called '{name}': {suggest(name, names)}")
