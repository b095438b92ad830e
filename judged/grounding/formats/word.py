"""A Word file with its tracked changes accepted, and without its headers, footers and table of contents."""

from io import BytesIO

import mammoth
from selectolax.lexbor import LexborHTMLParser

from judged.grounding.formats.content import Content, Unreadable
from judged.grounding.formats.web import html_blocks

_STYLES = [
    "p[style-name='Title'] => h1:fresh",
    *(f"p[style-name='Heading {level}'] => h{level + 1}:fresh" for level in range(1, 6)),
    "p[style-name^='TOC '] => !",
    "p[style-name^='Contents '] => !",
]


def read(content: bytes) -> Content:
    converted = mammoth.convert_to_html(
        BytesIO(content),
        style_map="\n".join(_STYLES),
        include_embedded_style_map=False,
        convert_image=lambda _: [],
    )
    page = LexborHTMLParser(converted.value)
    for link in page.css("a[href*='note-ref-']"):  # from a footnote back to its place
        link.decompose()
    if page.body is None or not (blocks := html_blocks(page.body)):
        raise Unreadable("it has no text: if it holds pictures of text, run OCR on them")
    return Content(blocks)
