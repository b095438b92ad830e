"""The terminal, on which users' text is neither markup nor an escape code."""

import io
import os
import re
from typing import IO

from rich.console import Console, RenderableType
from rich.text import Text

from judged.config.secrets import mask
from judged.text.wording import cut

# Control characters, and the overrides that would turn the rest of a line around.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], mask(text))


def plain(text: str, style: str = "", limit: int | None = None) -> Text:
    """Text to show as it is. With a limit it is also put on one line."""
    if limit:
        text = cut(" ".join(mask(text)[: limit * 4].split()), limit)
    return Text(safe(text), style=style)


def make_console(file: IO[str] | None = None) -> Console:
    console = Console(file=file, markup=False, emoji=False, highlight=False, force_jupyter=False)
    if not (console.is_terminal or "COLUMNS" in os.environ):
        console.width = 160  # a log is not 80 columns wide, and a broken line cannot be searched for
    return console


def as_text(view: RenderableType) -> str:
    return _recorded(view).export_text().rstrip()


def as_html(view: RenderableType) -> str:
    page = '<pre style="line-height: 1.35; white-space: pre-wrap; unicode-bidi: plaintext">{code}</pre>'
    return _recorded(view).export_html(inline_styles=True, code_format=page)


def _recorded(view: RenderableType) -> Console:
    console = make_console(io.StringIO())
    console.record, console.width = True, 110
    console.print(view)
    return console
