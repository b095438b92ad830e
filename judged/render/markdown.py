"""Markdown for a pull request comment, in which users' text makes no markup, link or mention."""

import re
from collections.abc import Iterable, Sequence

from judged.render.console import plain, safe

LIMIT = 60_000
"""Bytes. GitHub takes 65,536 characters in a comment, and a workflow may add some of its own."""
ICONS = {"good": "✅", "warn": "⚠️", "bad": "❌", "neutral": "➖"}

_CUT = "*The rest does not fit in a comment: see report.html.*"
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(r"[\\`*\[\]|~#$<>&]|(?<![^\W_])_|_(?![^\W_])|^[-+]")
# GitHub finds mentions, references and addresses after undoing the escapes. A word joiner hides them.
_FOUND = re.compile(r"@|#(?=\d)|:(?=//)|www(?=\.)|gh(?=-\d)|:(?=[\w+-]{1,40}:)", re.IGNORECASE)
_NAME = re.compile(r"\w[\w./-]*", re.ASCII)


def text(words: str, limit: int = 300) -> str:
    """On one line."""
    line = _FOUND.sub("\\g<0>\u2060", plain(words, limit=limit).plain)
    return _MARKUP.sub(lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), line)


def name(words: str) -> str:
    """An id, a gate or the like: as code where that needs no escape."""
    return f"`{words}`" if len(words) <= 100 and _NAME.fullmatch(words) else text(words, 100)


def command(line: str) -> str:
    line = " ".join(safe(line).splitlines())[:2000]
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", line))])
    return f"{fence}sh\n{line}\n{fence}"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of cells that are Markdown already. Empty without rows."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines]) if lines else ""


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def more(count: int) -> str:
    return f"And {count:,} more in report.html." if count > 0 else ""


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
