"""Episodes for `auto`'s judge, in corpora as unlike as users': dense, sparse, small, or without the relation."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adasre.encoding.search import StoredVectors
from adasre.instances import Instance, Labelled
from adasre.methods.auto.structure import shapes
from adasre.methods.interface import Prior, Task
from adasre.pairs import Array, Pairs

SEED_COUNTS = (3, 5, 5, 5, 10, 10, 15)
SEED_ROWS = 24  # the first of a relation's lone rows are its seeds, and never in a corpus
NEARBY_ROWS = 150  # rows this close in the file are likely of one document
EPISODES_A_CORPUS = 8
FEWEST_ROWS = 12
HELD_OUT_ROWS, OTHER_ROWS, FULL_ROWS = 500, 100, 30_000  # the most that are encoded
HELD_OUT_ODDS = 10  # a held-out relation comes up so much more often than one that the encoder was trained on
PLAIN_SHARE = 0.2  # of the episodes have the plainest rows as seeds, as people write them


@dataclass(frozen=True)
class Rehearsal:
    kind: str
    relation: str
    task: Task
    truth: Array  # for each row of the corpus
    counted: Array  # rows whose truth is known, and which are not of a seed's document


def rehearsal_rows(
    rows: Sequence[Labelled], held_out: Collection[str], other_rows: int = OTHER_ROWS
) -> tuple[list[Labelled], list[Instance]]:
    """The rows to rehearse on, and what to encode: those, and then their seeds the other way round."""
    full_texts = {row.instance.text for row in rows if not row.relations}
    counts, lone, reverses = Counter[tuple[str, ...]](), [], []
    for row in rows:
        if row.instance.text not in full_texts:
            counts[row.relations] += 1
            if counts[row.relations] <= (HELD_OUT_ROWS if row.relations[0] in held_out else other_rows):
                lone.append(row)
            if counts[row.relations] <= SEED_ROWS:
                reverses.append(row.instance.reversed())
    kept = lone + [row for row in rows if row.instance.text in full_texts][:FULL_ROWS]
    return kept, [*(row.instance for row in kept), *reverses]


class Rehearsals:
    """A lone row is the only labelled pair of its sentence. In a full sentence, every pair is labelled."""

    def __init__(self, rows: Sequence[Labelled], pairs: Pairs, prior: Prior, held_out: Collection[str] | None) -> None:
        """`held_out` is None for an encoder that has seen none of the relations."""
        self.pairs, self.prior = replace(pairs, vectors=StoredVectors([pairs.matrix()])), prior
        full_texts = {row.instance.text for row in rows if not row.relations}
        is_full = np.array([row.instance.text in full_texts for row in rows])
        self.full = np.flatnonzero(is_full)
        members = defaultdict(list)
        for place, row in enumerate(rows):
            for relation in row.relations:
                members[relation].append(place)
        self.members = {name: np.array(places) for name, places in members.items()}
        self.lone = {
            name: own for name, places in self.members.items() if len(own := places[~is_full[places]]) > 2 * SEED_ROWS
        }
        self.odds = {name: HELD_OUT_ODDS if held_out is None or name in held_out else 1 for name in self.members}
        self.gaps = shapes(pairs, np.arange(len(rows)))[:, 1]
        places = {key: place for place, key in enumerate(pairs.key.tolist())}
        self.reverse = np.array([places.get(row.instance.reversed().key, -1) for row in rows])
        self.in_full = {name: own[is_full[own] & (self.reverse[own] >= 0)] for name, own in self.members.items()}

    def draw(self, corpora: int, random: np.random.Generator) -> Iterator[Rehearsal]:
        kinds = ["dense", "mixed"] * bool(self.lone) + ["sparse", "sparse"] * bool(len(self.full))
        for number in range(corpora):
            kind = kinds[number % len(kinds)]
            targets = self._targets(kind, random)
            rows = self._corpus_rows(kind, targets, random)
            is_typed = kind == "sparse" and random.random() < 0.55
            corpus = self._select(rows, is_typed)
            for relation in targets:
                seeds, counted = self._seeds(kind, relation, rows, random)
                seed_pairs, reverses = (self._select(part, is_typed) for part in (seeds, self.reverse[seeds]))
                task = Task(corpus, seed_pairs, reverses, self._select(seeds[:0], False), self.prior)
                yield Rehearsal(kind, relation, task, np.isin(rows, self.members[relation]), counted)

    def _targets(self, kind: str, random: np.random.Generator) -> list[str]:
        usable = list(self.lone)
        if kind == "sparse":  # those that full sentences state are few, and the point of this kind
            usable += 4 * [name for name, rows in self.in_full.items() if len(rows) >= FEWEST_ROWS]
        odds = np.array([self.odds[name] for name in usable])
        return list(random.choice(usable, EPISODES_A_CORPUS, p=odds / odds.sum())) if usable else []

    def _corpus_rows(self, kind: str, targets: list[str], random: np.random.Generator) -> Array:
        if kind == "sparse":
            length = min(int(random.choice([1500, 12_000, 12_000, 12_000])), len(self.full))
            return self.full[random.integers(len(self.full) - length + 1) :][:length]
        parts, scale = [], 1.0 if kind == "dense" else random.choice([0.1, 0.3, 1.0])
        for name, rows in self.lone.items():
            share = 1.0 if kind == "dense" else random.choice([0, 0.1, 0.3, 1, 1])
            if name in targets or kind == "dense" or random.random() < 0.6:
                parts.append(random.permutation(rows[SEED_ROWS:])[: int(scale * share * len(rows))])
        if kind == "mixed" and random.random() < 0.5:
            parts.append(self.full[: int(scale * 3000)])
        return np.concatenate([*parts, self.lone[next(iter(self.lone))][-2:]])

    def _seeds(self, kind: str, relation: str, corpus: Array, random: np.random.Generator) -> tuple[Array, Array]:
        count, own = random.choice(SEED_COUNTS), self.in_full[relation]
        if kind != "sparse" or len(own) < FEWEST_ROWS or (relation in self.lone and random.random() < 0.25):
            return self._some(self.lone[relation][:SEED_ROWS], count, random), np.ones(len(corpus), bool)
        seeds = self._some(own, min(count, len(own) // 3), random)
        return seeds, np.abs(corpus[:, None] - seeds).min(axis=1) > NEARBY_ROWS

    def _some(self, rows: Array, count: int, random: np.random.Generator) -> Array:
        if random.random() < PLAIN_SHARE:
            rows = rows[np.argsort(self.gaps[rows], kind="stable")[: max(len(rows) // 3, count)]]
        return random.choice(rows, count, replace=False)

    def _select(self, rows: Array, is_typed: bool) -> Pairs:
        pairs, unknown = self.pairs.select(rows), np.zeros(len(rows), np.uint64)
        pairs = replace(pairs, vectors=StoredVectors([pairs.matrix()]))
        return pairs if is_typed else replace(pairs, head_type_key=unknown, tail_type_key=unknown)
