"""The parse step. One process only cuts the files' records into chunks, and any worker makes pairs of them."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import pyarrow as pa

from adasre.core.errors import AdasreError
from adasre.core.runner import Failure, Runner
from adasre.reading.corpus import PairUp, contents
from adasre.reading.items import Document
from adasre.reading.opening import Part
from adasre.reading.options import ReadOptions
from adasre.reading.row import Context
from adasre.reading.walk import Walk
from adasre.store.shards import tabled

PIECE_RECORDS = 32  # are pickled together, which tells their size
CHUNK_RECORDS, CHUNK_BYTES = 8192, 1 << 22
LOCAL_CHUNKS = 4  # are parsed sooner than a worker starts

Chunk = list[bytes]


@dataclass(frozen=True)
class Parsed:
    contents: list[pa.Table | Document]
    walk: Walk  # with the faults and notes of this chunk alone


@dataclass(frozen=True)
class Parsing:
    options: ReadOptions
    pair_up: PairUp

    def __call__(self, chunk: Chunk) -> Parsed:
        walk = self.walk()
        return Parsed(list(tabled(contents(walk, map(pickle.loads, chunk), self.pair_up))), walk)

    def walk(self) -> Walk:
        return Walk(Context(self.options, labels=False))

    def contents(self, walk: Walk, parts: Iterable[Part], runner: Runner) -> Iterator[pa.Table | Document]:
        """In the order of the input. The `walk` gets all faults and notes."""
        chunks = _chunks(parts)
        for parsed in chain(map(self, islice(chunks, LOCAL_CHUNKS)), self._spread(chunks, runner)):
            walk.faults.extend(parsed.walk.faults)
            walk.context.notes.update(parsed.walk.context.notes)
            walk.context.columns_seen |= parsed.walk.context.columns_seen
            yield from () if walk.faults.count else parsed.contents

    def _spread(self, chunks: Iterator[Chunk], runner: Runner) -> Iterator[Parsed]:
        if (first := next(chunks, None)) is None:
            return
        early, turn = dict[int, Parsed](), 0
        with runner.pool(self, needs_device=False) as pool:
            for place, parsed in pool.each(Parsing.__call__, chain([first], chunks)):
                if isinstance(parsed, Failure):
                    raise AdasreError(f"Reading the corpus failed. {parsed.reason}")
                early[place] = parsed
                while turn in early:
                    yield early.pop(turn)
                    turn += 1


def _chunks(parts: Iterable[Part]) -> Iterator[Chunk]:
    chunk, records, size = Chunk(), 0, 0
    for part in parts:
        remaining = iter(part.records)
        while piece := list(islice(remaining, PIECE_RECORDS)):
            chunk.append(pickle.dumps(replace(part, records=piece)))
            records, size = records + len(piece), size + len(chunk[-1])
            if records >= CHUNK_RECORDS or size >= CHUNK_BYTES:
                yield chunk
                chunk, records, size = [], 0, 0
    if chunk:
        yield chunk
