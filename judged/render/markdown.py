"""Markdown for a pull request comment, in which users' text makes no markup, link or mention."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from judged.render.blocks import (
    Block,
    Chart,
    Command,
    Facts,
    Headline,
    Line,
    Listing,
    Panel,
    Table,
    Words,
    filled,
    spans,
)
from judged.render.console import plain, safe

LIMIT = 60_000
"""Bytes. GitHub takes 65,536 characters in a comment, and a workflow may add some of its own."""

_ICONS = {"": "", "info": "", "good": "✅ ", "warn": "⚠️ ", "bad": "❌ ", "neutral": "➖ "}
_CUT = "*The rest does not fit in a comment: see report.html.*"
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(
    r"(?P<interval>(?<=[\d%] )\[[-+\d.%]+, [-+\d.%]+\](?![(\[]))"  # makes no link, and reads better unescaped
    r"|[\\`*\[\]|~#$<>&]|(?<![^\W_])_|_(?![^\W_])|^[-+](?!\d)"
)
# GitHub finds mentions, references and addresses after undoing the escapes. A word joiner hides them.
_FOUND = re.compile(r"@|#(?=\d)|:(?=//)|www(?=\.)|gh(?=-\d)|:(?=[\w+-]{1,40}:)", re.IGNORECASE)
_NAME = re.compile(r"\w[\w./-]*", re.ASCII)


def draw(blocks: Sequence[Block]) -> str:
    return document(_blocks(blocks, 3))


def _blocks(blocks: Sequence[Block], level: int) -> Iterator[str]:
    for listed, group in groupby(
        filled(blocks), lambda each: isinstance(each, Line) and each.style != "notice"
    ):
        drawn = [part for block in group for part in _block(block, level)]
        # The lines of a panel that follow each other make a list.
        if listed and level > 3 and len(drawn) > 1:
            drawn = [_bullets(drawn)]
        yield from drawn


def _block(block: Block, level: int) -> Iterator[str]:
    match block:
        case Headline():
            yield f"## {_ICONS[block.tone]}{text(block.text, 600)}"
        case Line():
            yield ("> " if block.style == "notice" else "") + _ICONS[block.tone] + _words(block.words)
        case Command():
            yield _command(block.line)
        case Facts():
            yield _bullets(f"{text(label)}: {_words(words)}" for label, words in block.rows)
        case Chart():
            yield from _blocks([*block.beside, *block.instead], level)
        case Table():
            heads, rows, rest = block.in_text()
            yield table([text(str(each.head)) for each in heads], ([*map(_words, row)] for row in rows))
            yield rest
        case Listing():
            yield from _block(block.as_table(), level)
        case Panel():
            yield f"{'#' * level} {text(block.title)}" + (f"\n*{text(block.aside)}*" if block.aside else "")
            yield from _blocks(block.blocks, level + 1)


def _words(words: Words) -> str:
    parts = []
    for span in spans(words):
        shown = name(span.text) if span.kind == "name" else text(span.text, span.limit)
        parts += [span.before, f"**{shown}**" if span.kind == "strong" else shown, span.after]
    return "".join(parts)


def text(words: str, limit: int = 300) -> str:
    """On one line."""
    line = _FOUND.sub("\\g<0>\u2060", plain(words, limit=limit).plain)
    return _MARKUP.sub(lambda match: match["interval"] or _ENTITIES.get(match[0], f"\\{match[0]}"), line)


def name(words: str) -> str:
    """An id, a gate or the like: as code where that needs no escape."""
    return f"`{words}`" if len(words) <= 100 and _NAME.fullmatch(words) else text(words, 100)


def _command(line: str) -> str:
    line = " ".join(safe(line).splitlines())[:2000]
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", line))])
    return f"{fence}sh\n{line}\n{fence}"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of cells that are Markdown already. Empty without rows."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines]) if lines else ""


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def document(blocks: Iterable[str]) -> str:
    """As many of the blocks as fit, so the most important come first."""
    kept, size = [], len(_CUT)
    for block in filter(None, blocks):
        size += len(block.encode()) + 2
        if size > LIMIT - 1:
            kept.append(_CUT)
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"
