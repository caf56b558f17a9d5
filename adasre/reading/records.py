"""The records of a file or of Python data, whatever holds them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from adasre import storage
from adasre.errors import AdasreError
from adasre.reading.faults import FileFault
from adasre.reading.files import JSON_SUFFIXES, MARKDOWN_SUFFIXES, TABLE_SUFFIXES, File
from adasre.reading.formats import table, text
from adasre.reading.json_records import json_records
from adasre.reading.options import ReadOptions
from adasre.reading.tables import column_key, table_rows

Records = Iterator[tuple[str, Any]]  # each with its place; one that can't be parsed is a RowFault

_JSON_START = re.compile(r"""\s*(\[\s*)?\{\s*(["'])[^\n]{0,200}?\2\s*:""")
_SEEDS_HEADER = re.compile(r"^(?=.*[,;\t|])(?=.*\bhead\b)(?=.*\btail\b)(?=.*\brelation\b).{0,150}$", re.I)
_OTHER_DOCUMENTS = (".pdf", ".doc", ".docx", ".xls", ".ods", ".odt", ".rtf", ".zip", ".html", ".htm", ".xml")
_BATCH = 512


def file_records(file: File, options: ReadOptions) -> Records | None:
    """None for a file that holds plain text."""
    if file.suffix in _OTHER_DOCUMENTS and options.input_format is None:
        raise FileFault(f"{file.suffix} files are not read. Save it as plain text, CSV or .xlsx.")
    if file.suffix == ".parquet":
        return _numbered(_parquet_rows(file))
    if file.suffix in MARKDOWN_SUFFIXES:
        return None
    if file.suffix in JSON_SUFFIXES:
        return json_records(file)
    if file.suffix in TABLE_SUFFIXES or _is_table(file, options):
        named = map(column_key, filter(None, (options.text_column, options.id_column, *options.keep)))
        return table_rows(file, {*table.COLUMNS, *text.COLUMNS, *named})
    return json_records(file) if options.input_format != "text" and _JSON_START.match(file.head) else None


def memory_records(source: Any) -> Records:
    """Of a list of dicts, or an Arrow or pandas table."""
    if isinstance(source, pa.Table | pa.RecordBatch):
        return _numbered(_rows(pa.table(source).to_batches(_BATCH)))
    if hasattr(source, "iloc"):
        return _numbered(_frame_rows(source))
    if isinstance(source, dict | bytes) or not isinstance(source, Iterable):
        raise AdasreError(
            f"A {type(source).__name__} can't be read. Give a path, a list of dicts, or an Arrow or pandas table."
        )
    return _numbered(map(_plain, source))


def _is_table(file: File, options: ReadOptions) -> bool:
    """Spreadsheets save tab-separated tables as .txt."""
    top = [line for line in file.first_lines[:5] if len(line) < 200]
    return options.input_format != "text" and any(_SEEDS_HEADER.match(line) for line in top)


def _numbered(records: Iterable[Any]) -> Records:
    return ((f"row {number}", record) for number, record in enumerate(records, 1))


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    return (row for batch in batches for row in batch.to_pylist())


def _parquet_rows(file: File) -> Iterator[dict[str, Any]]:
    import pyarrow.parquet as pq

    with storage.open_file(file.location) as stream:
        try:
            yield from _rows(pq.ParquetFile(stream).iter_batches(_BATCH))
        except pa.ArrowException as error:
            raise FileFault(f"it is not a whole Parquet file ({error}). Write it again.") from None


def _frame_rows(frame: Any) -> Iterator[dict[str, Any]]:
    for start in range(0, len(frame), _BATCH):
        rows = frame.iloc[start : start + _BATCH].astype(object)
        yield from map(_plain, rows.where(rows.notna(), None).to_dict("records"))


def _plain(value: Any) -> Any:
    """pandas keeps the lists of a Parquet file as NumPy arrays."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value
