"""Input that is given in Python: paths, rows, or strings of raw text."""

import math
import os
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from adasre.core.errors import AdasreError
from adasre.reading.files import SUFFIXES, File
from adasre.store import storage

BATCH = 512  # rows that are Python objects at a time


def paths_of(source: Any, may_be_text: bool = False) -> list[str]:
    """Empty if `source` is rows in memory. Where it `may_be_text`, so is a list of strings that are not all paths."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    if not isinstance(source, list | tuple) or not all(isinstance(path, str | os.PathLike) for path in source):
        return []
    is_text = may_be_text and all(isinstance(one, str) for one in source) and not all(map(_names_files, source))
    return [] if is_text else [os.fspath(path) for path in source]


def describe(source: Any, may_be_text: bool = False) -> str:
    return ", ".join(paths_of(source, may_be_text)) or "The given list or table"


def memory_rows(source: Any, text_column: str | None) -> Iterator[Any]:
    """Of a list, an array, or an Arrow or pandas table. With a `text_column`, a bare string is that column's text."""
    for row in _values(source):
        is_text = row is None or isinstance(row, str) or (isinstance(row, float) and math.isnan(row))
        yield {text_column: row} if text_column and is_text else row


def batch_rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    return (row for batch in batches for row in batch.to_pylist())


def _names_files(string: str) -> bool:
    """Told by its look too, so that a mistyped path is refused and not mined as a sentence."""
    if "\n" in string:
        return False
    is_address = " " not in string and (storage.is_remote(string) or "/" in string or "*" in string)
    return is_address or File(string, string).suffix in SUFFIXES or os.path.exists(os.path.expanduser(string))


def _values(source: Any) -> Iterator[Any]:
    if isinstance(source, pa.Table | pa.RecordBatch):
        return batch_rows(pa.table(source).to_batches(BATCH))
    if hasattr(source, "iloc"):
        return _pandas_rows(source)
    if isinstance(source, dict | bytes) or not isinstance(source, Iterable):
        raise AdasreError(
            f"A {type(source).__name__} can't be read. Give a path, a list of dicts, or an Arrow or pandas table."
        )
    return map(_plain, source)


def _pandas_rows(frame: Any) -> Iterator[Any]:
    for start in range(0, len(frame), BATCH):
        rows = frame.iloc[start : start + BATCH].astype(object)
        rows = rows.where(rows.notna(), None)
        yield from map(_plain, rows if rows.ndim == 1 else rows.to_dict("records"))


def _plain(value: Any) -> Any:
    """pandas keeps the lists of a Parquet file as NumPy arrays, and an Arrow array gives scalars of its own."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, pa.Scalar):
        return value.as_py()
    return value.tolist() if hasattr(value, "tolist") else value
