"""The expand step: stored vectors and one relation's examples to an extractor and its matches."""

import os
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adasre.cache import code_version, content_name, entry_name
from adasre.instances import Instance
from adasre.methods.extraction import Expansion, expand
from adasre.methods.interface import Method, RelationRules, Task
from adasre.methods.similarity import comes_near
from adasre.pairs import Array, Pairs
from adasre.pipeline.encode import Encoding, stored_pairs
from adasre.pipeline.expansions import read_expansion, write_expansion
from adasre.pipeline.progress import Reporter
from adasre.pipeline.relations import Relation
from adasre.pipeline.runner import Failure, Runner
from adasre.pipeline.shards import Shards, write_instances


@dataclass(frozen=True)
class Lesson:
    """Which rows of the examples belong to one relation."""

    seeds: range
    reversed_seeds: range
    counter_examples: range
    rules: RelationRules
    reviewed: int


@dataclass(frozen=True)
class Expanded:
    expansion: Expansion
    seconds: float = 0
    worker: str | None = None  # None if it came from the cache

    def record(self) -> dict[str, object]:
        return {"matches": len(self.expansion.matches.rows), "seconds": round(self.seconds, 3), "worker": self.worker}


def write_examples(relations: Sequence[Relation], cache: str) -> tuple[Shards, list[Lesson]]:
    """As shards, so that they are encoded like the corpus, by the same workers."""
    instances: list[Instance] = []

    def rows_of(more: list[Instance]) -> range:
        instances.extend(more)
        return range(len(instances) - len(more), len(instances))

    lessons = []
    for relation in relations:
        seeds = relation.instances(positive=True)
        rows = map(rows_of, (seeds, [seed.reversed() for seed in seeds], relation.instances(positive=False)))
        reviewed = sum(answer.positive for answer in relation.answers)
        lessons.append(Lesson(next(rows), next(rows), next(rows), relation.rules, reviewed))
    return write_instances(cache, instances), lessons


@dataclass(frozen=True)
class Expanding:
    """As a step, it expands the relation with a given number, and stores the result in the cache."""

    encoding: Encoding
    corpus: Shards
    examples: Shards
    lessons: Sequence[Lesson]
    method: Method
    min_score: float | None

    def __call__(self, number: int) -> Expanded:
        task = self.task(number)
        started = time.perf_counter()
        expansion = expand(self.method, task, self.min_score)
        write_expansion(self.encoding.cache, self._name(number), expansion)
        return Expanded(expansion, time.perf_counter() - started, _worker())

    def results(self, runner: Runner, reporter: Reporter) -> list[Expanded | Failure]:
        numbers = range(len(self.lessons))
        stored = ((number, read_expansion(self.encoding.cache, self._name(number))) for number in numbers)
        done: dict[int, Expanded | Failure] = {number: Expanded(found) for number, found in stored if found}
        if missing := [number for number in numbers if number not in done]:
            with reporter.progress("Learning", len(missing), "relations") as advance:
                for place, outcome in runner.each(self, missing):
                    done[missing[place]] = outcome
                    advance(1)
        return [done[number] for number in numbers]

    def task(self, number: int) -> Task:
        lesson, (corpus, examples) = self.lessons[number], self._pairs

        def some(rows: range) -> Pairs:
            return examples.select(np.arange(rows.start, rows.stop))

        return Task(
            corpus,
            some(lesson.seeds),
            some(lesson.reversed_seeds),
            some(lesson.counter_examples),
            self.encoding.model.prior,
            [examples.select(rows) for rows in self._rivals[number]],
            lesson.rules,
            lesson.reviewed,
        )

    @cached_property
    def _pairs(self) -> list[Pairs]:
        """One corpus object serves all relations of a process, as methods keep its statistics on it."""
        return stored_pairs(self.encoding, [self.corpus, self.examples], self.method.needs_words)

    @cached_property
    def _rivals(self) -> list[list[Array]]:
        """For each relation, the rows of the others' seeds that come near it. So a new one leaves most as they were."""
        vectors = stored_pairs(self.encoding, [self.examples], False)[0].matrix()
        seeds = [np.array(lesson.seeds) for lesson in self.lessons]
        return [
            [near for rows in seeds if rows is not own and len(near := rows[comes_near(vectors[rows], vectors[own])])]
            for own in seeds
        ]

    def _name(self, number: int) -> str:
        """Of everything that decides the result."""
        lesson = self.lessons[number]
        examples = [self._content(list(rows)) for rows in (lesson.seeds, lesson.counter_examples)]
        rivals = [self._content(rows.tolist()) for rows in self._rivals[number]]
        return entry_name(self._shared_inputs, examples, rivals, lesson.rules, lesson.reviewed)

    @cached_property
    def _shared_inputs(self) -> str:
        encoding = self.encoding
        return entry_name(
            code_version("methods", "pairs", "encoding/search", "encoding/words", "pipeline/expansions"),
            (encoding.fingerprint, encoding.hardware.precision, encoding.model.prior_fingerprint),
            (self.corpus.fingerprint, self.method, self.min_score),
        )

    def _content(self, rows: list[int]) -> str:
        columns = self.examples.pair_columns.take(np.array(rows, np.int64)).columns
        return content_name(b"".join(column.to_numpy().tobytes() for column in columns))


def _worker() -> str:
    gpus = os.environ.get("CUDA_VISIBLE_DEVICES")
    return f"{socket.gethostname()}, process {os.getpid()}" + (f", GPU {gpus}" if gpus else "")
