"""Finding a suite file on disk, and reading its data."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from judged.config.validation import Place
from judged.config.yaml_file import Decimal, read_yaml
from judged.records.errors import InputError, suggest
from judged.transcripts.data import all_encodable

SUITE_NAMES = ("suite.yaml", "suite.yml", "suite.json")


def read_suite(source: Any) -> tuple[Path | None, Any, Place]:
    """The suite's file, its content, and a way to name its lines. A dict is a suite without a file."""
    if isinstance(source, Mapping):
        return None, all_encodable(dict(source)), lambda *keys: ".".join(["suite", *map(str, keys)])
    if not isinstance(source, str | Path):
        raise InputError(f"a suite is a path, a dict with 'cases' or a table, not {type(source).__name__}")
    path = _find(Path(source).expanduser())
    if path.suffix.lower() == ".json":
        return path, *_read_json(path)
    file = read_yaml(path)
    return path, file.data or {}, file.place


def name_of(path: Path) -> str:
    return path.resolve().parent.name if path.name in SUITE_NAMES else path.stem


def _find(path: Path) -> Path:
    if path.is_dir():
        for name in SUITE_NAMES:
            if (path / name).is_file():
                return path / name
        raise InputError(
            f"{path}: this folder holds no suite.yaml: name the suite's file, or try `judged init`"
        )
    if not path.exists():
        beside = [entry.name for entry in path.parent.iterdir()] if path.parent.is_dir() else []
        raise InputError(
            f"{path}: no such file or folder" + (f": {suggest(path.name, beside)}" if beside else "")
        )
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        raise InputError(f"{path}: a suite is a YAML or JSON file, or a table such as CSV, JSONL or xlsx")
    return path


def _read_json(path: Path) -> tuple[Any, Place]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        block = dict(pairs)
        if len(block) < len(pairs):
            read_yaml(path)  # names the line
            raise InputError(f"{path}: a key is given twice among {', '.join(block)}")
        return block

    @cache
    def lines() -> Place:
        # JSON is YAML, but for escaped emoji; it is read as such only to find the line of a fault.
        try:
            return read_yaml(path).place
        except InputError:
            return lambda *keys: f"{path}: {'.'.join(map(str, keys))}"

    try:
        data = all_encodable(json.loads(path.read_bytes(), parse_float=Decimal.of, object_pairs_hook=unique))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: cannot be read as JSON: {error}") from None
    return data, lambda *keys: lines()(*keys)
