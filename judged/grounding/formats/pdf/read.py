"""A PDF's text, or the reason why it has none that can be trusted."""

import logging
import re
from collections import Counter

import playa
from playa.exceptions import PDFEncryptionError

from judged.grounding.formats.content import Content, Unreadable
from judged.grounding.formats.pdf.direction import reads_backwards
from judged.grounding.formats.pdf.layout import blocks_of
from judged.grounding.formats.pdf.lines import UNKNOWN, Line, page_lines
from judged.grounding.formats.pdf.margins import without_margins

_SCAN = "a scan or a picture with no text: run OCR on it"
_GARBLED = "text whose letters cannot be told from its fonts: use the original document, or run OCR on it"
_BACKWARDS = "Persian text that is not stored in reading order: use the original document"
_DAMAGED = "it is damaged, so text may be missing: get a new copy"


class _Damage(logging.Handler):
    """The parser reads past a broken stream or page with only a warning, among many that do not matter."""

    found = False

    def emit(self, record: logging.LogRecord) -> None:
        is_loss = record.name == "playa.pdftypes" or "invalid page" in str(record.msg)
        self.found |= is_loss and record.levelno >= logging.WARNING


def read(content: bytes) -> Content:
    log, damage = logging.getLogger("playa"), _Damage()
    log.addHandler(damage)
    try:
        blocks, missing = _content(playa.parse(content))
    except PDFEncryptionError:
        raise Unreadable("it needs a password: save a copy without one") from None
    finally:
        log.removeHandler(damage)
    return Content(blocks, _DAMAGED if damage.found else missing)


def _content(document: playa.Document) -> Content:
    pages = [page_lines(page) for page in document.pages]
    sizes: Counter[float] = Counter()
    for line in (line for lines in pages for line in lines):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    pages = without_margins(pages, [page.height for page in document.pages], body)
    faults: dict[str, list[int]] = {}
    kept: list[Line] = []
    for page, lines in zip(document.pages, pages, strict=True):
        if fault := _fault(lines) if lines else _SCAN if any(True for _ in page.images) else "":
            faults.setdefault(fault, []).append(page.page_idx + 1)
        else:
            kept += lines
    if not kept:
        raise Unreadable(f"it holds {next(iter(faults), _SCAN)}")
    missing = [f"{_pages(numbers)} {fault}" for fault, numbers in faults.items()]
    return Content(list(blocks_of(kept, body)), "; ".join(missing))


def _fault(lines: list[Line]) -> str:
    text = " ".join(line.text for line in lines)
    # Old Persian fonts put their letters in the places of accented Latin ones.
    if text.count(UNKNOWN) > 0.1 * len(text) or len(re.findall("[\x80-\xff]", text)) > 0.4 * len(text):
        return _GARBLED
    return _BACKWARDS if not text.isascii() and reads_backwards(text) else ""


def _pages(numbers: list[int]) -> str:
    shown = ", ".join(map(str, numbers[:10])) + (f" and {len(numbers) - 10} more" if numbers[10:] else "")
    return f"pages {shown} hold" if numbers[1:] else f"page {shown} holds"
