"""Parquet files. A few hundred bytes can stand for billions of values, so they are measured first."""

from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.compute
import pyarrow.parquet

from judged.tables.values import check_size

# About what Python needs to hold them.
_ROW_BYTES = 200
_VALUE_BYTES = 16


def read_parquet(path: Path) -> list[dict[str, Any]]:
    with path.open("rb") as stream:
        layout = pyarrow.parquet.read_metadata(stream)
        groups = [layout.row_group(index) for index in range(layout.num_row_groups)]
        size = sum(group.num_rows * _ROW_BYTES for group in groups)
        chunks = [(layout.schema.column(i), g.column(i)) for g in groups for i in range(layout.num_columns)]
        size += sum(chunk.num_values * max(_VALUE_BYTES, column.length) for column, chunk in chunks)
        check_size(path, max(size, sum(group.total_byte_size for group in groups)))
        # Read as dictionaries, texts that repeat are counted without being spelt out.
        coded = {chunk.path_in_schema for _, chunk in chunks if chunk.has_dictionary_page}
        file = pyarrow.parquet.ParquetFile(stream, read_dictionary=list(coded))
        for index in range(len(groups)):
            for batch in file.iter_batches(1024, row_groups=[index]):
                size += sum(map(_text_bytes, batch.columns))
                check_size(path, size)
        rows: list[dict[str, Any]] = pyarrow.parquet.ParquetFile(stream).read().to_pylist()
    return rows


def _text_bytes(array: Any) -> int:
    kind = array.type
    if pyarrow.types.is_dictionary(kind) and not pyarrow.types.is_primitive(kind.value_type):
        lengths = pyarrow.compute.binary_length(array.dictionary).take(array.indices)
        return int(pyarrow.compute.sum(lengths).as_py() or 0)
    if pyarrow.types.is_struct(kind):
        return sum(map(_text_bytes, array.flatten()))
    if pyarrow.types.is_nested(kind):
        return _text_bytes(array.values)
    return 0 if pyarrow.types.is_primitive(kind) else int(array.nbytes)
