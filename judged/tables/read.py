"""Tables, from wherever users keep them: files, Hugging Face data sets, DataFrames and lists."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from judged.records.errors import InputError, suggest
from judged.tables.grids import name_columns, read_csv, read_workbook
from judged.tables.json_records import read_json
from judged.tables.values import HeaderHint, Table, check_size, plain

__all__ = ["YAML", "Table", "is_table", "read_table"]

CSV = (".csv", ".tsv")
JSON = (".json", ".jsonl", ".ndjson")
YAML = (".yaml", ".yml")
WORKBOOK = (".xlsx", ".xlsm", ".xls")
SUFFIXES = (*CSV, *JSON, *YAML, *WORKBOOK, ".parquet")


def is_table(source: object) -> bool:
    """Whether `read_table` takes this kind of source. A JSON or YAML file may still hold something else."""
    if not isinstance(source, str | os.PathLike) or str(source).startswith("hf:"):
        return True
    path, _ = _split_sheet(Path(source))
    if path.is_dir():
        return (path / "state.json").is_file() or (path / "dataset_dict.json").is_file()
    return path.suffix.lower() in SUFFIXES


def read_table(source: Any, header_hint: HeaderHint | None = None) -> Table:
    """Read a path (`book.xlsx#Sheet` too), `hf:NAME`, a DataFrame, a Dataset or a list of records.

    `header_hint` knows the column names to look for, and so finds the header and the sheet.
    """
    if not isinstance(source, str | os.PathLike):
        return _read_object(type(source).__name__, source, header_hint)
    if str(source).startswith("hf:"):
        return _read_hub(str(source))
    try:
        return _read_path(*_split_sheet(Path(source)), header_hint)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from error


def read_text(path: Path) -> str:
    check_size(path, path.stat().st_size)
    content = path.read_bytes()
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: this is not UTF-8 text: save the file as UTF-8 (in Excel, as 'CSV UTF-8')"
        ) from error
    if text.startswith("```"):
        raise InputError(f"{path}:1: remove the code fence (```) from the first and the last line")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _split_sheet(path: Path) -> tuple[Path, str | None]:
    file, _, sheet = path.name.rpartition("#")
    return (path.with_name(file), sheet) if file.lower().endswith(WORKBOOK) else (path, None)


def _read_path(path: Path, sheet: str | None, hint: HeaderHint | None) -> Table:
    name, suffix = str(path), path.suffix.lower()
    check_size(path, path.stat().st_size)
    if not is_table(path):
        raise InputError(f"{path}: a table is a saved Dataset folder or ends in {', '.join(SUFFIXES)}")
    if path.is_dir() or suffix == ".parquet":
        return _read_arrow(path)
    if suffix in WORKBOOK:
        return read_workbook(path, sheet, hint)
    if suffix in CSV:
        return read_csv(name, read_text(path), hint)
    if suffix in YAML:
        return _read_yaml(path, hint)
    values, lines = read_json(name, read_text(path))
    if len(values) == 1 and isinstance(values[0], dict) and suffix == ".json":
        return _numbered(name, _records_in(name, values[0], hint))
    return _table(name, values, lambda index: f"{name}:{lines[index]}")


def _read_yaml(path: Path, hint: HeaderHint | None) -> Table:
    from judged.config.yaml_file import read_yaml

    file = read_yaml(path)
    data = _plain_at(str(path), file.data)
    if isinstance(data, dict):
        return _numbered(str(path), _records_in(str(path), data, hint))
    return _table(str(path), data if isinstance(data, list) else [data], file.place)


def _read_arrow(path: Path) -> Table:
    import pyarrow

    from judged.tables.parquet import read_parquet

    try:
        if path.is_file():
            return _numbered(str(path), read_parquet(path))
        if (path / "dataset_dict.json").is_file():
            splits = json.loads(read_text(path / "dataset_dict.json"))["splits"]
            return _read_arrow(path / _only_split(str(path), splits, f"{path}{os.sep}"))
        files = [
            path / file["filename"] for file in json.loads(read_text(path / "state.json"))["_data_files"]
        ]
        check_size(path, sum(file.stat().st_size for file in files))
        parts = [pyarrow.ipc.open_stream(file.read_bytes()).read_all() for file in files]
        return _numbered(str(path), [row for part in parts for row in part.to_pylist()])
    except (pyarrow.ArrowException, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not a readable Parquet file or saved Dataset: {error}") from error


def _read_hub(source: str) -> Table:
    """`hf:NAME`, `hf:NAME:SPLIT` or `hf:NAME:CONFIG:SPLIT`."""
    name, *rest = source.removeprefix("hf:").split(":", 2)
    if name and is_table(name) and Path(name).is_dir():
        return read_table(Path(name, *rest))
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    try:
        from datasets import load_dataset
    except ImportError as error:
        raise InputError(f"{source} needs the extra 'datasets': pip install 'datasets>=4'") from error
    try:
        splits = load_dataset(name, rest[0] if len(rest) == 2 else None)
    except Exception as error:  # the hub, the network and each file format have errors of their own
        raise InputError(f"{source} could not be loaded: {error}") from error
    split = rest[-1] if rest else _only_split(source, splits, f"{source}:")
    if split not in splits:
        raise InputError(f"{source}: there is no split '{split}': {suggest(split, map(str, splits))}")
    check_size(source, splits[split].data.nbytes)
    return _numbered(source, splits[split].to_list())


def _only_split(name: str, splits: Iterable[str], prefix: str) -> str:
    *others, last = splits
    if others:
        raise InputError(
            f"{name} has the splits {', '.join(others)} and {last}: name one, as in {prefix}{last}"
        )
    return last


def _read_object(name: str, source: Any, hint: HeaderHint | None) -> Table:
    if hasattr(source, "itertuples"):
        unnamed = not any(source.index.names) or set(source.index.names) & set(source.columns)
        frame = source if unnamed else source.reset_index()
        columns = name_columns(map(str, frame.columns), hint, name)
        cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        rows = [dict(zip(columns, row, strict=True)) for row in cells]
        # pandas keeps a spreadsheet's empty rows.
        empty = frame.isna().all(axis=1) & (len(columns) > 1)
        kept = [index for index, skip in enumerate(empty) if not skip]
        return _numbered(name, (rows[index] for index in kept), kept)
    if isinstance(source, Mapping):
        if source and all(hasattr(split, "features") for split in source.values()):
            return _read_object(name, source[_only_split(name, source, "its key ")], hint)
        return _numbered(name, _records_in(name, _plain_at(name, source), hint))
    if hasattr(source, "to_list"):  # a Dataset, and ragas's EvaluationDataset
        return _numbered(name, source.to_list())
    if hasattr(source, "to_pandas"):
        return _read_object(name, source.to_pandas(), hint)
    if hasattr(source, "goldens"):  # deepeval's EvaluationDataset
        return _numbered(name, source.test_cases or source.goldens)
    if not isinstance(source, Iterable):
        raise InputError(f"a table is a path, a DataFrame, a Dataset or a list of dicts, not {name}")
    return _numbered(name, source)


def _records_in(name: str, data: dict[str, Any], hint: HeaderHint | None) -> list[Any]:
    """The rows of an object that is a dict of columns, a wrapper around a list of rows, or one row."""
    values = list(data.values())
    match data:
        case {"columns": list(names), "data": list(rows)} if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]  # pandas, orient="split"
    known = hint is not None and any(hint(str(key)) and str(key) not in ("id", "name") for key in data)
    lists = [v for v in values if isinstance(v, list) and v and all(isinstance(row, dict) for row in v)]
    if len(lists) == 1 and not known:
        return lists[0]
    if values and all(isinstance(value, list) for value in values):
        if len({len(value) for value in values}) > 1:
            lengths = ", ".join(f"{key} has {len(value)}" for key, value in data.items())
            raise InputError(f"{name}: every column needs the same number of values, but {lengths}")
        return [dict(zip(data, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if not known and not all(str(key).isdecimal() for key in values[0]):  # rows by their ids
            return [{"id": key} | row for key, row in data.items()]
        labels = dict.fromkeys(label for value in values for label in value)  # pandas's default layout
        return [{key: value.get(label) for key, value in data.items()} for label in labels]
    return [data]


def _plain_at(place: str, value: Any) -> Any:
    try:
        return plain(value)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def _numbered(name: str, records: Iterable[Any], indices: list[int] | None = None) -> Table:
    def place(index: int) -> str:
        return f"{name}, row {(indices[index] if indices else index) + 1}"

    return _table(name, [_plain_at(place(index), row) for index, row in enumerate(records)], place)


def _table(name: str, records: list[Any], place: Callable[[int], str]) -> Table:
    columns: dict[str, Any] = {}
    for index, record in enumerate(records):
        if not isinstance(record, dict):
            raise InputError(f"{place(index)}: a row should be keys with values, but got {record!r:.60}")
        columns |= record
    return Table(name, list(columns), records, place)
