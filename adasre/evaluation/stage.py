"""A benchmark as vectors, and one episode played on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adasre.encoding.search import StoredVectors
from adasre.evaluation.benchmark import Benchmark, Episode
from adasre.evaluation.metrics import Outcome
from adasre.instances import Instance, Labelled, digest
from adasre.methods import extraction
from adasre.methods.interface import Extractor, Method, Prior, Task
from adasre.pairs import Array, Pairs


@dataclass(frozen=True)
class Stage:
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
    def of(cls, benchmark: Benchmark, encode: Callable[[list[Instance]], Pairs], prior: Prior) -> "Stage":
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
            self.corpus,
            seeds=select(episode.seeds),
            reversed_seeds=select(seed.reversed() for seed in episode.seeds),
            counter_examples=select(()),
            prior=self.prior,
            random_seed=digest(f"{episode.relation} {episode.draw}") % 2**32,
        )

    def play(self, label: str, method: Method, episode: Episode) -> list[Outcome]:
        """One outcome for each kind of query."""
        return self.judge(label, extraction.learn(method, self.task(episode)), episode)

    def judge(self, label: str, extractor: Extractor, episode: Episode) -> list[Outcome]:
        outcomes = []
        for kind, queries in self.queries.items():
            scores, truth = extraction.score(extractor, queries), self.truth[kind][episode.relation]
            accepted = (scores >= extractor.cut) & (scores > 0)
            counts = (int(part.sum()) for part in (accepted & truth, accepted, truth))
            outcomes.append(Outcome(label, len(episode.seeds), kind, episode.relation, episode.draw, *counts))
        return outcomes


def play_all(
    stage: Stage, methods: Mapping[str, Method], advance: Callable[[], object] = lambda: None
) -> list[Outcome]:
    """Every episode with each of the `methods`, which are given by the label to report them under."""
    outcomes = []
    for label, method in methods.items():
        for episode in stage.episodes:
            outcomes += stage.play(label, method, episode)
            advance()
    return outcomes


def in_memory(pairs: Pairs) -> Pairs:
    """Thousands of scans follow, so the rows are gathered and widened to float32 once."""
    words = {name: rows.astype(np.float32) if rows.dtype == np.float16 else rows for name, rows in pairs.words.items()}
    return replace(pairs, vectors=StoredVectors([pairs.matrix()]), words=words)


def _truth(rows: Sequence[Labelled], relations: Iterable[str]) -> dict[str, Array]:
    return {relation: np.array([relation in row.relations for row in rows], bool) for relation in relations}
