"""The ways to read one text: as it was typed, and as a person sees it once its Markdown is drawn."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from judged.text.normalise import fold_forms

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_RAISED = "˄"
_SMALL_DIGITS = re.compile(r"([⁰¹²³⁴-⁹₀-₉])(?<![^\W\d].)")
_FRACTION = re.compile(r"([¼-¾⅐-⅞])(?<=\d.)")
_DASH = re.compile("[\u2012-\u2015\u2043\u2212\u2e3a\u2e3b]")
_PERSIAN_SIGNS = dict(zip("٪؟،؛آ", "%?,;ا", strict=True))
_PERSIAN_SIGN = re.compile(f"[{''.join(_PERSIAN_SIGNS)}]")
_MARKDOWN = re.compile(r"[*_`~\\\[<>&|#]|^[ \t]*[-+=]", re.MULTILINE)
_SPACES = dict.fromkeys(("softbreak", "hardbreak", "paragraph_close", "heading_close", "tr_close"), "\n")
_SPACES |= dict.fromkeys(("th_close", "td_close"), " ")
_TAG = re.compile(r"<!--.{0,2000}?-->|</?([a-z]\w*+)[^<>]*>", re.DOTALL | re.IGNORECASE)
_TAG_SHOWS = {"sup": _RAISED} | dict.fromkeys(("br", "p", "div", "li", "tr", "td", "th", "hr"), "\n")
_TAG_SHOWS |= {f"h{level}": "\n" for level in range(1, 7)}


def numbers_apart(text: str) -> str:
    """Keeps 10² from being folded into 102, and 1½ into 11/2."""
    return text if text.isascii() else _FRACTION.sub(r" \1", _SMALL_DIGITS.sub(rf"{_RAISED}\1", text))


def fold_signs(text: str) -> str:
    """As `fold_forms`, with every dash as a hyphen."""
    return text if text.isascii() else _DASH.sub("-", fold_forms(text)).replace("\u2044", "/")


@lru_cache(maxsize=64)
def fold(text: str) -> str:
    return fold_signs(numbers_apart(text))


def spellings(text: str) -> Iterator[str]:
    """Folded and in lower case. People write a half-space as a space, or leave it out."""
    for each in (text, text.replace("\u200c", " ")) if "\u200c" in text else (text,):
        folded = fold(each).casefold()
        yield folded if folded.isascii() else _PERSIAN_SIGN.sub(lambda sign: _PERSIAN_SIGNS[sign[0]], folded)


def readings(text: str) -> Iterator[str]:
    """The text, and then what it shows. Rendering is slow, so it waits until it is asked for."""
    yield text
    if _MARKDOWN.search(text):
        yield _rendered(text)


@lru_cache(maxsize=256)
def _rendered(text: str) -> str:
    return "".join(_shown(_parser().parse(text))).strip()


def _shown(tokens: Iterable["Token"]) -> Iterator[str]:
    for token in tokens:
        if token.children:
            yield from _shown(token.children)
        elif token.type in ("html_inline", "html_block"):
            yield html.unescape(_TAG.sub(_tag_shows, token.content))
        elif token.type == "list_item_open" and token.info:
            yield f"{token.info}{token.markup} "
        else:
            yield token.content or _SPACES.get(token.type, "")


def _tag_shows(tag: re.Match[str]) -> str:
    return "" if tag[0].lower() == "</sup>" else _TAG_SHOWS.get((tag[1] or "").lower(), "")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable(["table", "strikethrough"])
