"""The corpus's entity types: for seeds, where people rarely type them, and against those that the settings name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from adasre.config import RelationSettings
from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, Mention, Seed, entity_key, type_key
from adasre.store.shards import Shards


def typed_from_corpus(seeds: Sequence[Seed], corpus: Shards) -> list[Seed]:
    """A mention without a type gets the commonest type of its name in the corpus."""
    roles = [(seed.instance, mention) for seed in seeds for mention in (seed.instance.head, seed.instance.tail)]
    types = _commonest_types({_name_key(text, mention) for text, mention in roles if not mention.type}, corpus)

    def typed(instance: Instance) -> Instance:
        head, tail = (
            replace(mention, type=mention.type or types.get(_name_key(instance, mention)))
            for mention in (instance.head, instance.tail)
        )
        return replace(instance, head=head, tail=tail)

    return [replace(seed, instance=typed(seed.instance)) for seed in seeds]


def check_declared_types(declared: Mapping[str, RelationSettings], corpus: Shards, whole: bool) -> list[str]:
    """Notes on declared types that no mention has. If that rules out every pair of a `whole` corpus, an error."""
    lists = [
        (name, types) for name, rules in declared.items() for types in (rules.head_types, rules.tail_types) if types
    ]
    present = _type_names(corpus) if lists else {}
    if lists and not present:
        return ["The corpus has no entity types, so head_types and tail_types change nothing."]
    notes = []
    for name, types in lists:
        if absent := [kind for kind in types if type_key(kind) not in present]:
            listed = ", ".join(sorted(present.values())[:20])
            notes.append(f'"{name}": no mention has the type {" or ".join(absent)}. The corpus has: {listed}.')
            if whole and len(absent) == len(types):
                raise AdasreError(f"{notes[-1]} Correct the relation's settings.")
    return notes


def _commonest_types(names: Collection[int], corpus: Shards) -> dict[int, str]:
    columns, wanted = corpus.pair_columns, pa.array(names, pa.uint64())
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for role in ("head", "tail"):
        mentions = columns.select([f"{role}_name_key", f"{role}_type_key"]).rename_columns(["name", "type"])
        mentions = mentions.filter(pc.is_in(mentions["name"], wanted))
        for row in mentions.group_by(["name", "type"], use_threads=False).aggregate([([], "count_all")]).to_pylist():
            if row["type"]:
                counts[row["name"]][row["type"]] += row["count_all"]
    spelled = _type_names(corpus) if counts else {}
    return {name: spelled[kinds.most_common(1)[0][0]] for name, kinds in counts.items()}


def _type_names(corpus: Shards) -> dict[int, str]:
    tables = corpus.tables(["head_type", "tail_type"])
    names = {name for table in tables for column in table.columns for name in column.unique().to_pylist() if name}
    return {type_key(name): name for name in sorted(names)}


def _name_key(instance: Instance, mention: Mention) -> int:
    return entity_key(instance.text[mention.start : mention.end])
