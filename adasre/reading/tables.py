"""Rows of CSV, TSV and .xlsx files as people save them: a title on top, empty rows, several sheets."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from adasre.reading.columns import Columns, column_key
from adasre.reading.delimited import delimited_rows
from adasre.reading.faults import FileFault, RowFault, quoted
from adasre.reading.files import File
from adasre.reading.header import HEADER_WITHIN, Cells, find_header
from adasre.reading.workbook import sheets_of

Rows = Iterator[tuple[str, dict[str, str] | RowFault]]  # each with its place


def table_rows(file: File, columns: Columns, notes: Counter[str] | None = None) -> Rows:
    """Each row below the header, by the header's own names. `notes` counts the sheets that were left out."""
    if file.suffix != ".xlsx":
        yield from _below_header(delimited_rows(file, columns), columns, "row", separated=True)
        return
    for name, rows in sheets_of(file, columns, Counter() if notes is None else notes):
        yield from _below_header(rows, columns, f"sheet {name}, row" if name else "row", separated=False)


def _below_header(rows: Iterator[Cells], columns: Columns, where: str, separated: bool) -> Rows:
    top = list(islice(rows, HEADER_WITHIN))
    header = find_header(top, columns)
    for number, cells in enumerate(top, 1):
        if isinstance(cells, RowFault) and not (header and header.complete):  # the header may be in there
            raise FileFault(str(cells), f"{where} {number}")
    if header is None:
        return
    names = [cell.strip() for cell in header.cells]
    for key, count in Counter(map(column_key, names)).items():
        if count > 1 and key in map(column_key, columns.found(names).values()):
            raise FileFault(f"{count} columns are called {quoted(key)}. Rename all but one.", f"{where} {header.row}")
    if not header.complete:  # the caller says which columns it misses
        yield f"{where} {header.row}", dict.fromkeys(names, "")
        return
    for number, cells in enumerate(chain(top[header.row :], rows), header.row + 1):
        if isinstance(cells, RowFault):
            yield f"{where} {number}", cells
        elif separated and "".join(cells[len(names) :]).strip():
            too_many = f"it has {len(cells)} cells, but the header has {len(names)}"
            yield (
                f"{where} {number}",
                RowFault(f'{too_many}. Put straight "quotes" around a cell that holds a separator.'),
            )
        elif any(cell.strip() for cell in cells) and cells != header.cells:
            yield f"{where} {number}", dict(zip(names, chain(cells, [""] * len(names)), strict=False))
