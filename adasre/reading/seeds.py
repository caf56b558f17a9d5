"""Seeds, from any format that holds relations."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from adasre.core.errors import AdasreError
from adasre.core.instances import Seed
from adasre.reading.corpus import sentences_of
from adasre.reading.faults import SHOWN, quoted
from adasre.reading.items import UNNAMED, Annotated, BarePair, Example, Item
from adasre.reading.memory import describe, paths_of
from adasre.reading.names import fold
from adasre.reading.options import DEFAULTS, ReadOptions
from adasre.reading.pairing import linked_pairs
from adasre.reading.row import Context
from adasre.reading.walk import Walk


@dataclass(frozen=True)
class SeedSet:
    seeds: tuple[Seed, ...]
    origins: tuple[str, ...]  # of each seed, such as "seeds.csv, row 7"
    pairs: tuple[BarePair, ...]  # for `adasre.entities.look_up`
    notes: tuple[str, ...]  # for the user
    incidental: frozenset[str] = frozenset()  # relations that only annotated texts name, where some are always rare


def read_seeds(sources: Any, options: ReadOptions = DEFAULTS) -> SeedSet:
    """`sources` is a file, folder or glob, a list of those, a list of dicts, or an Arrow or pandas table."""
    context = Context(ReadOptions(options.input_format, options.text_column), labels=True, seeds=True)
    walk = Walk(context)
    seeds: dict[tuple[str, int], tuple[Seed, str]] = {}
    pairs, remarks, chosen = [], [], set()
    for source in paths_of(sources) or [sources]:
        rows_before = walk.rows
        for item in walk.items(source):
            remarks += [f"{context.origin}: {remark}" for remark in context.remarks]
            context.remarks.clear()
            if isinstance(item, BarePair):
                pairs.append(item)
            for seed in _seeds_of(item, context):
                if not isinstance(item, Annotated):
                    chosen.add(seed.relation)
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
    names = _meant_names([*(seed.relation for seed, _ in kept), *(pair.relation for pair in pairs)], notes)
    return SeedSet(
        tuple(replace(seed, relation=names[seed.relation]) for seed, _ in kept),
        tuple(origin for _, origin in kept),
        tuple(replace(pair, relation=names[pair.relation]) for pair in pairs),
        (*remarks, *notes),
        frozenset(names.keys() - chosen - {pair.relation for pair in pairs}),
    )


def _meant_names(relations: list[str], notes: list[str]) -> dict[str, str]:
    """A relation typed just once in another case or spacing, or with a full stop, is a slip: one seed makes none."""
    commonest: dict[str, str] = {}
    names = {}
    for name, count in Counter(relations).most_common():
        usual = commonest.setdefault(fold(name).rstrip("."), name)
        names[name] = usual if count == 1 else name
        if usual != name:
            outcome = "was read as" if count == 1 else "is kept apart from"
            notes.append(f"The relation {quoted(name)} {outcome} {quoted(usual)}.")
    return names


def _seeds_of(item: Item, context: Context) -> Iterator[Seed]:
    examples = [item] if isinstance(item, Example) else []
    if isinstance(item, Annotated):
        examples += linked_pairs(replace(item, links=tuple(link for link in item.links if link.evidence)))
    if not isinstance(item, BarePair) and not any(example.relations for example in examples):
        context.notes["rows left out of the seeds for stating no relation"] += 1
    for example in examples:
        yield from (Seed(relation, example.instance, example.positive) for relation in example.relations)
