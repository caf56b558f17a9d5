"""Episodes for `auto`'s judge, in corpora as unlike as users': dense, sparse, small, or without the relation."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adasre.core.instances import Instance, Labelled, Mention, Seed, digest
from adasre.core.relation import Relation
from adasre.encoding.search import StoredVectors
from adasre.methods.auto.structure import shapes
from adasre.methods.interface import Prior, Task
from adasre.pairs import Array, Pairs

SEED_COUNTS = (3, 5, 5, 5, 10, 10, 15)
SEED_ROWS = 24  # the first of a relation's lone rows are its seeds, and never in a corpus
SEED_DOCUMENT_SHARE = 0.35
EPISODES_A_CORPUS = 8
FEWEST_ROWS = 12
HELD_OUT_ROWS, OTHER_ROWS, FULL_ROWS = 500, 100, 30_000  # the most that are encoded
HELD_OUT_ODDS = 8  # a held-out relation comes up so much more often than one that the encoder was trained on
PLAIN_SHARE = 0.2  # of the episodes have the plainest rows as seeds, as people write them

Target = tuple[str, Array]  # a relation, and the rows that its seeds are drawn from


@dataclass(frozen=True)
class Rehearsal:
    kind: str
    relation: str
    task: Task
    truth: Array  # for each row of the corpus
    rows: Array  # of the corpus, among all
    seeds: Array
    is_typed: bool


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
        self.sentences = np.unique(pairs.sentence_key[: len(rows)], return_inverse=True)[1]
        documents = [digest(row.instance.document or row.instance.text) for row in rows]
        self.documents = np.unique(np.array(documents, np.uint64), return_inverse=True)[1]
        self.gaps = shapes(pairs, np.arange(len(rows)))[:, 1]
        places = {key: place for place, key in enumerate(pairs.key.tolist())}
        self.reverse = np.array([places.get(row.instance.reversed().key, -1) for row in rows])
        self.in_full = {name: own[is_full[own] & (self.reverse[own] >= 0)] for name, own in self.members.items()}

    def draw(self, corpora: int, random: np.random.Generator) -> Iterator[Rehearsal]:
        kinds = ["dense", "dense", "mixed"] * bool(self.lone) + ["sparse"] * 3 * bool(len(self.full))
        for number in range(corpora):
            kind = kinds[number % len(kinds)]
            rows, targets = self._sparse(random) if kind == "sparse" else self._of_lone_rows(kind, random)
            is_typed = kind == "sparse" and random.random() < 0.55
            corpus = self._select(rows, is_typed)
            for relation, pool in targets:
                seeds = self._some(pool, min(random.choice(SEED_COUNTS), len(pool)), random)
                task = self._task(corpus, seeds, seeds[:0], is_typed)
                yield Rehearsal(kind, relation, task, np.isin(rows, self.members[relation]), rows, seeds, is_typed)

    def answered(self, rehearsal: Rehearsal, asked: Array) -> Rehearsal:
        """The same episode, once the corpus's rows `asked` have had their true answers."""
        yes, no = (rehearsal.rows[asked[rehearsal.truth[asked] == answer]] for answer in (True, False))
        yes = yes[self.reverse[yes] >= 0]
        task = self._task(rehearsal.task.corpus, np.concatenate([rehearsal.seeds, yes]), no, rehearsal.is_typed)
        return replace(
            rehearsal,
            task=replace(
                task, relation=Relation("", answers=[Seed("", Instance("", Mention(0, 0), Mention(0, 0)))] * len(yes))
            ),
        )

    def _task(self, corpus: Pairs, seeds: Array, refused: Array, is_typed: bool) -> Task:
        ahead, back, against = (self._select(rows, is_typed) for rows in (seeds, self.reverse[seeds], refused))
        return Task(Relation(""), corpus, ahead, back, against, self.prior)

    def _of_lone_rows(self, kind: str, random: np.random.Generator) -> tuple[Array, list[Target]]:
        targets = self._chosen([(name, rows[:SEED_ROWS]) for name, rows in self.lone.items()], random)
        parts, scale = [], 1.0 if kind == "dense" else random.choice([0.1, 0.3, 1.0])
        for name, rows in self.lone.items():
            share = random.choice([0.5, 1, 1] if kind == "dense" else [0, 0.1, 0.3, 1, 1, 1])
            if name in dict(targets) or kind == "dense" or random.random() < 0.6:
                parts.append(random.permutation(rows[SEED_ROWS:])[: int(scale * share * len(rows))])
        if kind == "mixed" and random.random() < 0.5:
            parts.append(self.full[: int(scale * 3000)])
        return np.concatenate([*parts, self.lone[next(iter(self.lone))][-2:]]), targets

    def _sparse(self, random: np.random.Generator) -> tuple[Array, list[Target]]:
        """Full sentences. Seeds are lone rows, or come from documents that are then no part of the corpus."""
        share = 0 if self.lone and random.random() < 0.35 else SEED_DOCUMENT_SHARE
        is_for_seeds = (random.random(self.documents.max() + 1) < share)[self.documents]
        if share:
            pools = (
                (name, rows[is_for_seeds[rows]]) for name, rows in self.in_full.items() if len(rows) >= FEWEST_ROWS
            )
            usable = [(name, pool) for name, pool in pools if len(pool) >= min(SEED_COUNTS)]
        else:
            usable = [(name, rows[:SEED_ROWS]) for name, rows in self.lone.items()]
            usable += 2 * [target for target in usable if len(self.in_full[target[0]]) >= FEWEST_ROWS]
        targets = self._chosen(usable, random)
        is_kept = random.random(self.sentences.max() + 1) < random.choice([0.05, 0.25, 0.6, 1])
        for name, _ in targets:  # a corpus is often gathered for its relations' sake
            is_kept[self.sentences[self.in_full[name]]] = True
        return self.full[(is_kept[self.sentences] & ~is_for_seeds)[self.full]], targets

    def _chosen(self, targets: list[Target], random: np.random.Generator) -> list[Target]:
        if not targets:
            return []
        odds = np.array([self.odds[name] for name, _ in targets])
        return [targets[place] for place in random.choice(len(targets), EPISODES_A_CORPUS, p=odds / odds.sum())]

    def _some(self, rows: Array, count: int, random: np.random.Generator) -> Array:
        if random.random() < PLAIN_SHARE:
            rows = rows[np.argsort(self.gaps[rows], kind="stable")[: max(len(rows) // 3, count)]]
        return random.choice(rows, count, replace=False)

    def _select(self, rows: Array, is_typed: bool) -> Pairs:
        pairs, unknown = self.pairs.select(rows), np.zeros(len(rows), np.uint64)
        pairs = replace(pairs, vectors=StoredVectors([pairs.matrix()]))
        return pairs if is_typed else replace(pairs, head_type_key=unknown, tail_type_key=unknown)
