"""A benchmark as text: a corpus, queries, and the seeds of each episode."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, Labelled, Seed, digest
from adasre.core.relation import Relation
from adasre.evaluation.names import LABELS
from adasre.matching.claim_sentences import claim_sentences

SEED_COUNTS = (5, 10, 15)
DRAWS = 5

Item = TypeVar("Item")


@dataclass(frozen=True)
class Episode:
    """One new relation, learned alone."""

    relation: str
    draw: int
    seeds: tuple[Instance, ...]
    described: Relation  # as its user would, but for the seeds

    def given(self) -> Relation:
        return replace(self.described, seeds=[Seed(self.described.name, seed) for seed in self.seeds])


@dataclass(frozen=True)
class Benchmark:
    name: str
    corpus: Sequence[Labelled]
    queries: Mapping[str, Sequence[Labelled]]  # by kind: closed, open or corpus
    episodes: Sequence[Episode]
    old_episodes: Sequence[Episode] = ()  # of training relations, for the paper's Table 3
    training_sets: Mapping[str, Sequence[Labelled]] = field(default_factory=dict)  # by file name, if not public

    def instances(self) -> list[Instance]:
        """All that needs a vector, each once, with the seeds both ways round."""
        rows = [row.instance for part in (self.corpus, *self.queries.values()) for row in part]
        return list(dict.fromkeys([*rows, *self.seeds()]))

    def seeds(self) -> list[Instance]:
        seeds = (seed for episode in (*self.episodes, *self.old_episodes) for seed in episode.seeds)
        written = (sentence for episode in self.episodes for sentence in self.claim_sentences(episode))
        return list(dict.fromkeys([*(pair for seed in seeds for pair in (seed, seed.reversed())), *written]))

    def claim_sentences(self, episode: Episode) -> list[Instance]:
        return claim_sentences(episode.given(), (row.instance for row in self.corpus))

    def without_names(self) -> "Benchmark":
        episodes = [replace(one, described=replace(one.described, name="P0")) for one in self.episodes]
        return replace(self, name=f"{self.name}-unnamed", episodes=episodes)

    def without_seeds(self, claims: Mapping[str, tuple[str, str, str]]) -> "Benchmark":
        """`claims` has each relation's, with the types of its head and tail."""
        episodes = [
            Episode(label, 0, (), Relation(LABELS[label], head_types=(head,), tail_types=(tail,), says=says))
            for label, (says, head, tail) in claims.items()
        ]
        return replace(self, name=f"{self.name}-unseeded", episodes=episodes)

    def first_draws(self, draws: int) -> "Benchmark":
        return replace(self, episodes=[episode for episode in self.episodes if episode.draw < draws])

    def without_types(self) -> "Benchmark":
        def strip(rows: Sequence[Labelled]) -> list[Labelled]:
            return [replace(row, instance=_untyped(row.instance)) for row in rows]

        return Benchmark(
            f"{self.name}-untyped",
            strip(self.corpus),
            {kind: strip(rows) for kind, rows in self.queries.items()},
            [replace(episode, seeds=tuple(map(_untyped, episode.seeds))) for episode in self.episodes],
        )


def draw_episodes(
    pools: Mapping[str, Sequence[Labelled]], seed_counts: Sequence[int] = SEED_COUNTS, draws: int = DRAWS
) -> list[Episode]:
    """A draw's smaller seed sets are the start of its larger ones, so seed counts are compared on like terms."""
    for relation, pool in pools.items():
        if len(pool) < max(seed_counts):
            raise AdasreError(
                f'Too few rows to form episodes: the relation "{relation}" has {len(pool)} to draw seeds from, '
                f"and needs {max(seed_counts)}. Give the whole data set."
            )
    return [
        Episode(
            relation,
            draw,
            tuple(row.instance for row in shuffled(pool, f"{relation} {draw}")[:count]),
            Relation(LABELS.get(relation, relation)),
        )
        for draw in range(draws)
        for count in seed_counts
        for relation, pool in pools.items()
    ]


def by_relation(rows: Iterable[Labelled]) -> dict[str, list[Labelled]]:
    groups: dict[str, list[Labelled]] = {}
    for row in rows:
        for relation in row.relations:
            groups.setdefault(relation, []).append(row)
    return groups


def each(groups: Mapping[str, Sequence[Labelled]], start: int, stop: int | None) -> list[Labelled]:
    """Rows `[start, stop)` of every relation."""
    return [row for rows in groups.values() for row in rows[start:stop]]


def shuffled(items: Sequence[Item], purpose: str) -> list[Item]:
    return [items[place] for place in np.random.default_rng(digest(purpose)).permutation(len(items))]


def _untyped(instance: Instance) -> Instance:
    return replace(instance, head=replace(instance.head, type=None), tail=replace(instance.tail, type=None))
