"""A seeds table row by row, for those who match its rows to their own, as with to-review.csv."""

from collections.abc import Iterator, Mapping

from adasre.core.errors import AdasreError
from adasre.core.instances import Seed
from adasre.reading.faults import FileFault, RowFault
from adasre.reading.files import File
from adasre.reading.formats import table
from adasre.reading.items import BarePair
from adasre.reading.options import DEFAULTS
from adasre.reading.row import Context
from adasre.reading.tables import table_rows


def seed_rows(location: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The origin and the cells of each row of a seeds table, of which there may be none."""
    try:
        for place, row in table_rows(File(location, location), table.COLUMNS):
            if isinstance(row, RowFault):
                raise FileFault(str(row), place)
            table.COLUMNS.refuse_near(row, table.COLUMNS.names)
            if not table.recognises(row):
                raise FileFault("the header with relation, sentence, head, tail and label is missing. Put it back.")
            yield f"{location}, {place}", table.cells_of(row)
    except FileFault as fault:
        raise AdasreError(f"{fault.origin(location)}: {fault}") from None


def row_label(origin: str, cells: Mapping[str, str]) -> bool | None:
    """Whether one of `seed_rows` says yes or no, or None if it is to be skipped."""
    try:
        return table.label_of(cells)
    except RowFault as fault:
        raise AdasreError(f"{origin}: {fault}") from None


def row_seed(origin: str, cells: Mapping[str, str]) -> Seed | None:
    """The seed in one of `seed_rows`, or None if it is to be skipped."""
    try:
        item = table.parse_cells(dict(cells), cells, Context(DEFAULTS, labels=True, seeds=True))
        if isinstance(item, BarePair):
            raise RowFault("the sentence is empty. Fill it in, or remove the row.")
    except RowFault as fault:
        raise AdasreError(f"{origin}: {fault}") from None
    return None if item is None else Seed(item.relations[0], item.instance, item.positive)
