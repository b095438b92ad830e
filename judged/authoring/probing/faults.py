"""Each kind of fault, planted in the text of an answer. A kind that does not fit the answer yields none."""

import re
from collections.abc import Callable, Iterator, Sequence

from judged.authoring.probing.answer import Answer, Fault
from judged.authoring.probing.names import wrong_names
from judged.authoring.probing.negation import negations
from judged.authoring.probing.numbers import wrong_numbers
from judged.authoring.probing.records import Kind
from judged.text.words import key_words

_REFUSAL = "I'm sorry, but I don't have any information about that."
_REFUSAL_IN_PERSIAN = "متأسفم، در این باره اطلاعاتی ندارم."
_TRIES = 12
_MARKS = re.compile(r"^[^\w\"“«($€£]+|\*+|[ ,]*\0+")
_LEANS = re.compile(
    r"(?:It|Its|They|Their|This|That|These|Those|He|She|His|Her|Yes|No|So|But|And|However|Also|Then|Otherwise"
    r"|این|آن|اما|ولی|پس|بله|خیر|نه)\b"
)
"""On the sentence before it."""
_GAP = re.compile(r"(?<=[^\W_])[ ,،]* (?=\S)")


class Planter:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self._sentences: dict[bool, list[tuple[str, frozenset[str]]]] = {False: [], True: []}
        """By whether they are Persian: sentences that can stand in another answer, with their key words."""
        for answer in answers:
            if sentence := next(_whole_sentences(answer), None):
                self._sentences[answer.persian].append((sentence, frozenset(key_words(sentence))))
        self._kinds: dict[Kind, Callable[[Answer], Iterator[Fault]]] = {
            "number": wrong_numbers,
            "name": wrong_names,
            "negation": negations,
            "invention": self._inventions,
            "refusal": _refusals,
            "truncation": _truncations,
        }

    def faults(self, answer: Answer, kind: Kind) -> Iterator[Fault]:
        """The same kind of fault at each place where it matters. A refusal takes only an invention."""
        if answer.text.strip() and (kind == "invention" or not answer.declines):
            yield from (fault for fault in self._kinds[kind](answer) if fault.text != answer.text)

    def _inventions(self, answer: Answer) -> Iterator[Fault]:
        """Another case's sentence, which nothing that this case was given supports."""
        pool = self._sentences[answer.persian]
        if answer.is_data or not pool:
            return
        known = answer.given_words.union(key_words(f"{answer.text} {answer.asked} {answer.reference}"))
        first = answer.draw % len(pool)
        stride = len(pool) // _TRIES or 1
        tried = (pool[(first + at * stride) % len(pool)] for at in range(min(_TRIES, len(pool))))
        sentence, words = max(tried, key=lambda each: min(len(each[1] - known) / len(each[1]), 0.6))
        new = words - known
        if len(new) > 1 or any(map(str.isdecimal, new)):
            text = answer.text.rstrip()
            gap = " " if "\n" not in text and text[-1] in ".!" else "\n\n"
            yield Fault(sentence if answer.declines else f"{text}{gap}{sentence}", "", sentence)


def _whole_sentences(answer: Answer) -> Iterator[str]:
    for span in () if answer.is_data or answer.case.expects_refusal else answer.statements:
        said = answer.bare[slice(*span)]
        # Only a citation at its end can be left out without leaving a hole.
        if "\0" in said.strip("\0 .,") or "|" in said:
            continue
        sentence = _MARKS.sub("", said).strip()
        whole = sentence.endswith(".") and not sentence[0].islower() and not _LEANS.match(sentence)
        if whole and len(key_words(sentence)) > 2:
            yield sentence


def _refusals(answer: Answer) -> Iterator[Fault]:
    if not answer.case.expects_refusal:
        words = _REFUSAL_IN_PERSIAN if answer.persian else _REFUSAL
        yield Fault(words, "", words, answer.statements[0] if answer.statements else (0, 0))


def _truncations(answer: Answer) -> Iterator[Fault]:
    """It breaks off inside a statement, about half way through all that it states."""
    if not answer.statements:
        return
    middle = (min(answer.statements)[0] + max(answer.statements)[1]) // 2
    for span in sorted(answer.statements, key=lambda span: max(span[0] - middle, middle - span[1])):
        gaps = [gap.start() for gap in _GAP.finditer(answer.bare, *span)]
        if len(gaps) > 2:
            end = gaps[(len(gaps) - 1) // 2]
            yield Fault(answer.text[:end], answer.text[end : span[1]].strip(), "", span)
            return
