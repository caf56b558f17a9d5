"""The expand step: stored vectors and one relation's examples to an extractor and its matches."""

import os
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from adasre.core.instances import Instance, from_table, to_table
from adasre.core.progress import SILENT, Reporter
from adasre.core.relation import Relation
from adasre.core.runner import Failure, Pool, Runner
from adasre.encoding.encode import Encoding, stored_pairs
from adasre.encoding.store import VectorStore
from adasre.matching import chain
from adasre.matching.claim_sentences import claim_sentences, lacks_seeds
from adasre.matching.expansions import read_expansion, write_expansion
from adasre.matching.learning import Expansion, expansion_of, learn
from adasre.matching.matcher import Matcher
from adasre.matching.reader import reading
from adasre.methods.interface import Learned, Method, Task
from adasre.pairs import Array, Pairs
from adasre.store.cache import code_version, entry_name
from adasre.store.shards import Shards, write_instances
from adasre.verifying.verify import Asked, Unit, Verifying

SAMPLE_ROWS = 4096  # of the corpus, whose names fill the claim of a relation without seeds

Timed = Callable[[str], AbstractContextManager[None]]  # counts a block's time towards the step of that name


@dataclass(frozen=True)
class Expanded:
    expansion: Expansion
    seconds: float = 0
    worker: str | None = None  # None if it came from the cache

    def record(self) -> dict[str, object]:
        claim, matches = self.expansion.matcher.claim, len(self.expansion.matches.rows)
        return {
            "claim": claim and claim.text,
            "matches": matches,
            "seconds": round(self.seconds, 3),
            "worker": self.worker,
        }


@dataclass(frozen=True)
class Shortlisted:
    """A relation that has been learned, and the rows that may match."""

    matcher: Matcher
    learned: Learned
    rows: Array
    scores: Array
    seconds: float
    verdicts: Array | None = None


@dataclass(frozen=True)
class Unread:
    shortlisted: Shortlisted
    asked: Asked

    def with_verdicts(self) -> Shortlisted:
        return replace(self.shortlisted, verdicts=self.asked.verdicts())


@dataclass(frozen=True)
class Expanding:
    """One worker learns a relation, and all read its shortlist. The result is stored in the cache."""

    encoding: Encoding
    verifying: Verifying | None
    corpus: Shards
    method: Method
    min_score: float | None
    reporter: Reporter = SILENT

    def results(self, relations: Sequence[Relation], runner: Runner, timed: Timed) -> list[Expanded | Failure]:
        stored = {one.name: read_expansion(self.encoding.cache, self._name(one)) for one in relations}
        done: dict[str, Expanded | Failure] = {name: Expanded(found) for name, found in stored.items() if found}
        if missing := [relation for relation in relations if relation.name not in done]:
            with runner.pool(replace(self)) as pool:  # a copy, without what this one has read
                done.update(self._expand_all(missing, pool, timed))
        return [done[relation.name] for relation in relations]

    def shortlist(self, relation: Relation) -> Unread | Expanded:
        task, started = self.task(relation), time.perf_counter()
        with reading(self.verifying, self.corpus, relation.name, self.reporter) as reader:
            matcher, learned = learn(self.method, task, reader, self.min_score)
        scores = chain.shortlist(matcher, task.corpus)
        rows = np.flatnonzero(scores)
        asked = reader.verifying.ask(matcher.claim.text, reader.pairs(rows)) if reader and matcher.claim else None
        found = Shortlisted(matcher, learned, rows, scores[rows], time.perf_counter() - started)
        if asked is None:
            return self.decide(found)
        unread = Unread(found, asked)
        return unread if asked.units else self.decide(unread.with_verdicts())

    def read(self, unit: Unit) -> dict[int, float]:
        assert self.verifying
        return self.verifying.read(unit)

    def decide(self, found: Shortlisted) -> Expanded:
        started, matcher = time.perf_counter(), replace(found.matcher, **self._models)
        task = self.task(matcher.relation)
        scores = chain.decide(matcher, task.corpus, found.rows, found.scores, found.verdicts)
        expansion = expansion_of(task, matcher, found.learned, scores)
        write_expansion(self.encoding.cache, self._name(matcher.relation), expansion)
        return Expanded(expansion, found.seconds + time.perf_counter() - started, _worker())

    def _expand_all(self, relations: Sequence[Relation], pool: Pool, timed: Timed) -> dict[str, Expanded | Failure]:
        done, unread = dict[str, Expanded | Failure](), dict[str, Unread]()
        with timed("expand"), self.reporter.progress("Learning", len(relations), "relations") as advance:
            for place, outcome in pool.each(Expanding.shortlist, relations):
                if isinstance(outcome, Unread):
                    unread[relations[place].name] = outcome
                else:
                    done[relations[place].name] = outcome
                advance(1)
        with timed("verify"):
            done |= self._read_all({name: one.asked for name, one in unread.items()}, pool)
        names = [name for name in unread if name not in done]
        with timed("expand"):
            decided = pool.each(Expanding.decide, (unread.pop(name).with_verdicts() for name in names))
            return done | {names[place]: outcome for place, outcome in decided}

    def _read_all(self, asked: Mapping[str, Asked], pool: Pool) -> dict[str, Failure]:
        """Adds the verdicts to what was asked. Gives the relations for which that failed."""
        units = [(name, unit) for name, one in asked.items() for unit in one.units]
        failures = {}
        with self.reporter.progress("Verifying", sum(len(unit.questions) for _, unit in units)) as advance:
            for place, verdicts in pool.each(Expanding.read, [unit for _, unit in units]):
                name, unit = units[place]
                if isinstance(verdicts, Failure):
                    failures[name] = verdicts
                else:
                    asked[name].known.update(verdicts)
                advance(len(unit.questions))
        return failures

    def write_examples(self, relations: Sequence[Relation]) -> Shards:
        """As shards, so that they are encoded like the corpus, by the same workers."""
        parts = (part for relation in relations for part in self._examples(relation))
        return write_instances(self.encoding.cache, (instance for part in parts for instance in part))

    def task(self, relation: Relation) -> Task:
        seeds, reversed_seeds, counter_examples, written = (
            stored_pairs(self.encoding, self._store, to_table(part), self.method.needs_words)
            for part in self._examples(relation)
        )
        prior = self.encoding.model.prior
        return Task(relation, self._pairs, seeds, reversed_seeds, counter_examples, prior, written or None)

    def _examples(self, relation: Relation) -> list[list[Instance]]:
        written = claim_sentences(relation, self._sample) if lacks_seeds(relation) else []
        return [relation.examples, [seed.reversed() for seed in relation.examples], relation.counter_examples, written]

    @cached_property
    def _sample(self) -> list[Instance]:
        return from_table(self.corpus.take(np.argsort(self.corpus.pair_columns["key"].to_numpy())[:SAMPLE_ROWS]))

    @cached_property
    def _pairs(self) -> Pairs:
        """One corpus object serves all relations of a process, as methods keep its statistics on it."""
        return stored_pairs(self.encoding, self._store, self.corpus, self.method.needs_words)

    @cached_property
    def _store(self) -> VectorStore:
        return self.encoding.store()

    @property
    def _models(self) -> dict[str, Any]:
        return {"encoder": self.encoding.record(), "verifier": self.verifying.record() if self.verifying else {}}

    def _name(self, relation: Relation) -> str:
        """Of everything that decides the result."""
        code = code_version("methods", "matching", "verifying", "text", "pairs", "encoding/search", "encoding/words")
        models = self._models, self.encoding.hardware.precisions, self.encoding.model.prior_fingerprint
        return entry_name(code, models, self.corpus.fingerprint, self.method, self.min_score, relation)


def _worker() -> str:
    gpus = os.environ.get("CUDA_VISIBLE_DEVICES")
    return f"{socket.gethostname()}, process {os.getpid()}" + (f", GPU {gpus}" if gpus else "")
