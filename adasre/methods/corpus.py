"""What the paper's methods look up in a corpus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from adasre.core.instances import type_key
from adasre.core.relation import Relation
from adasre.methods.interface import Task
from adasre.pairs import Array, Pairs, Vectors

BLOCK_ROWS = 2048
SAMPLE_ROWS = 2048

Result = TypeVar("Result")


def once_per_corpus(work: Callable[[Task], Result]) -> Callable[[Task], Result]:
    """For work that depends only on a task's corpus and prior, which all relations of a run share."""
    kept: WeakKeyDictionary[Vectors, tuple[Any, Any, Result]] = WeakKeyDictionary()

    @wraps(work)
    def remembered(task: Task) -> Result:
        entry = kept.get(task.corpus.vectors)
        if entry is None or entry[0] is not task.corpus.key or entry[1] is not task.prior:
            entry = kept[task.corpus.vectors] = (task.corpus.key, task.prior, work(task))
        return entry[2]

    return remembered


def blocks(rows: Array) -> Iterator[Array]:
    for first in range(0, len(rows), BLOCK_ROWS):
        yield rows[first : first + BLOCK_ROWS]


@once_per_corpus
def distinct_rows(task: Task) -> Array:
    """The first of each set of copies, ordered by key: a shuffle that does not depend on the corpus's order."""
    return np.unique(task.corpus.key, return_index=True)[1]


def sample_rows(task: Task) -> Array:
    return distinct_rows(task)[:SAMPLE_ROWS]


def selectable(task: Task) -> Array:
    """A new mask of the rows that may be selected: one of each set of copies, if not labelled or ruled out."""
    mask = np.zeros(len(task.corpus), bool)
    mask[distinct_rows(task)] = True
    mask &= types_allowed(task.relation, task.corpus)
    return mask & ~np.isin(task.corpus.key, np.concatenate([task.seeds.key, task.counter_examples.key]))


def types_allowed(relation: Relation, pairs: Pairs) -> Array:
    def fits(keys: Array, declared: tuple[str, ...]) -> Array:
        allowed = np.array([type_key(None), *map(type_key, declared)], np.uint64)  # an unknown type breaks no rule
        return np.isin(keys, allowed) if declared else np.ones(len(keys), bool)

    allowed = fits(pairs.head_type_key, relation.head_types) & fits(pairs.tail_type_key, relation.tail_types)
    if relation.symmetric:
        allowed |= fits(pairs.tail_type_key, relation.head_types) & fits(pairs.head_type_key, relation.tail_types)
    return allowed


def best_first(rows: Array, scores: Array, count: int) -> Array:
    """The `count` of `rows` with the highest `scores[rows]`."""
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def same_entity(first: Pairs, rows: Any, second: Pairs, others: Any, role: str) -> Array:
    """Whether the heads or the tails are one entity: by id where both have one, else by normalised name."""
    entity, name = (getattr(first, f"{role}_{kind}_key")[rows] for kind in ("entity", "name"))
    other_entity, other_name = (getattr(second, f"{role}_{kind}_key")[others] for kind in ("entity", "name"))
    lacks_id = (entity == name) | (other_entity == other_name)
    return (entity == other_entity) | (lacks_id & (name == other_name))


def sharing_a_pair(task: Task, known: Pairs) -> Array:
    """The corpus rows that have the head and the tail of one of `known`."""
    rows, has_tail = sharing_a_head(task, known)
    return np.unique(rows[has_tail])


def sharing_a_head(task: Task, known: Pairs) -> tuple[Array, Array]:
    """A corpus row for each of the `known` pairs whose head it has, and whether it has that tail too."""
    keys = [getattr(known, f"{role}_{kind}_key") for role in ("head", "tail") for kind in ("entity", "name")]
    known = known.select(np.unique(np.stack(keys, axis=1), axis=0, return_index=True)[1])  # a pair may have thousands
    by_entity, by_name = _head_indexes(task)
    found = by_entity.find(known.head_entity_key), by_name.find(known.head_name_key)
    rows, places = np.divmod(np.unique(np.concatenate([row * len(known) + place for row, place in found])), len(known))
    same = same_entity(task.corpus, rows, known, places, "head")
    return rows[same], same_entity(task.corpus, rows[same], known, places[same], "tail")


@dataclass(frozen=True)
class _Index:
    keys: Array  # sorted
    rows: Array

    @classmethod
    def of(cls, keys: Array) -> "_Index":
        order = np.argsort(keys)
        return cls(keys[order], order)

    def find(self, wanted: Array) -> tuple[Array, Array]:
        starts, ends = (np.searchsorted(self.keys, wanted, side) for side in ("left", "right"))
        counts = ends - starts
        places = np.repeat(np.arange(len(wanted)), counts)
        return self.rows[np.arange(len(places)) + (ends - counts.cumsum())[places]], places


@once_per_corpus
def _head_indexes(task: Task) -> tuple[_Index, _Index]:
    return _Index.of(task.corpus.head_entity_key), _Index.of(task.corpus.head_name_key)
