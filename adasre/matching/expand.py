"""The expand step: stored vectors and one relation's examples to an extractor and its matches."""

import os
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

from adasre.core.instances import Instance, to_table
from adasre.core.progress import Reporter
from adasre.core.relation import Relation
from adasre.core.runner import Failure, Runner
from adasre.encoding.encode import Encoding, stored_pairs
from adasre.encoding.store import VectorStore
from adasre.matching.expansions import read_expansion, write_expansion
from adasre.matching.learning import Expansion, expand
from adasre.methods.interface import Method, Task
from adasre.methods.similarity import comes_near
from adasre.pairs import Pairs
from adasre.store.cache import code_version, entry_name
from adasre.store.shards import Shards, write_instances


@dataclass(frozen=True)
class Expanded:
    expansion: Expansion
    seconds: float = 0
    worker: str | None = None  # None if it came from the cache

    def record(self) -> dict[str, object]:
        return {"matches": len(self.expansion.matches.rows), "seconds": round(self.seconds, 3), "worker": self.worker}


def write_examples(relations: Sequence[Relation], cache: str) -> Shards:
    """As shards, so that they are encoded like the corpus, by the same workers."""
    return write_instances(cache, (one for relation in relations for part in _examples(relation) for one in part))


def _examples(relation: Relation) -> list[list[Instance]]:
    """In the order of a task's fields."""
    return [relation.examples, [seed.reversed() for seed in relation.examples], relation.counter_examples]


@dataclass(frozen=True)
class Expanding:
    """As a step, it expands one of the relations, and stores the result in the cache."""

    encoding: Encoding
    corpus: Shards
    relations: Sequence[Relation]
    method: Method
    min_score: float | None

    def task(self, relation: Relation) -> Task:
        seeds, reversed_seeds, counter_examples = map(self._stored, _examples(relation))
        rivals = list(map(self._stored, self._rivals(relation)))
        return Task(relation, self._pairs, seeds, reversed_seeds, counter_examples, self.encoding.model.prior, rivals)

    def __call__(self, relation: Relation) -> Expanded:
        task = self.task(relation)
        started = time.perf_counter()
        expansion = expand(self.method, task, self.min_score)
        expansion = replace(expansion, matcher=replace(expansion.matcher, encoder=self.encoding.record()))
        write_expansion(self.encoding.cache, self._name(relation), expansion)
        return Expanded(expansion, time.perf_counter() - started, _worker())

    def results(self, runner: Runner, reporter: Reporter) -> list[Expanded | Failure]:
        stored = {one.name: read_expansion(self.encoding.cache, self._name(one)) for one in self.relations}
        done: dict[str, Expanded | Failure] = {name: Expanded(found) for name, found in stored.items() if found}
        if missing := [relation for relation in self.relations if relation.name not in done]:
            with reporter.progress("Learning", len(missing), "relations") as advance:
                for place, outcome in runner.each(self, missing):
                    done[missing[place].name] = outcome
                    advance(1)
        return [done[relation.name] for relation in self.relations]

    @cached_property
    def _pairs(self) -> Pairs:
        """One corpus object serves all relations of a process, as methods keep its statistics on it."""
        return stored_pairs(self.encoding, self._store, self.corpus, self.method.needs_words)

    @cached_property
    def _store(self) -> VectorStore:
        return self.encoding.store()

    def _stored(self, instances: Sequence[Instance]) -> Pairs:
        return stored_pairs(self.encoding, self._store, to_table(instances), self.method.needs_words)

    def _rivals(self, relation: Relation) -> list[list[Instance]]:
        """The others' seeds that come near it. So a new relation leaves most as they were."""
        own = self._stored(relation.examples).matrix()
        others = (other.examples for other in self.relations if other.name != relation.name)
        near = (list(compress(seeds, comes_near(self._stored(seeds).matrix(), own))) for seeds in others)
        return [seeds for seeds in near if seeds]

    def _name(self, relation: Relation) -> str:
        """Of everything that decides the result."""
        return entry_name(self._shared_inputs, relation, self._rivals(relation))

    @cached_property
    def _shared_inputs(self) -> str:
        return entry_name(
            code_version("methods", "matching", "pairs", "encoding/search", "encoding/words"),
            (self.encoding.record(), self.encoding.model.prior_fingerprint),
            (self.corpus.fingerprint, self.method, self.min_score),
        )


def _worker() -> str:
    gpus = os.environ.get("CUDA_VISIBLE_DEVICES")
    return f"{socket.gethostname()}, process {os.getpid()}" + (f", GPU {gpus}" if gpus else "")
