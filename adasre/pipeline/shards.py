"""Instances on disk: Parquet files in the cache, named by their content."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from adasre import storage
from adasre.cache import content_name, entry_name, local_copy
from adasre.instances import KEY_COLUMNS, SCHEMA, Instance, to_table
from adasre.pairs import PAIR_COLUMNS, Array

SHARD_ROWS = 32_768
SHARD_BYTES = 1 << 26  # long texts fill a shard sooner
BATCH_ROWS = 1024


@dataclass(frozen=True)
class Shard:
    location: str
    size: int
    rows: int

    def read(self, columns: Sequence[str] | None = None) -> pa.Table:
        with pq.ParquetFile(local_copy(storage.FileInfo(self.location, self.size, 0))) as file:
            return file.read(columns)


@dataclass(frozen=True)
class Shards:
    """Rows are numbered through all the parts."""

    parts: tuple[Shard, ...]

    def __len__(self) -> int:
        return sum(shard.rows for shard in self.parts)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Shards, (self.parts,)  # a worker reads the columns itself

    @property
    def fingerprint(self) -> str:
        return entry_name([shard.location[-40:] for shard in self.parts])

    @cached_property
    def pair_columns(self) -> pa.Table:
        """All that methods see of the rows, without any text."""
        empty = SCHEMA.empty_table().select(PAIR_COLUMNS)
        return pa.concat_tables([empty, *self.tables(PAIR_COLUMNS)]).combine_chunks()

    def tables(self, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        return (shard.read(columns) for shard in self.parts)

    def take(self, rows: Array) -> pa.Table:
        """Those rows in that order. Only their shards are read, one at a time."""
        starts = np.cumsum([0, *(shard.rows for shard in self.parts)])
        shard_of = np.searchsorted(starts, rows, side="right") - 1
        taken = [self.parts[n].read().take(rows[shard_of == n] - starts[n]) for n in np.unique(shard_of)]
        table = pa.concat_tables(taken) if taken else SCHEMA.empty_table()
        return table.take(np.argsort(np.argsort(shard_of, kind="stable")))


def write_shards(cache: str, tables: Iterable[pa.Table]) -> Shards:
    """Joins `tables` into shards. A table is never split, so a sentence given in one stays in one."""
    parts, waiting, rows, size = [], [], 0, 0
    for table in tables:
        waiting.append(table)
        rows, size = rows + len(table), size + table.nbytes
        if rows >= SHARD_ROWS or size >= SHARD_BYTES:
            parts.append(_write(cache, pa.concat_tables(waiting)))
            waiting, rows, size = [], 0, 0
    if rows:
        parts.append(_write(cache, pa.concat_tables(waiting)))
    return Shards(tuple(parts))


def in_tables(instances: Iterable[Instance]) -> Iterator[pa.Table]:
    stream = iter(instances)
    while batch := list(islice(stream, BATCH_ROWS)):
        yield to_table(batch)


def parquet_bytes(table: pa.Table) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    repeated = [name for name in table.column_names if name != "id" and name not in KEY_COLUMNS]
    pq.write_table(table, sink, compression="zstd", use_dictionary=repeated, write_statistics=False)
    return sink.getvalue()


def _write(cache: str, table: pa.Table) -> Shard:
    content = parquet_bytes(table)
    location = storage.join(cache, "shards", f"{content_name(memoryview(content))}.parquet")
    storage.write_bytes(location, content)
    return Shard(location, content.size, len(table))
