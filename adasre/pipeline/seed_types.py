"""Entity types for seeds, which people rarely type, from a corpus that has them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from adasre.instances import Instance, Mention, Seed, entity_key
from adasre.pipeline.shards import Shards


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


def _commonest_types(names: Collection[int], corpus: Shards) -> dict[int, str]:
    columns, wanted = corpus.pair_columns, pa.array(names, pa.uint64())
    counts: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    seen_at: dict[int, tuple[int, str]] = {}
    for role in ("head", "tail"):
        name_keys, type_keys = columns[f"{role}_name_key"], columns[f"{role}_type_key"].to_numpy()
        rows = np.flatnonzero(pc.is_in(name_keys, wanted).to_numpy() & (type_keys != 0))
        for row, name, kind in zip(rows, name_keys.take(rows).to_pylist(), type_keys[rows].tolist(), strict=True):
            counts[name][kind] += 1
            seen_at.setdefault(kind, (row, role))
    samples = corpus.take(np.array([row for row, _ in seen_at.values()], np.int64)).to_pylist()
    spelled = {kind: row[f"{role}_type"] for (kind, (_, role)), row in zip(seen_at.items(), samples, strict=True)}
    return {name: spelled[max(kinds, key=kinds.__getitem__)] for name, kinds in counts.items()}


def _name_key(instance: Instance, mention: Mention) -> int:
    return entity_key(instance.text[mention.start : mention.end])
