"""The lists, objects and flags that people and libraries write into the cells of a table."""

import ast
import json
import re
import warnings
from typing import Any

from judged.tables.values import plain
from judged.text.normalise import normalise

_STRING = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_TOKEN = re.compile(
    rf"\s*+(?:(?P<string>{_STRING})|np\.str_\((?P<wrapped>{_STRING})\)|(?P<mark>[][{{}}(),:])|(?P<word>[\w.+-]++))",
    re.DOTALL,
)
_AS_JSON = {"(": "[", ")": "]", "True": "true", "False": "false", "None": "null", "nan": "null"}
_FLAGS = dict.fromkeys(["true", "yes", "y", "1", "1.0", "x", "✓", "بله", "اری", "آری", "درست"], True)
_FLAGS |= dict.fromkeys(["false", "no", "n", "0", "0.0", "خیر", "نه", "نادرست"], False)


def is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return "" if cell is None else getattr(cell, "typed", None) or json.dumps(cell, ensure_ascii=False)


def as_data(cell: Any) -> Any:
    """The list or object that a cell spells in JSON or as Python prints it; any other cell as it is."""
    if not isinstance(cell, str) or (text := cell.strip())[:1] + text[-1:] not in ("[]", "{}", "()"):
        return cell
    for spell in (str, _python_to_json):
        try:
            return plain(json.loads(spell(text), strict=False))
        except (ValueError, SyntaxError, RecursionError):
            continue
    return cell


def _python_to_json(text: str) -> str:
    """Token by token: numpy prints arrays without commas, and Python would glue their strings together."""
    parts: list[str] = []
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token:
            raise ValueError("not a Python literal")
        position = token.end()
        if string := token["string"] or token["wrapped"]:
            part = json.dumps(_unquote(string))
        else:
            part = _AS_JSON.get(token[0].strip(), token[0].strip())
        if part != ",":
            if parts and parts[-1] not in ("[", "{", ":") and part not in ("]", "}", ":"):
                # Strings that touch are one text with a stray quote in it, not two items.
                if not token[0][0].isspace() and text[token.start() - 1] != ",":
                    raise ValueError("not a Python literal")
                parts.append(",")
            parts.append(part)
    return "".join(parts)


def _unquote(string: str) -> str:
    if "\\" not in string:
        return string[1:-1]
    with warnings.catch_warnings(action="ignore"):  # about unknown escapes, which stay as typed
        return str(ast.literal_eval(string.replace("\n", "\\n").replace("\0", "\\0")))


def dig(value: Any, path: str) -> Any:
    """What a path such as `outputs.choices.0.text` leads to, or None. A key may itself hold dots."""
    value = as_data(value)
    if isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value)}
    if not isinstance(value, dict) or path in value:
        return value[path] if isinstance(value, dict) else None
    key = path
    while key := key.rpartition(".")[0]:
        if key in value and (found := dig(value[key], path[len(key) + 1 :])) is not None:
            return found
    return None


def as_label(cell: Any) -> str:
    # One gap in a column of whole numbers makes pandas turn the rest into floats.
    return str(int(cell)) if type(cell) is float and cell.is_integer() else as_text(cell).strip()


def as_list(cell: Any) -> list[Any] | None:
    """The items, if the cell is a list or spells one. Citation marks such as `[1]` are text."""
    if isinstance(cell, list):
        return cell
    items = as_data(cell)
    if isinstance(items, list) and not any(isinstance(item, int | float) for item in items):
        return items
    return None


def as_references(cell: Any) -> str | list[str]:
    if isinstance(cell, dict) and isinstance(cell.get("text"), list):  # SQuAD
        cell = cell["text"]
    items = as_list(cell)
    return as_text(cell) if items is None else [as_text(item) for item in items if not is_empty(item)]


def as_names(cell: Any) -> Any:
    """Tags, tools or keys: a list, or names with commas, semicolons, pipes or line breaks between them."""
    data = as_data(cell)
    if not isinstance(data, str):
        return data
    return [name.strip() for name in re.split("[,،;؛|\n]", data.strip("[] ")) if name.strip()]


def as_flag(cell: Any) -> Any:
    """True or False; any other cell as it is, for the suite's validation to refuse."""
    return _FLAGS.get(normalise(str(cell)), cell)
