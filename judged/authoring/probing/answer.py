"""A passing answer, read for the places where a fault would matter."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from zlib import crc32

from judged.records.replies import Reply
from judged.records.verdicts import CaseResult
from judged.text.claims import claim_spans
from judged.text.language import is_persian
from judged.text.refusals import refuses
from judged.text.sentences import Span
from judged.text.words import key_words
from judged.transcripts.data import parsed

MOST_PLACES = 4
"""At which one kind of fault is tried, one at a time."""
LETTER = r"[\w\u200c]"

_NO_FACT = re.compile(
    r"```.*?```|`[^`\n]*`|\]\([^)\s]*\)|https?://\S+|www\.\S+|</?[a-z][^<>\n]*>|【[^】\n]*】"
    r"|[\[(]?D\d+ ?§ ?\d+[\])]?|\[\^?\d[\d, ]*\]|\b(?i:passage|source|document|context|step)s? \d+(?:, \d+)*"
    r"(?: and \d+)?|^[ \t>*]*\d{1,3}[.)](?=\** )|^[ \t]*#+ [^\n]*|^[^\n]*\|[^\n]*\n[ |:-]*--[ |:-]*$",
    re.DOTALL | re.MULTILINE,
)
"""Code, links, citations, the numbers of a list, headings, and a table's head."""
_JSON_KEY = re.compile(r'"[^"\n]*"\s*:|\\u\w{4}')
_ASKS_OR_LEADS_IN = re.compile(r"[?؟:][\W_]*$")
_OF_THE_SPEAKER = re.compile(
    r"\b(?:I|[Ll]et (?:me|us)|me|[Hh]ope|[Tt]hanks?|[Ss]orry|[Ff]eel free"
    r"|[Hh]ere(?:['’]s| is| are)|question)\b"
    r"|امیدوارم|متأسفم|ممنون|سلام\b|در خدمت|س[ؤو]ال|خوشحال|^چه "
)


class Fault(NamedTuple):
    text: str
    """The whole answer, with the fault in it."""
    was: str
    now: str
    within: Span = (0, 0)
    """The statement of the untouched answer that holds `was`."""


class Answer:
    """The reply to a case's last turn."""

    def __init__(self, result: CaseResult, reply: Reply, seed: int) -> None:
        self.case, self.attempt, self.reply, self.text = result.case, result.attempt, reply, reply.text
        self.draw = crc32(f"{seed} {self.case.id}".encode(errors="replace"))
        """Stands in for a random number, so that a case's faults do not depend on the other cases."""
        self.is_data = reply.data is not None and isinstance(parsed(self.text), dict | list)
        self.asked = " ".join(self.case.turns)
        self.declines = refuses(reply, self.case.turns)
        sample = self.text if any(map(str.isalpha, self.text)) else self.asked
        self.persian = not sample.isascii() and is_persian(sample)
        self.evidence = "\n".join(self.attempt.contexts)
        self.reference = "\n".join(self.case.references)
        self.given_words = set(key_words(self.evidence))
        self.bare = self.text
        """Of the same length as the text, with a blank for all that states no fact."""
        self.statements: list[Span] = []
        """The one that most nearly answers the question comes first."""
        if self.is_data:
            self.bare, self.statements = _blanked(_JSON_KEY, self.text), [(0, len(self.text))]
        elif not self.declines:
            self.bare = _blanked(_NO_FACT, self.text)
            self.statements = self._ranked()

    def places(self, found: Iterable[re.Match[str]]) -> Iterator[list[tuple[re.Match[str], Span]]]:
        """Figures or names in groups, from those that a right answer must hold to those that it may.

        These are the reference's, then those of each statement, and last those that only repeat the user.
        """
        if not self.statements or not (matches := list(found)):
            return
        placed = [
            (match, span)
            for span in self.statements
            for match in matches
            if span[0] <= match.start() < span[1]
        ]
        new = [each for each in placed if not holds(self.asked, each[0][0])]
        yield [each for each in new if holds(self.reference, each[0][0])]
        for span in self.statements:
            yield [each for each in new if each[1] == span]
        yield placed[:1]

    def swapped(self, was: str, now: str, within: Span) -> Fault:
        """Wherever the answer says it, as a model that believed it would."""
        text = self.text
        for start in reversed(list(_starts(self.bare, was))):
            text = f"{text[:start]}{now}{text[start + len(was) :]}"
        return Fault(text, was, now, within)

    def _ranked(self) -> list[Span]:
        asked, right = set(key_words(self.asked)), set(key_words(self.reference))
        worth: dict[Span, float] = {}
        for span in claim_spans(self.text):
            said = self.bare[slice(*span)]
            if not any(map(str.isalnum, said)) or _ASKS_OR_LEADS_IN.search(said):
                continue
            words = set(key_words(said))
            given = len(words & self.given_words) / (len(words) or 1)
            has_figure = any(map(str.isdecimal, said))
            if has_figure or (given > 0.6 and len(words) > 2) or not _OF_THE_SPEAKER.search(said):
                # Sympathy repeats the question too, but draws nothing from the evidence.
                tells = not self.evidence or has_figure or (words - asked) & self.given_words
                nearness = 3 * len(words & right) + min(len(words & asked), 3) + given + has_figure
                worth[span] = nearness + 100 * bool(tells)
        least = 100 * any(each >= 100 for each in worth.values())
        return sorted((span for span in worth if worth[span] >= least), key=lambda span: -worth[span])


def holds(text: str, words: str) -> bool:
    return any(True for _ in _starts(text, words))


def _starts(text: str, words: str) -> Iterator[int]:
    """Where they stand whole: 5 is not in 15 or 5.2, nor Ann in Anna."""
    start = text.find(words)
    while start >= 0:
        end = start + len(words)
        if not _runs_on(words[0], text[max(start - 2, 0) : start][::-1]) and not _runs_on(
            words[-1], text[end : end + 2]
        ):
            yield start
        start = text.find(words, end)


def _runs_on(edge: str, beyond: str) -> bool:
    if edge.isdecimal():
        return beyond[:1].isdecimal() or (beyond[:1] in ".,:٫٬" and beyond[1:].isdecimal())
    return beyond[:1].isalnum()


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: "\0" * len(found[0]), text)
