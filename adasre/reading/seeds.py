"""Seeds, from any format that holds relations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from adasre.errors import AdasreError
from adasre.instances import Seed
from adasre.reading.corpus import sentences_of
from adasre.reading.faults import SHOWN, FileFault, RowFault, quoted
from adasre.reading.files import File
from adasre.reading.formats import table
from adasre.reading.items import UNNAMED, Annotated, BarePair, Example, Item
from adasre.reading.options import DEFAULTS, ReadOptions
from adasre.reading.pairing import linked_pairs
from adasre.reading.row import Context
from adasre.reading.tables import table_rows
from adasre.reading.walk import Walk, describe, paths_of


@dataclass(frozen=True)
class SeedSet:
    seeds: tuple[Seed, ...]
    origins: tuple[str, ...]  # of each seed, such as "seeds.csv, row 7"
    pairs: tuple[BarePair, ...]  # for `adasre.entities.look_up`
    notes: tuple[str, ...]  # for the user


def read_seeds(sources: Any, options: ReadOptions = DEFAULTS) -> SeedSet:
    """`sources` is a file, folder or glob, a list of those, a list of dicts, or an Arrow or pandas table."""
    walk = Walk(ReadOptions(options.input_format, options.text_column), labels=True)
    context = walk.context
    seeds: dict[tuple[str, int], tuple[Seed, str]] = {}
    pairs, remarks = [], []
    for source in paths_of(sources) or [sources]:
        rows_before = walk.rows
        for item in walk.items(source):
            remarks += [f"{context.origin}: {remark}" for remark in context.remarks]
            context.remarks.clear()
            if isinstance(item, BarePair):
                pairs.append(item)
            for seed in _seeds_of(item, context):
                first, origin = seeds.setdefault((seed.relation, seed.instance.key), (seed, context.origin))
                if first.positive != seed.positive:
                    walk.fault(f"it says the opposite of {origin} about {quoted(seed.relation)}. Remove one of them.")
                elif first is not seed:
                    context.notes["repeated seeds, which count once"] += 1
        if walk.rows == rows_before and not walk.faults.count:
            raise AdasreError(f"{describe(source)} is empty. Add about five seeds for each relation.")
    walk.faults.raise_if_any()

    kept = list(seeds.values())
    if named := [entry for entry in kept if entry[0].relation != UNNAMED]:  # else the project has just one relation
        context.notes["relations left out for having no label"] += len(kept) - len(named)
        kept = named
    notes = sentences_of(context.notes)
    if not kept and not pairs:
        why = "".join(f" {note}" for note in notes)
        raise AdasreError(f"{describe(sources)} has no seeds.{why} Add about five for each relation.")
    if len(remarks) > SHOWN:
        remarks[SHOWN:] = [f"The closest pair was taken in {len(remarks) - SHOWN:,} more seeds."]
    return SeedSet(
        tuple(seed for seed, _ in kept), tuple(origin for _, origin in kept), tuple(pairs), (*remarks, *notes)
    )


def seed_rows(location: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The origin and the cells of each row of a seeds table, of which there may be none."""
    try:
        for place, row in table_rows(File(location, location), table.COLUMNS):
            if isinstance(row, RowFault):
                raise FileFault(str(row), place)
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
        item = table.parse_cells(dict(cells), cells, Context(DEFAULTS, labels=True))
        if isinstance(item, BarePair):
            raise RowFault("the sentence is empty. Fill it in, or remove the row.")
    except RowFault as fault:
        raise AdasreError(f"{origin}: {fault}") from None
    return item and Seed(item.relations[0], item.instance, item.positive)


def _seeds_of(item: Item, context: Context) -> Iterator[Seed]:
    examples = [item] if isinstance(item, Example) else []
    if isinstance(item, Annotated):
        examples += linked_pairs(replace(item, links=tuple(link for link in item.links if link.evidence)))
    if not isinstance(item, BarePair) and not any(example.relations for example in examples):
        context.notes["rows left out of the seeds for stating no relation"] += 1
    for example in examples:
        yield from (Seed(relation, example.instance, example.positive) for relation in example.relations)
