"""Telling a table's header from the titles above it and the data below."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from adasre.reading.columns import Columns, column_key
from adasre.reading.faults import RowFault

HEADER_WITHIN = 30  # rows

Cells = Sequence[str] | RowFault


@dataclass(frozen=True)
class Header:
    row: int  # counted from 1
    cells: Sequence[str]
    complete: bool  # it has the columns that are needed
    ours: int  # how many of our columns it has
    exact: int  # how many of those it spells as we do

    @property
    def width(self) -> int:
        return _width(self.cells)


def find_header(top: Sequence[Cells], columns: Columns) -> Header | None:
    """The first row with the needed columns that has only titles above it. A data row is never taken for one.

    Failing that, the row that was most likely meant, which is not `complete`. None if there is no row to read.
    """
    rows = [[] if isinstance(cells, RowFault) else cells for cells in top]
    candidates = [_candidate(number, cells, columns) for number, cells in enumerate(rows, 1) if _width(cells)]
    header = None
    for row in (row for row in candidates if row.complete):
        if header is None:
            header = row if row.ours > 1 or _stands_apart(row, rows) else None
        elif _stands_apart(row, rows) and _was_title(header, row, rows):
            header = row

    def likeness(row: Header) -> tuple[bool, int]:
        return row.width > 1, row.ours + len(columns.near(row.cells))

    return header or max((row for row in candidates if not row.complete), key=likeness, default=None)


def _candidate(number: int, cells: Sequence[str], columns: Columns) -> Header:
    found = columns.found(cells)
    exact = sum(column_key(cell) in columns.spellings for cell in found.values())
    return Header(number, cells, columns.suffice(found), len(found), exact)


def _stands_apart(row: Header, rows: Sequence[Sequence[str]]) -> bool:
    """Titles are narrower than the header, or an empty row follows them. A single column may have just one."""
    above = list(takewhile(bool, map(_width, reversed(rows[: row.row - 1]))))
    return all(width < row.width for width in above) or above == [1]


def _was_title(earlier: Header, row: Header, rows: Sequence[Sequence[str]]) -> bool:
    """A title such as "Names" may be a column's name too."""
    if row.ours != earlier.ours:
        return row.ours > earlier.ours
    below = [len(cells) for cells in rows[row.row :] if _width(cells)]
    fits_the_data = earlier.width < row.width and 2 * below.count(len(row.cells)) > len(below)
    return fits_the_data or (earlier.width == 1 and row.exact > earlier.exact)


def _width(cells: Sequence[str]) -> int:
    """Up to the last cell that is filled, but a lone cell counts as one wherever it stands."""
    filled = [place for place, cell in enumerate(cells, 1) if cell.strip()]
    return filled[-1] if len(filled) > 1 else len(filled)
