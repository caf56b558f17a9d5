"""DeepKE's CSV: a table with `head_offset` and `tail_offset`, where the relation "None" is none."""

from dataclasses import replace

from adasre.reading.formats import table
from adasre.reading.items import BarePair, Example
from adasre.reading.names import occurrences
from adasre.reading.offsets import MOVED, whole_number
from adasre.reading.row import Context, Record, find_column


def recognises(record: Record) -> bool:
    return find_column(record, "head_offset") is not None and table.recognises(record)


def parse(record: Record, context: Context) -> Example | BarePair | None:
    cells = table.checked_cells(record, context)
    for role in ("head", "tail"):
        # DeepKE goes by the names, and its own data has offsets that miss them.
        starts = [start for start, _ in occurrences(cells.get("sentence", ""), cells[role], inside_words=True)]
        if starts and (given := cells.get(f"{role}_offset", "").strip()):
            offset = whole_number(given, f"{role}_offset")
            cells[f"{role}_start"] = str(min(starts, key=lambda start: abs(start - offset)))
            context.notes[MOVED] += offset not in starts
    item = table.parse_cells(cells, record, context)
    return replace(item, relations=()) if isinstance(item, Example) and item.relations == ("None",) else item
