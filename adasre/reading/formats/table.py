"""A table that a person types: a sentence, a head and a tail a row, with offsets or without."""

from collections.abc import Sequence
from functools import lru_cache

from adasre.cells import unguard
from adasre.instances import Mention
from adasre.reading.faults import RowFault, quoted
from adasre.reading.items import BarePair, Example
from adasre.reading.names import Span, closest, find, occurrences, span_from
from adasre.reading.offsets import remedy, whole_number
from adasre.reading.row import SKIPPED, Context, Record, find_column, parse_label, sentence
from adasre.reading.tables import cell_text, column_key

_OTHER_NAMES = {
    "text": "sentence",
    "subject": "head",
    "object": "tail",
    "predicate": "relation",
}
COLUMNS = (*_OTHER_NAMES, *_OTHER_NAMES.values(), "label", "head_start", "tail_start")
_key = lru_cache(maxsize=256)(column_key)


def recognises(record: Record) -> bool:
    return {"head", "tail"} <= {_OTHER_NAMES.get(key, key) for key in map(_key, record)}


def cells_of(record: Record) -> dict[str, str]:
    """By our names for the columns, and without the guard that keeps spreadsheets from running a cell."""
    cells = {_key(column): unguard(cell_text(value)) for column, value in record.items()}
    return {ours: cells[other] for other, ours in _OTHER_NAMES.items() if other in cells} | cells


def parse(record: Record, context: Context) -> Example | BarePair | None:
    return parse_cells(cells_of(record), record, context)


def parse_cells(cells: dict[str, str], record: Record, context: Context) -> Example | BarePair | None:
    positive, relation = True, cells.get("relation", "").strip()
    if context.labels:
        label = label_of(cells)
        if label is None:
            context.notes[SKIPPED] += 1
            return None
        if not relation and (context.seeds or "relation" not in cells):
            raise RowFault('it names no relation. Fill in the column "relation" on every row.')
        positive = label
    for role in ("head", "tail"):
        if not cells.get(role, "").strip():
            raise RowFault(f"the {role} is empty. Fill it in, or remove the row.")
    text = cells.get(_key(find_column(cells, context.options.text_column) or "sentence"), "")
    types = [cells.get(f"{role}_type", "").strip() or None for role in ("head", "tail")]
    if context.labels and not text.strip():
        names = cells["head"].strip(), cells["tail"].strip()
        return BarePair(relation, *names, positive, types[0], types[1], context.origin)
    has_offsets = cells.get("head_start") or cells.get("tail_start")
    text = sentence(text.strip() if context.seeds and not has_offsets else text)
    spans = choose_occurrences(
        text, _spans(text, cells, "head"), _spans(text, cells, "tail"), context, "head_start and tail_start"
    )
    head, tail = (
        Mention(*span, cells.get(f"{role}_id", "").strip() or None, entity_type)
        for span, role, entity_type in zip(spans, ("head", "tail"), types, strict=True)
    )
    return Example(context.instance(record, text, head, tail), (relation,) if relation else (), positive)


def label_of(cells: Record) -> bool | None:
    """A blank label means yes, but not beside a score: that is a row of to-review.csv without an answer."""
    unanswered = "score" in cells and not cells.get("label", "yes").strip()
    return None if unanswered else parse_label(cells.get("label"))


def choose_occurrences(
    text: str, heads: Sequence[Span], tails: Sequence[Span], context: Context, offsets: str = ""
) -> tuple[Span, Span]:
    """The closest pair, with a remark where there was a choice. `offsets` is how the format would settle it."""
    head, tail = closest(heads, tails)
    repeated = [quoted(text[start:end]) for (start, end), all_ in ((head, heads), (tail, tails)) if len(all_) > 1]
    if repeated and context.labels:
        context.remarks.append(
            f"the sentence has {' and '.join(dict.fromkeys(repeated))} more than once, so the closest pair was taken "
            f"(at {head[0]} and {tail[0]}).{f' Give {offsets} to choose another.' if offsets else ''}"
        )
    elif repeated:
        context.notes["rows with a name more than once in the sentence, of which the closest pair was taken"] += 1
    return head, tail


def _spans(text: str, cells: dict[str, str], role: str) -> list[Span]:
    name, given = cells[role].strip(), cells.get(f"{role}_start", "").strip()
    if not given:
        return find(text, name, role)
    start = whole_number(given, f"{role}_start")
    if start >= 0 and text.startswith(name, start):
        return [(start, start + len(name))]
    if start >= 0 and (span := span_from(text, name, start)):
        return [span]
    found = occurrences(text, name, inside_words=True) or find(text, name, role)
    # A spreadsheet may respell a date, and change the line ends within a cell.
    if near := [span for span in found if abs(span[0] - start) <= text.count("\n", 0, span[0])]:
        return near[:1]
    raise RowFault(
        f"{role}_start is {start}, but the {role} {quoted(name)} doesn't start there. {remedy(text, start, None, name)}"
    )
