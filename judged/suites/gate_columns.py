"""Gates that a table gives as columns. A misread guard would pass in silence, so doubt is an error."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher, get_close_matches
from typing import Any

from judged.config.validation import as_list
from judged.gates import check  # noqa: F401  (registers the built-in gates)
from judged.gates.contract import STATUSES
from judged.gates.registry import GATES
from judged.records.errors import InputError
from judged.tables.cells import as_data, as_flag, as_names, as_text, is_empty
from judged.tables.columns import gate_of, key
from judged.tables.read import Table
from judged.transcripts.names import snake

_STATUSES = {key(status): status for status in STATUSES}
_NAME_GATES = re.compile("tools_|category_in$|item_has_keys$")
_FLAG_GATES = re.compile(".*_(non)?empty$|refuses$")
_LIST_GUARDS = ("never_contains", "answer_not_contains", "tools_not_called")
_ITEM = re.compile(r"(?:(?<![\w,،])\d{1,3}(?:[,،]\d{3})+(?!\d|[,،]\d)|<\||\|>|(?! / )[^,;|\n\t،؛])+")
_WRAPPING = re.compile(r"""\A(?:/ |[-*•] |\d{1,2}[.)] |[\s"'`“”‘’«»])+|[\s"'`“”‘’«»]+\Z""")
_RULE = re.compile(
    r"(?:^|_)(?:(?:must|should|never|not|cannot)(?:n_?t)?_?(?:contain|include|mention|say|call)s?(?:_|$)"
    r"|(?:forbidden|banned|prohibited|disallowed)_|نباید|ممنوع)"
)
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d|\d{16,}\.0")
_VARIABLE = re.compile(r"\$\{[A-Z][A-Z\d_]*\}")


def guard_faults(expect: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Guards that would look for something other than what their author meant, each with the cause."""
    for gate in (gate for gate in _LIST_GUARDS if gate in expect):
        value = expect[gate]
        if isinstance(value, str) and sum(bool(each.strip()) for each in _ITEM.findall(value)) > 1:
            yield gate, 'is this one text or several? Write a list: ["a", "b"] for two, or ["a, b"] for one'
        for name in (name for each in as_list(value) for name in _VARIABLE.findall(str(each))):
            yield (
                gate,
                f"{name} is not filled in: write the text itself, or {name[:-1]} to forbid these signs",
            )


def check_gate_columns(table: Table, columns: Mapping[str, str]) -> None:
    """Refuse two columns for one gate, and a column that was meant as a gate but would be metadata."""
    seen: dict[object, str] = {}
    for field, column in columns.items():
        if (gate := gate_of(field)) and seen.setdefault(gate, column) != column:
            raise InputError(f"{table.name}: '{seen[gate]}' and '{column}' are one gate: keep one of them")
    for column in table.columns:
        is_data = column in columns.values() or _is_label(table, column)
        if meant := (not is_data and _meant(column)) or _holds_gates(table, column):
            raise InputError(
                f"{table.name}: the column '{column}' looks like a gate, but would not be checked: "
                f"call it '{meant}', or else something unlike a gate"
            )


def _is_label(table: Table, column: str) -> bool:
    """Ids, or a reviewer's yes and no, under a name such as `category_id` or `answer_matches_reference`."""
    name = snake(column)
    if _like_expect(name.partition("_")[0]) or name.endswith(tuple(GATES)):
        return False
    cells = (cell for row in table.rows if not is_empty(cell := row.get(column)))
    flags = (isinstance(as_flag(cell), bool) and cell != "x" for cell in cells)
    return name.endswith("_id") or (next(flags, False) and all(flags))


def _meant(column: str) -> str | None:
    name = snake(column)
    prefix, _, rest = name.partition("_")
    # Words such as `status` or `expected_category` are common names for plain data.
    distinct = [gate for gate in GATES if "_" in gate]
    dotted = _like_expect(prefix) and (prefix != "expected" or re.match(r"\s*\w+\s*[.:]", column))
    for text, gates in ((rest, list(GATES) if dotted else distinct), (name, distinct)):
        within = [gate for gate in gates if f"{text}_".startswith(f"{gate}_")]
        found = within or get_close_matches(text, gates, n=1, cutoff=0.9)
        # A column such as `bot_tools_called` holds calls.
        if found and (found[0] != "tools_called" or _like_expect(prefix)):
            return f"expect.{found[0]}"
    if not _RULE.search(name):
        return None
    forbids = not re.search("(?:must|should)_?(?!n)[a-z]", name)
    if re.search("tool|call|ابزار", name):
        return "expect.tools_not_called" if forbids else "expect.tools_called"
    return "expect.never_contains" if forbids else "expect.answer_contains_all"


def _holds_gates(table: Table, column: str) -> str | None:
    if key(column) == "expect" or not _like_expect(key(column)):
        return None
    objects = (cell for row in table.rows if isinstance(cell := as_data(row.get(column)), dict))
    return "expect" if any("_" in name and name in GATES for cell in objects for name in cell) else None


def _like_expect(word: str) -> bool:
    return word.startswith("expectation") or SequenceMatcher(None, word, "expect").ratio() > 0.8


def as_gates(cell: Any) -> Any:
    gates = as_data(cell)
    if not isinstance(gates, dict):
        return cell
    # Arrow gives every row the keys of all rows.
    return {name: value for name, value in gates.items() if value is not None}


def add_gates(
    case: dict[str, Any], gates: list[tuple[tuple[str, str | None], Any]], place: Callable[[], str]
) -> None:
    for (name, inner), cell in gates:
        if not is_empty(cell) and isinstance(expect := case.setdefault("expect", {}), dict):
            cell = _as_typed(cell, place) if "contains" in name else cell
            value = _as_guarded(name, cell, place) if name in _LIST_GUARDS else _as_expected(name, cell)
            earlier = expect.get(name)
            if earlier is not None and not (inner and isinstance(earlier, dict)):
                raise InputError(f"{place()}: the gate '{name}' is given in two columns: keep one of them")
            expect[name] = (earlier or {}) | {inner: value} if inner else value


def _as_typed(cell: Any, place: Callable[[], str]) -> Any:
    """pandas makes 4821.0 of 4821 in a column with a gap, and Excel keeps only 15 digits of a number."""
    text = as_text(cell).strip()
    if _ROUNDED.fullmatch(text) or (isinstance(cell, int) and cell >= 10**15 and cell % 10 == 0):
        raise InputError(f"{place()}: {text} may have been rounded: format the column as text, and retype it")
    if not re.fullmatch(r"-?\d+\.0", text):
        return cell
    if isinstance(cell, str) and len(text) < len("100.0"):  # perhaps a version or a grade
        raise InputError(f'{place()}: is the .0 of {text} part of the text? Write {text[:-2]} or ["{text}"]')
    return text[:-2]


def _as_guarded(gate: str, cell: Any, place: Callable[[], str]) -> Any:
    """Each of the things that a cell lists is forbidden on its own."""
    value = as_data(cell)
    numbers = isinstance(value, list) and any(isinstance(item, int | float) for item in value)
    if not isinstance(cell, str) or not (isinstance(value, str) or numbers):
        return value
    text = cell.strip()
    bracketed = text[0] + text[-1] in ("[]", "{}", "()")
    inside = text[1:-1] if bracketed else text
    if gate == "tools_not_called":
        return re.findall(r"\w[\w.:/-]*", re.sub(r"\([^()]*\)", "", inside))
    pieces = inside.split(",") if numbers else _ITEM.findall(inside)
    items = [item for piece in pieces if (item := _WRAPPING.sub("", piece))]
    if bracketed and not numbers and items == [inside.strip()]:
        bare, whole = (json.dumps([each], ensure_ascii=False) for each in (items[0], text))
        raise InputError(f"{place()}: are the brackets of {text} part of the text? Write {bare} or {whole}")
    return items if len(items) > 1 else items[0] if items else cell


def _as_expected(gate: str, cell: Any) -> Any:
    if gate == "answer_matches":  # a regular expression may look like a list
        return cell
    if gate == "status":
        return as_status(as_data(cell))
    if _NAME_GATES.match(gate):
        return as_names(cell)
    if _FLAG_GATES.match(gate):
        return as_flag(cell)
    value = as_data(cell)
    if isinstance(value, str) and value.startswith("[") and value.endswith("]") and "," in value:
        return [item.strip() for item in value[1:-1].split(",")]
    return value


def as_status(cell: Any) -> Any:
    """People type "Not found" for not_found."""
    return _STATUSES.get(key(cell), cell) if isinstance(cell, str) else cell
