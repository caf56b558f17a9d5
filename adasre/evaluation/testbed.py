"""A benchmark as vectors, and one episode played on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adasre.core.instances import Instance, Labelled, Seed, digest
from adasre.core.relation import Relation
from adasre.encoding.search import StoredVectors
from adasre.evaluation.benchmark import Benchmark, Episode
from adasre.evaluation.metrics import Outcome
from adasre.matching import chain
from adasre.matching.learning import learn
from adasre.matching.matcher import Matcher
from adasre.methods.interface import Method, Prior, Task
from adasre.pairs import Array, Pairs


@dataclass(frozen=True)
class Testbed:
    """Every episode gets the same `corpus` object, so methods can keep what they worked out about it."""

    prior: Prior
    corpus: Pairs
    queries: Mapping[str, Pairs]
    truth: Mapping[str, Mapping[str, Array]]  # by kind of query, or "corpus", then by relation; never in a task
    episodes: Sequence[Episode]
    old_episodes: Sequence[Episode]
    seeds: Pairs
    seed_rows: Mapping[Instance, int]

    @classmethod
    def of(cls, benchmark: Benchmark, encode: Callable[[list[Instance]], Pairs], prior: Prior) -> "Testbed":
        instances = benchmark.instances()
        everything, places = encode(instances), {instance: place for place, instance in enumerate(instances)}

        def pairs_of(wanted: Iterable[Instance]) -> Pairs:
            return in_memory(everything.select(np.array([places[instance] for instance in wanted], np.int64)))

        parts = {"corpus": benchmark.corpus, **benchmark.queries}
        pairs = {kind: pairs_of(row.instance for row in rows) for kind, rows in parts.items()}
        relations = {episode.relation for episode in (*benchmark.episodes, *benchmark.old_episodes)}
        seeds = benchmark.seeds()
        return cls(
            prior,
            pairs["corpus"],
            {kind: pairs[kind] for kind in benchmark.queries},
            {kind: _truth(rows, relations) for kind, rows in parts.items()},
            benchmark.episodes,
            benchmark.old_episodes,
            pairs_of(seeds),
            {seed: row for row, seed in enumerate(seeds)},
        )

    def task(self, episode: Episode) -> Task:
        def select(seeds: Iterable[Instance]) -> Pairs:
            return self.seeds.select(np.array([self.seed_rows[seed] for seed in seeds], np.int64))

        return Task(
            Relation(episode.relation, [Seed(episode.relation, seed) for seed in episode.seeds]),
            self.corpus,
            seeds=select(episode.seeds),
            reversed_seeds=select(seed.reversed() for seed in episode.seeds),
            counter_examples=select(()),
            prior=self.prior,
            random_seed=digest(f"{episode.relation} {episode.draw}") % 2**32,
        )

    def play(self, label: str, method: Method, episode: Episode) -> list[Outcome]:
        """One outcome for each kind of query."""
        return self.judge(label, learn(method, self.task(episode))[0], episode)

    def judge(self, label: str, matcher: Matcher, episode: Episode) -> list[Outcome]:
        outcomes = []
        for kind, queries in self.queries.items():
            rows, truth = chain.accepted(matcher, chain.score(matcher, queries)), self.truth[kind][episode.relation]
            counts = int(truth[rows].sum()), len(rows), int(truth.sum())
            outcomes.append(Outcome(label, len(episode.seeds), kind, episode.relation, episode.draw, *counts))
        return outcomes


def play_all(
    testbed: Testbed, methods: Mapping[str, Method], advance: Callable[[], object] = lambda: None
) -> list[Outcome]:
    """Every episode with each of the `methods`, which are given by the label to report them under."""
    outcomes = []
    for label, method in methods.items():
        for episode in testbed.episodes:
            outcomes += testbed.play(label, method, episode)
            advance()
    return outcomes


def in_memory(pairs: Pairs) -> Pairs:
    """Thousands of scans follow, so the rows are gathered and widened to float32 once."""
    words = {name: rows.astype(np.float32) if rows.dtype == np.float16 else rows for name, rows in pairs.words.items()}
    return replace(pairs, vectors=StoredVectors([pairs.matrix()]), words=words)


def _truth(rows: Sequence[Labelled], relations: Iterable[str]) -> dict[str, Array]:
    return {relation: np.array([relation in row.relations for row in rows], bool) for relation in relations}
