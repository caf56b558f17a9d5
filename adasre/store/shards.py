"""Instances on disk: Parquet files in the cache, named by their content."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from adasre.core.instances import SCHEMA, Instance, to_table, with_columns
from adasre.pairs import PAIR_COLUMNS, Array
from adasre.store import storage
from adasre.store.cache import content_name, entry_name, local_copy

SHARD_ROWS = 32_768
SHARD_BYTES = 1 << 26  # long texts fill a shard sooner
BATCH_ROWS = 1024
KEPT_BYTES = 1 << 28
REPEATED_TEXT = ("text", "document")

Other = TypeVar("Other")


@dataclass(frozen=True)
class Shard:
    location: str
    size: int
    rows: int

    @property
    def name(self) -> str:
        return PurePath(self.location).name

    def read(self, columns: Sequence[str] | None = None, dictionaries: Sequence[str] = ()) -> pa.Table:
        path = local_copy(storage.FileInfo(self.location, self.size, 0))
        with pq.ParquetFile(path, read_dictionary=dictionaries) as file:
            return file.read(columns)

    def pairs(self) -> pa.Table:
        return with_columns(self.read(), SCHEMA)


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
        return entry_name(self.record())

    def record(self) -> list[tuple[str, int, int]]:
        return [(shard.name, shard.size, shard.rows) for shard in self.parts]

    @classmethod
    def restore(
        cls, cache: str, record: Sequence[tuple[str, int, int]], present: set[tuple[str, int]]
    ) -> "Shards | None":
        """None if one of them was pruned or cut short. `present` is from `cached_shards`."""
        parts = tuple(Shard(storage.join(cache, "shards", name), size, rows) for name, size, rows in record)
        return cls(parts) if all((shard.location, shard.size) in present for shard in parts) else None

    @cached_property
    def pair_columns(self) -> pa.Table:
        """All that methods see of the rows, without any text."""
        empty = SCHEMA.empty_table().select(PAIR_COLUMNS)
        tables = (with_columns(table, empty.schema) for table in self.tables(PAIR_COLUMNS))
        return pa.concat_tables([empty, *tables]).combine_chunks()

    def tables(self, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        return (shard.read(columns) if columns else shard.pairs() for shard in self.parts)

    def take(self, rows: Array) -> pa.Table:
        """Those rows in that order. Only their shards are read, one at a time."""
        starts = np.cumsum([0, *(shard.rows for shard in self.parts)])
        shard_of = np.searchsorted(starts, rows, side="right") - 1
        parts = (self._compact(self.parts[n]).take(rows[shard_of == n] - starts[n]) for n in np.unique(shard_of))
        taken = [with_columns(part, SCHEMA) for part in parts]
        table = pa.concat_tables(taken) if taken else SCHEMA.empty_table()
        return table.take(np.argsort(np.argsort(shard_of, kind="stable")))

    def _compact(self, shard: Shard) -> pa.Table:
        """The first that fit are kept, as every round of verifying takes a few rows from all over the corpus."""
        table = self._kept[shard] if shard in self._kept else shard.read(dictionaries=REPEATED_TEXT)
        if shard not in self._kept and sum(kept.get_total_buffer_size() for kept in self._kept.values()) < KEPT_BYTES:
            self._kept[shard] = table
        return table

    @cached_property
    def _kept(self) -> dict[Shard, pa.Table]:
        return {}


class ShardWriter:
    def __init__(self, cache: str) -> None:
        self._cache = cache
        self._tables: list[pa.Table] = []
        self._rows = self._bytes = 0
        self._parts: list[Shard] = []

    def add_table(self, table: pa.Table) -> None:
        self._tables.append(table)
        self._rows, self._bytes = self._rows + len(table), self._bytes + table.nbytes
        if self._rows >= SHARD_ROWS or self._bytes >= SHARD_BYTES:
            self._end_shard()

    def finish(self) -> Shards:
        self._end_shard()
        return Shards(tuple(self._parts))

    def _end_shard(self) -> None:
        if self._rows:
            self._parts.append(write_shard(self._cache, pa.concat_tables(self._tables)))
        self._tables, self._rows, self._bytes = [], 0, 0


def cached_shards(cache: str) -> set[tuple[str, int]]:
    return {(file.location, file.size) for file in storage.files_in(storage.join(cache, "shards"))}


def write_instances(cache: str, instances: Iterable[Instance]) -> Shards:
    writer = ShardWriter(cache)
    for table in tabled(instances):
        writer.add_table(table)
    return writer.finish()


def tabled(rows: Iterable[Instance | Other]) -> Iterator[pa.Table | Other]:
    """The instances as tables, so that only a batch of them are Python objects. Any other row passes as it is."""
    batch = []
    for row in rows:
        if isinstance(row, Instance):
            batch.append(row)
        else:
            yield row
        if len(batch) == BATCH_ROWS:
            yield to_table(batch)
            batch = []
    if batch:
        yield to_table(batch)


def write_shard(cache: str, table: pa.Table) -> Shard:
    sink = pa.BufferOutputStream()
    repeated = [name for name in table.column_names if name not in ("id", "key")]
    pq.write_table(table, sink, compression="zstd", use_dictionary=repeated, write_statistics=False)
    content = sink.getvalue()
    location = storage.join(cache, "shards", f"{content_name(memoryview(content))}.parquet")
    storage.write_bytes(location, content)
    return Shard(location, content.size, len(table))
