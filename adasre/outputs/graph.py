"""Matches merged into entities and triples."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from adasre.core.instances import normalise_name
from adasre.core.records import Record
from adasre.outputs.matches import MATCH_SCHEMA
from adasre.outputs.tables import rows_of
from adasre.pairs import Array

ENTITY_SCHEMA = pa.schema(
    [
        ("key", pa.string()),  # "id:…" or "name:…", the same in every run
        ("name", pa.string()),
        ("id", pa.string()),
        ("type", pa.string()),
        ("aliases", pa.list_(pa.string())),
    ]
)

_Form = tuple[str, str | None, str | None, int]  # a name, an id and a type, and how many mentions have them


@dataclass(frozen=True)
class Graph:
    """Triples come best supported first. `heads` and `tails` give their rows in `entities`."""

    entities: pa.Table
    triples: pa.Table
    heads: Array
    tails: Array
    evidence: pa.Table  # the matches, triple by triple, each triple's best first
    evidence_starts: Array  # one more than there are triples

    def best_evidence(self) -> pa.Table:
        return self.evidence.take(self.evidence_starts[:-1])

    def with_evidence(self) -> Iterator[tuple[Record, list[Record]]]:
        matches = rows_of(self.evidence)
        for triple in rows_of(self.triples):
            yield triple, [next(matches) for _ in triple["evidence"]]


def build_graph(matches: pa.Table) -> Graph:
    entities, head_of, tail_of = _entities(matches)
    relation_of, scores = _codes(matches["relation"]), matches["score"].to_numpy()
    triple_of = _combined(head_of, relation_of, tail_of)
    count = int(triple_of.max(initial=-1)) + 1

    one_per_sentence = np.unique(_combined(triple_of, _codes(matches["text"])), return_index=True)[1]
    support = np.bincount(triple_of[one_per_sentence], minlength=count)
    best = np.zeros(count)
    np.maximum.at(best, triple_of, scores)
    ranking = np.lexsort((-best, -support))

    order = np.lexsort((-scores, np.argsort(ranking)[triple_of]))
    starts = np.concatenate([[0], np.cumsum(np.bincount(triple_of, minlength=count)[ranking])])
    evidence, first = matches.take(order), order[starts[:-1]]
    heads, tails = entities.take(head_of[first]), entities.take(tail_of[first])
    triples = {
        "head": heads["name"],
        "relation": matches["relation"].take(first),
        "tail": tails["name"],
        "score": best[ranking],
        "support": support[ranking],
        "evidence": pa.ListArray.from_arrays(pa.array(starts, pa.int32()), evidence["id"].combine_chunks()),
        "head_id": heads["id"],
        "head_type": heads["type"],
        "tail_id": tails["id"],
        "tail_type": tails["type"],
    }
    table = pa.table(triples, metadata=MATCH_SCHEMA.metadata)
    return Graph(entities, table, head_of[first], tail_of[first], evidence, starts)


def _entities(matches: pa.Table) -> tuple[pa.Table, Array, Array]:
    """The entities, and the row among them of each match's head and of its tail."""
    columns = [
        pa.concat_arrays([matches[f"{role}{part}"].combine_chunks() for role in ("head", "tail")])
        for part in ("", "_id", "_type")
    ]
    _, first, form_of, counts = np.unique(
        _combined(*map(_codes, columns)), return_index=True, return_inverse=True, return_counts=True
    )
    names, ids, types = (column.take(first).to_pylist() for column in columns)
    keys = _entity_keys(names, ids)
    forms: dict[str, list[_Form]] = defaultdict(list)
    for key, form in zip(keys, zip(names, ids, types, counts.tolist(), strict=True), strict=True):
        forms[key].append(form)
    place = {key: row for row, key in enumerate(forms)}
    entity_of = np.array([place[key] for key in keys], np.int64)[form_of]
    entities = pa.Table.from_pylist([_entity(key, group) for key, group in forms.items()], ENTITY_SCHEMA)
    return entities, entity_of[: len(matches)], entity_of[len(matches) :]


def _entity_keys(names: list[str], ids: list[str | None]) -> list[str]:
    """A mention without an id joins the one entity that is known by its name, if there is just one."""
    normalised = [normalise_name(name) for name in names]
    known_as: dict[str, str | None] = {}
    for name, entity_id in zip(normalised, ids, strict=True):
        if entity_id and known_as.setdefault(name, entity_id) != entity_id:
            known_as[name] = None
    resolved = (entity_id or known_as.get(name) for name, entity_id in zip(normalised, ids, strict=True))
    return [f"id:{known}" if known else f"name:{name}" for name, known in zip(normalised, resolved, strict=True)]


def _entity(key: str, forms: list[_Form]) -> Record:
    entity_id = key.removeprefix("id:") if key.startswith("id:") else None
    names: Counter[str] = Counter()
    types: Counter[str] = Counter()
    for name, _, entity_type, count in forms:
        names[" ".join(name.split())] += count  # a name may span a line break
        if entity_type:
            types[entity_type] += count
    name, *aliases = sorted(names, key=lambda name: (name != entity_id, -names[name], -len(name), name))
    commonest_type = max(sorted(types), key=types.__getitem__, default=None)
    return {"key": key, "name": name, "id": entity_id, "type": commonest_type, "aliases": aliases}


def _codes(column: pa.Array | pa.ChunkedArray) -> Array:
    """Equal numbers for equal values."""
    return pc.index_in(column, pc.unique(column)).to_numpy().astype(np.int64)


def _combined(*codes: Array) -> Array:
    """Numbers from 0 that are equal where all `codes` are."""
    combined = codes[0]
    for more in codes[1:]:
        combined = np.unique(combined * (int(more.max(initial=0)) + 1) + more, return_inverse=True)[1]
    return combined
