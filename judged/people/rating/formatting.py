"""An answer's Markdown, as the elements that a rating page builds: a rater reads what a user would have."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_RULES = ["blockquote", "fence", "heading", "hr", "list", "table", "backticks", "emphasis", "strikethrough"]
"""Links, images and HTML stay as they were typed."""


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("zero").enable(_RULES)


def formatted(text: str) -> list[Any] | None:
    """Each element is its tag, its attributes and its children. None for plain text."""
    tokens = _parser().parse(text)
    kinds = {each.type for token in tokens for each in token.children or [token]}
    if kinds <= {"paragraph_open", "paragraph_close", "text"}:
        return None
    return _children(SyntaxTreeNode(tokens))


def _children(node: SyntaxTreeNode) -> list[Any]:
    return [each for child in node.children for each in _elements(child)]


def _elements(node: SyntaxTreeNode) -> list[Any]:
    match node.type:
        case "text":
            return [node.content]
        case "inline":
            return _children(node)
        case "fence" | "code_inline":
            return [["pre" if node.type == "fence" else "code", {}, node.content]]
        case "list_item":
            return [["li", {"value": node.info or None}, *_children(node)]]
    return [["h3" if node.type == "heading" else node.tag, {}, *_children(node)]]
