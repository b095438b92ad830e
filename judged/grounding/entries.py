"""What can be quoted from the sections, apart from the titles that lead to it: headings and FAQ questions."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from judged.grounding.documents import Section
from judged.text.sentences import sentence_spans
from judged.text.words import words

# A line break inside a wrapped paragraph, as against one before a list item or a new `Label: value` line.
_WRAP = re.compile(
    r"(?<![:\n])\n(?![ \t]*+(?:[-*+•>|#]|\d{1,3}[.)]\s|(?:[^\s:]{1,20} ){0,2}[^\s:]{1,20}:\s))"
)
_QUESTION_END = re.compile(r"[?؟](?:[*_]|</\w+>)*+(?:;?\s+|$)")
_ROW_ENDS_IN_QUESTION = re.compile(r"([^?؟\n]+); ([^:;\n]+: [^;\n]+[?؟])")
_FINISHED = re.compile(r"[.!?؟。][\"'»”)*]*\s*$")
_MARKED_TITLE = re.compile(r"(?i:q|question|س|سوال|سؤال|پرسش) ?\d*[:.)] [^;]*|\*\*[^*.]+\*\*:?|<h\d.*</h\d>")
_NUMBERING = re.compile(r"^(?:\w+ )?\d+(?:\.\d+)*[.):] |^\d+(?:\.\d+)+ ")
_UNPUNCTUATED = re.compile(r"(?![-*+•>|`])[^.!。;؛:=]+(?<![,،]):?")
_TITLE_WORDS = 10
_ASKING = frozenset(words("how what when where which who why is are can does آیا چطور چگونه چرا"))
_STATING = frozenset(words("is are was were has have can must will است هست نیست دارد دارند شود باشد"))


class Entry(NamedTuple):
    section: Section
    titles: str
    text: str

    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in sentence_spans(_WRAP.sub(" ", self.text))]


def entries(sections: Iterable[Section]) -> Iterator[Entry]:
    """The sections without their planted sentences, cut at the titles inside them."""
    for _, run in groupby(sections, lambda section: (section.id.partition("§")[0], section.heading)):
        yield from _under_one_heading([each.clean for each in run if not each.is_heading])


def _under_one_heading(sections: list[Section]) -> Iterator[Entry]:
    """A title that ends a section stands over the sections after it, up to the next title."""
    above, text_is_due = "", True
    for section in sections:
        if not section.text:
            above = ""
            continue
        # A few bare words after a question, or as all that a heading has under it, are the answer.
        is_all = section is sections[-1] and "\n" not in section.text
        for title, text in _parts(section.text, text_is_due and bool(is_all or _QUESTION_END.search(above))):
            if not text:
                above = title
            elif title and not text_is_due:
                above = ""
            text_is_due = not text
            if text:
                yield Entry(section, f"{section.heading}\n{above}\n{title}", text)


def _parts(text: str, is_answer: bool) -> Iterator[tuple[str, str]]:
    """Each title with the text under it. Either may be empty."""
    title, body = "", list[str]()
    if row := _ROW_ENDS_IN_QUESTION.fullmatch(text):
        text = f"{row[2]}\n{row[1]}"
    lines = text.split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if body:
            may_be_title = bool(_FINISHED.search(body[-1]))
        elif title:
            may_be_title = bool(_FINISHED.search(following)) and not _QUESTION_END.search(title)
        else:
            may_be_title = not is_answer or bool(_MARKED_TITLE.fullmatch(line))
        pieces = [(True, line)] if may_be_title and _is_title(line.strip(), following) else _questions(line)
        for is_title, piece in pieces:
            if is_title and body:
                yield title, "\n".join(body).strip()
                title, body = piece, []
            elif is_title:
                title = f"{title}\n{piece}"
            elif body or any(map(str.isalnum, piece)):
                body.append(piece)
    yield title, "\n".join(body).strip()


def _questions(line: str) -> Iterator[tuple[bool, str]]:
    """The line cut around its questions, and whether each piece is one."""
    start = 0
    for mark in _QUESTION_END.finditer(line):
        asked = start + sentence_spans(line[start : mark.start() + 1])[-1][0]
        if len(line[start:asked].split()) > 1:  # a single word is a label, such as "Q."
            yield False, line[start:asked]
        yield True, line[asked : mark.end()]
        start = mark.end()
    if line[start:]:
        yield False, line[start:]


def _is_title(line: str, following: str) -> bool:
    """Marked as one, or a short line with no full stop that asks something or states nothing."""
    if _QUESTION_END.search(line):
        return False
    if _MARKED_TITLE.fullmatch(line):
        return True
    line = _NUMBERING.sub("", line)
    if following[:1].islower() or len(line.split()) > _TITLE_WORDS or not _UNPUNCTUATED.fullmatch(line):
        return False
    found = words(line)
    # In "Windows 11 setup" the number is part of a name.
    has_value = not all(map(str.isalpha, found)) and (len(found) > 3 or not line[0].isalpha())
    if line.endswith(":"):
        return not has_value
    if _ASKING.intersection(found[:1]):
        return True
    # A line that was only wrapped is about as long as the next one.
    return 2 * len(line) < len(following) or (_STATING.isdisjoint(found) and not has_value)
