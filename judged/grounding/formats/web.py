"""The content of a web page, without what leads around the site."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from judged.grounding.formats.content import RAISED, Content, Unreadable, may_be_heading, table_blocks
from judged.grounding.passages import Block

_NOT_TEXT = "script, style, template, noscript, svg, canvas, iframe, object, select, textarea, audio, video"
_NAVIGATION = """nav, search, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=search],
    [role=dialog], [role=alertdialog]"""
_NAMED_NAVIGATION = re.compile(
    r"(?:^|\s)(?:(?:site|page|main|top|side)[-_]?)?"
    r"(?:nav(?:bar|igation|header|footer)?|sidebar|breadcrumbs?|footer|toc|cookie[-_]?(?:banner|consent|notice))"
    r"(?=\s|$)",
    re.IGNORECASE,
)
_UNSEEN = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)\b", re.IGNORECASE)
_OPENERS = ("aria-controls", "data-target", "data-bs-target", "href")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BOLD_LINE = 7
_LISTS = ("ul", "ol")
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main ol p pre section summary table tbody td
    tfoot th thead tr ul""".split()  # noqa: SIM905
)
_ANY_BLOCK = ", ".join(sorted(_BLOCKS))
_STRUCTURE = ", ".join([*_HEADINGS, "table"])
_WIDEST = 100


def read(content: bytes) -> Content:
    page = LexborHTMLParser(content, encoding=True)
    if page.body is not None and _is_binary(page.body.text()):
        raise Unreadable("it is not a web page: give it the ending of its own format")
    _remove(page.css(_NOT_TEXT))
    if page.body is not None:
        _remove(_hidden(page.body))
    for picture in page.css("td img[alt]"):  # a tick or a cross
        picture.replace_with(f" {picture.attrs['alt'] or ''} ")
    marked = page.css("main, [role=main]")
    root = max(marked, key=_letters) if any(map(_letters, marked)) else page.body
    if root is not None:
        _remove(_navigation(root))
    if root is None or not (blocks := html_blocks(root)):
        raise Unreadable("the page has no text: if a script writes it, save the page from a browser")
    return Content(blocks)


def html_blocks(root: LexborNode) -> list[Block]:
    return list(_blocks(root))


def _is_binary(text: str) -> bool:
    return len(re.findall("[\x01-\x08\x0e-\x1f]", text)) > len(text) / 100


def _remove(nodes: Iterable[LexborNode]) -> None:
    for node in reversed(list(nodes)):
        node.decompose(recursive=False)


def _hidden(body: LexborNode) -> Iterator[LexborNode]:
    """What no reader sees. A closed tab, a folded answer and a page that waits for its script are seen."""
    opened = {
        name.removeprefix("#")
        for attribute in _OPENERS
        for node in body.css(f"[{attribute}]")
        for name in (node.attrs.get(attribute) or "").split()
    }
    half = _letters(body) / 2
    for node in body.css("body :is([hidden], [style])"):
        if "hidden" in node.attrs or _UNSEEN.search(node.attrs.get("style") or ""):
            is_page = node.css_first("main, h1") and _letters(node) > half
            if not (is_page or node.attrs.get("id") in opened or _unfolds(node)):
                yield node


def _unfolds(node: LexborNode) -> bool:
    if node.attrs.get("hidden") == "until-found" or node.attrs.get("role") == "tabpanel":
        return True
    before = node.prev
    while before is not None and not (before.is_element_node and _letters(before)):
        before = before.prev
    if before is None or not _is_block(node):
        return False
    # A question may be followed by a sign, such as "+".
    return bool(before.css_first("[aria-expanded]") or re.search(r"[?؟]\W*$", before.text()))


def _navigation(root: LexborNode) -> Iterator[LexborNode]:
    half = _letters(root) / 2
    yield from root.css(_NAVIGATION)
    for node in root.css("header, footer, aside"):
        # Inside an article these hold its title, its notes and its warnings.
        is_of_site = not any(each.tag in ("article", "main", "section") for each in _above(node))
        if is_of_site and root.tag == "body" and _letters(node) < half and not _is_only_title(node, root):
            yield node
    for node in root.css("[class], [id]"):
        names = f"{node.attrs.get('class') or ''} {node.attrs.get('id') or ''}"
        # A section that is about navigation gets that word for its id.
        is_named = _NAMED_NAVIGATION.search(names) and node.tag not in ("section", *_HEADINGS)
        if is_named and _letters(node) < half:
            yield node
    # A button that opens an answer holds the question. A link with no word in it is a heading's anchor.
    yield from (
        node
        for node in root.css("button:not([aria-expanded]), a[href^='#']")
        if not _letters(node) or (node.tag == "button" and not _is_question(node))
    )
    # Such as "Skip to content".
    yield from (node for node in root.css("body > a[href^='#']") if _stands_alone(node))
    data = [*(table for table in root.css("table") if not _is_for_layout(table)), *root.css("li, dd")]
    in_data = {node.mem_id for whole in data for node in whole.css("*") if node.mem_id != whole.mem_id}
    yield from (
        node
        for node in root.css("p, ul, ol, div, table, td")
        if node.mem_id not in in_data and _is_links(node)
    )


def _is_links(node: LexborNode) -> bool:
    links = node.css("a[href]:not([href^='mailto:']):not([href^='tel:'])")
    if not links or sum(map(_letters, links)) < _letters(node):
        return False
    return not node.css_first(", ".join(_HEADINGS)) and not _is_question(node)


def _stands_alone(node: LexborNode) -> bool:
    beside = (each for each in (node.prev, node.next) if each is not None and not _is_block(each))
    return not any(map(_letters, beside)) and not _is_block(node) and not _is_question(node)


def _is_only_title(node: LexborNode, root: LexborNode) -> bool:
    return bool(node.css_first("h1")) and len(root.css("h1")) == 1


def _is_question(node: LexborNode) -> bool:
    return len(node.css("a")) < 2 and node.text().rstrip().endswith(("?", "؟"))


def _above(node: LexborNode) -> Iterator[LexborNode]:
    while parent := node.parent:
        yield (node := parent)


def _letters(node: LexborNode) -> int:
    return len(re.sub(r"[\W_]+", "", node.text()))


def _blocks(parent: LexborNode) -> Iterator[Block]:
    """A term or a summary leads the block after it."""
    lead = ""
    for node, blocks in _parts(parent):
        for block in blocks:
            if node is not None and node.tag in ("dt", "summary") and not block.level:
                lead += f"{block.text}\n"
            elif lead and block.level:
                yield from (Block(0, lead.strip()), block)
                lead = ""
            else:
                yield Block(block.level, lead + block.text)
                lead = ""
    if lead:
        yield Block(0, lead.strip())


def _parts(parent: LexborNode) -> Iterator[tuple[LexborNode | None, Iterable[Block]]]:
    for is_block, nodes in groupby(parent.iter(include_text=True), _is_block):
        if is_block:
            yield from ((node, _block(node)) for node in nodes)
        else:
            yield None, _paragraphs(list(nodes))


def _is_block(node: LexborNode) -> bool:
    return node.tag in _BLOCKS or (node.is_element_node and node.css_first(_ANY_BLOCK) is not None)


def _block(node: LexborNode) -> Iterator[Block]:
    if node.tag in _HEADINGS:
        if title := _line(node):
            yield Block(_HEADINGS[node.tag], title)
    elif node.tag == "pre":
        if code := node.text().strip("\n").rstrip():
            yield Block(0, code)
    elif node.tag in _LISTS and not node.css_first(_STRUCTURE):
        if items := "\n".join(_items(node)):
            yield Block(0, items)
    elif node.tag == "table" and not _is_for_layout(node):
        yield from _table(node)
    else:
        yield from _blocks(node)


def _paragraphs(nodes: list[LexborNode]) -> Iterator[Block]:
    """Two line breaks part paragraphs too."""
    lines = [" ".join(line.split()) for line in "".join(map(_inline, nodes)).split("\n")]
    text = "\n".join(lines).strip()
    is_bold = all(node.tag in ("b", "strong") or not _inline(node).strip() for node in nodes)
    if is_bold and "\n" not in text and may_be_heading(text):
        yield Block(_BOLD_LINE, text)
    else:
        yield from (Block(0, each) for each in re.split(r"\n{2,}", text) if any(map(str.isalnum, each)))


def _inline(node: LexborNode) -> str:
    if node.is_text_node:
        return re.sub(r"\s+", " ", node.text_content or "").replace("\xad", "")
    if node.tag == "br":
        return "\n"
    style = node.attrs.get("style") if node.is_element_node else ""
    if node.tag in ("del", "s", "strike") or "line-through" in (style or ""):  # an old price
        return ""
    text = "".join(map(_inline, node.iter(include_text=True)))
    if node.tag == "sup" and text.isdecimal():
        return text.translate(RAISED)
    return f" {text} " if node.tag in _BLOCKS else text


def _line(node: LexborNode) -> str:
    return " ".join(_inline(node).split())


def _items(node: LexborNode) -> Iterator[str]:
    number = _count(node, "start", 10**9)
    for item in node.iter(include_text=True):
        blocks = _block(item) if _is_block(item) else _paragraphs([item])
        if text := "\n".join(block.text for block in blocks).replace("\n", "\n  "):
            yield f"{number}. {text}" if node.tag == "ol" else f"- {text}"
            number += 1


def _is_for_layout(table: LexborNode) -> bool:
    holds_structure = any(cell.css_first(_STRUCTURE) for cell in table.css("td"))
    is_one_column = all(len(_cells(row)) < 2 for row in table.css("tr"))
    return table.attrs.get("role") in ("presentation", "none") or holds_structure or is_one_column


def _table(table: LexborNode) -> Iterator[Block]:
    if (caption := table.css_first("caption")) and (title := _line(caption)):
        yield Block(0, title)
    rows = table.css("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in _cells(row):
            while column in grid[number]:
                column += 1
            columns = range(column, column + _count(cell, "colspan", _WIDEST))
            for spanned in grid[number : number + _count(cell, "rowspan", len(rows))]:
                spanned |= dict.fromkeys(columns, _line(cell))
    texts = [[cells.get(column, "") for column in range(max(cells, default=0) + 1)] for cells in grid]
    yield from table_blocks(texts, len(list(takewhile(_is_head, rows))))


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def _is_head(row: LexborNode) -> bool:
    return (row.parent is not None and row.parent.tag == "thead") or all(
        cell.tag == "th" or sum(map(_letters, cell.css("b, strong"))) >= _letters(cell)
        for cell in _cells(row)
    )


def _count(node: LexborNode, attribute: str, most: int) -> int:
    typed = re.match(r"\s*(\d{1,9})", node.attrs.get(attribute) or "")
    return max(1, min(int(typed[1]), most)) if typed else 1
