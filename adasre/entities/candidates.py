"""The entity step: shards of raw text to shards of candidate pairs."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from adasre.core.errors import AdasreError
from adasre.core.progress import SILENT, Reporter
from adasre.core.runner import Runner
from adasre.entities import EntityFinder
from adasre.reading import Document, documents_from_table, sentences_of
from adasre.reading.prepare import Corpus
from adasre.store.cache import entry_name
from adasre.store.entries import read_entry, write_entry
from adasre.store.shards import Shard, Shards, ShardWriter, cached_shards, write_instances

GPU_SHARDS = 32  # in one unit of work


@dataclass(frozen=True)
class Found:
    pairs: Shards
    left_out: Counter[str]
    seconds: float


@dataclass(frozen=True)
class Finding:
    """As a step, it finds the pairs in some shards of documents, and leaves an entry in the cache for each."""

    finder: EntityFinder
    fingerprint: str
    cache: str
    shards_a_unit: int = 1

    @classmethod
    def of(cls, specs: Sequence[str], device: str, cache: str) -> "Finding":
        fingerprint = EntityFinder(specs, device).fingerprint
        return cls(
            _finder(tuple(specs), device, fingerprint),
            fingerprint,
            cache,
            GPU_SHARDS if device.startswith("cuda") else 1,
        )

    def __call__(self, unit: Sequence[Shard]) -> dict[Shard, Found]:
        return {shard: self._find(shard) for shard in unit}

    def results(self, shards: Sequence[Shard], runner: Runner, reporter: Reporter = SILENT) -> list[Found]:
        present = cached_shards(self.cache)
        found = {shard: result for shard in shards if (result := self._stored(shard, present))}
        missing = [shard for shard in dict.fromkeys(shards) if shard not in found]
        if missing:
            step = self.shards_a_unit
            units = [missing[start : start + step] for start in range(0, len(missing), step)]
            with reporter.progress("Finding entities", sum(shard.rows for shard in missing), "texts") as advance:
                for outcome in runner.spread(self, units):
                    found.update(outcome)
                    advance(sum(shard.rows for shard in outcome))
        return [found[shard] for shard in shards]

    def _find(self, shard: Shard) -> Found:
        self.finder.candidates([Document("", "Ann met Bob.")])  # loads the models, which is not to be timed
        started = time.perf_counter()
        instances, left_out = self.finder.candidates(documents_from_table(shard.read()))
        found = Found(write_instances(self.cache, instances), left_out, time.perf_counter() - started)
        write_entry(self.cache, "entities", self._name(shard), {**vars(found), "pairs": found.pairs.record()})
        return found

    def _stored(self, shard: Shard, present: set[tuple[str, int]]) -> Found | None:
        entry = read_entry(self.cache, "entities", self._name(shard))
        if entry is None or (pairs := Shards.restore(self.cache, entry["pairs"], present)) is None:
            return None
        return Found(pairs, Counter(entry["left_out"]), entry["seconds"])

    def _name(self, shard: Shard) -> str:
        return entry_name(self.fingerprint, shard.name)


@lru_cache(maxsize=1)
def _finder(specs: tuple[str, ...], device: str, fingerprint: str) -> EntityFinder:
    """The last one keeps its models for the next prediction, unless its `fingerprint` has changed."""
    return EntityFinder(specs, device)


def with_candidates(corpus: Corpus, finding: Finding, runner: Runner, reporter: Reporter) -> Corpus:
    """The corpus with the pairs of all its documents, joined into shards of the usual size."""
    name = entry_name(finding.fingerprint, corpus.record())
    done = Corpus.restore(finding.cache, read_entry(finding.cache, "corpora", name))
    if done is None:
        done = joined(corpus, finding.results(corpus.documents.parts, runner, reporter), finding.cache)
        write_entry(finding.cache, "corpora", name, done.record())
    return done


def joined(corpus: Corpus, results: Sequence[Found], cache: str) -> Corpus:
    writer, left_out = ShardWriter(cache), Counter[str]()
    for result in results:
        left_out.update(result.left_out)
    for table in chain.from_iterable(result.pairs.tables() for result in results):
        writer.add_table(table)
    pairs = Shards((*corpus.pairs.parts, *writer.finish().parts))
    return replace(corpus, pairs=pairs, notes=(*corpus.notes, *sentences_of(left_out)))


def require_pairs(corpus: Corpus) -> None:
    if len(corpus.pairs) == 0:
        raise AdasreError(
            "No sentence of the corpus has two entities, so there is no pair to judge. "
            "Choose other --entities, such as a list of the names in your text; `adasre check` shows what is found."
        )
