"""The cells of CSV and TSV files: any usual separator, and quotes that may not pair up."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import Any

from adasre.core.limits import MAX_CHARACTERS
from adasre.reading.columns import Columns
from adasre.reading.faults import RowFault
from adasre.reading.files import File
from adasre.reading.header import HEADER_WITHIN, Cells, Header, find_header

SEPARATORS = ",;\t|"

_LINE_END = re.compile(r"\r\n?|\n")
_PROSE = re.compile(r"[,;|](?= )|(?<=\d),(?=\d{3}\b)")  # separators that are only punctuation


def delimited_rows(file: File, columns: Columns) -> Iterator[Cells]:
    separator, header = layout_of(file, columns)
    # Only a file typed with a space after each separator loses them: elsewhere they count in a sentence's offsets.
    spaced = header is not None and len(header.cells) > 1 and header.cells[1].startswith(" ")
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": spaced, "strict": not spaced}
    width = len(header.cells) if header else 1
    # Spreadsheets quote the cells of a TSV file. Most programs don't, and then a quote is only a quote.
    if separator == "\t" and any(isinstance(cells, RowFault) for cells in _rows(file, dialect, width)):
        dialect["quoting"] = csv.QUOTE_NONE
    return _rows(file, dialect, width)


def layout_of(file: File, columns: Columns) -> tuple[str, Header | None]:
    """The separator that gives the first header of several columns, and that header."""
    csv.field_size_limit(MAX_CHARACTERS)
    top = _LINE_END.split(file.head)[:HEADER_WITHIN]

    def rank(layout: tuple[str, Header | None]) -> tuple[int, ...]:
        if (header := layout[1]) is None:
            return ()
        return header.complete, header.width > 1, -header.row * header.complete, header.ours, header.width

    separators = "\t" + SEPARATORS if file.suffix == ".tsv" else SEPARATORS
    tables = ((one, [next(csv.reader([line], delimiter=one)) for line in top]) for one in separators)
    return max(((separator, find_header(rows, columns)) for separator, rows in tables), key=rank)


def _rows(file: File, dialect: dict[str, Any], width: int) -> Iterator[Cells]:
    held: list[str] = []  # the lines of the present row

    def lines() -> Iterator[str]:
        for _, line in file.lines():
            held.append(line)
            yield line

    reader = csv.reader(lines(), **dialect)
    while True:
        held.clear()
        try:
            cells = next(reader)
            if len(held) > 1 and not dialect["strict"]:
                next(csv.reader(held, **{**dialect, "strict": True}))
            if len(held) > 1 and _swallows_rows(cells, dialect, width):
                raise csv.Error(f"one opens here and takes in the next {len(held) - 1:,} of the file's lines")
        except StopIteration:
            return
        except csv.Error as error:
            yield RowFault(
                f"its quotes don't pair up ({error}). Put the whole cell in quotes, and double each quote inside it."
            )
        else:
            yield cells


def _swallows_rows(cells: Sequence[str], dialect: dict[str, Any], width: int) -> bool:
    """Whether each line of a row is a row itself, as when a stray quote further down closes an unclosed one."""
    separator = dialect["delimiter"]
    text = separator.join(cell if dialect["skipinitialspace"] else _PROSE.sub("", cell) for cell in cells)
    lines = [line for line in _LINE_END.split(text) if line.strip()]
    fewest = width - 1 if width > 3 else width  # typed rows may leave out their last cell
    if width == 1 or len(lines) == 1 or not all(fewest <= line.count(separator) + 1 <= width for line in lines):
        return False
    # One comma on a cell's second line may well be its own, unless that line starts as a numbered row does.
    return width > 2 or len(lines) > 2 or separator == "\t" or lines[1].partition(separator)[0].isdigit()
