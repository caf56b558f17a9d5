"""A benchmark as text: a corpus, queries, and the seeds of each episode."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, Labelled, digest

SEED_COUNTS = (5, 10, 15)
DRAWS = 5

Item = TypeVar("Item")


@dataclass(frozen=True)
class Episode:
    """One new relation, learned alone."""

    relation: str
    draw: int
    seeds: tuple[Instance, ...]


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
        return list(dict.fromkeys(pair for seed in seeds for pair in (seed, seed.reversed())))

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
        Episode(relation, draw, tuple(row.instance for row in shuffled(pool, f"{relation} {draw}")[:count]))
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
