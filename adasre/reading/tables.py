"""Rows of CSV, TSV and .xlsx files as people save them: any usual separator, a title on top, empty rows."""

import csv
import datetime
import math
import re
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from adasre import storage
from adasre.reading.faults import FileFault, RowFault, quoted
from adasre.reading.files import File
from adasre.reading.limits import MAX_CHARACTERS, MAX_WORKBOOK_BYTES

SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # rows

Cells = Sequence[str] | RowFault


def column_key(name: object) -> str:
    """The same for "Head Start", "head-start" and "head_start"."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().casefold())


def table_rows(file: File, known: Collection[str]) -> Iterator[tuple[str, dict[str, str] | RowFault]]:
    """Each row below the header, by `column_key`. The header is the first row with the most `known` columns."""
    rows = enumerate(_sheet_rows(file, known) if file.suffix == ".xlsx" else _csv_rows(file, known), 1)
    top = list(islice(rows, _HEADER_WITHIN))
    filled = [(number, cells) for number, cells in top if isinstance(cells, RowFault) or "".join(cells).strip()]
    if not filled:
        return
    place, (header_row, header) = max(enumerate(filled), key=lambda entry: _likeness(entry[1][1], known))
    if isinstance(header, RowFault):
        raise FileFault(str(header), f"row {header_row}")
    columns = [column_key(cell) for cell in header]
    for column, count in Counter(columns).items():
        if count > 1 and column in known:
            raise FileFault(f"{count} columns are called {quoted(column)}. Rename all but one.", f"row {header_row}")
    if not any(column in known for column in columns):  # the caller says which columns it misses
        yield f"row {header_row}", dict.fromkeys(columns, "")
        return
    for number, cells in chain(filled[place + 1 :], rows):
        if isinstance(cells, RowFault):
            yield f"row {number}", cells
        elif "".join(cells[len(columns) :]).strip() and file.suffix != ".xlsx":
            too_many = f"it has {len(cells)} cells, but the header has {len(columns)}"
            yield f"row {number}", RowFault(f'{too_many}. Put straight "quotes" around a cell that holds a separator.')
        elif any(cell.strip() for cell in cells) and cells != header:
            yield f"row {number}", dict(zip(columns, chain(cells, [""] * len(columns)), strict=False))


def _likeness(cells: Cells, known: Collection[str]) -> tuple[int, bool]:
    """How much a row looks like the header. A title may be a column's name, but stands alone."""
    if isinstance(cells, RowFault):
        return -1, False
    names = {column_key(cell) for cell in cells if len(cell) < 200} - {""}
    return len(names.intersection(known)), len(names) > 1


def _csv_rows(file: File, known: Collection[str]) -> Iterator[Cells]:
    csv.field_size_limit(MAX_CHARACTERS)
    top = file.head.splitlines()[:_HEADER_WITHIN]
    separators = "\t" + SEPARATORS if file.suffix == ".tsv" else SEPARATORS
    separator, header = max(
        ((separator, cells) for separator in separators for cells in csv.reader(top or [""], delimiter=separator)),
        key=lambda entry: _likeness([cell.strip(' "') for cell in entry[1]], known),
    )
    # Only a file typed with a space after each separator loses them: elsewhere they count in a sentence's offsets.
    spaced = len(header) > 1 and header[1].startswith(" ")
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": spaced, "strict": not spaced}
    if separator == "\t" and not _quotes_cells(file, dialect):
        dialect["quoting"] = csv.QUOTE_NONE
    reader = csv.reader((line for _, line in file.lines()), **dialect)
    while True:
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield RowFault(
                f"its quotes don't pair up ({error}). Put the whole cell in quotes, and double each quote inside it."
            )


def _quotes_cells(file: File, dialect: dict[str, Any]) -> bool:
    """Spreadsheets quote the cells of a TSV file. Most programs don't, and then a quote is only a quote."""
    try:
        deque(csv.reader((line for _, line in file.lines()), **dialect), maxlen=0)
    except csv.Error:
        return False
    return True


def _sheet_rows(file: File, known: Collection[str]) -> Iterator[Cells]:
    """Of the first sheet with the most `known` columns."""
    import openpyxl

    def rows_of(sheet: Any) -> Iterable[list[str]]:
        sheet.reset_dimensions()  # some programs state them wrongly
        return ([cell_text(value) for value in row] for row in sheet.iter_rows(values_only=True))

    def likeness(sheet: Any) -> tuple[int, bool]:
        return max((_likeness(row, known) for row in islice(rows_of(sheet), _HEADER_WITHIN)), default=(-1, False))

    with storage.open_file(file.location) as stream:
        try:
            if sum(part.file_size for part in zipfile.ZipFile(stream).infolist()) > MAX_WORKBOOK_BYTES:
                raise FileFault(f"it unpacks to more than the limit of {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
            with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which we don't read
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
            yield from rows_of(max(sheets, key=likeness))
        except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
            raise FileFault(f"it is not an Excel workbook ({error}). Save it again as .xlsx or CSV.") from None


def cell_text(value: object) -> str:
    """A typed value as text. NaN is how pandas says that there is none."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
