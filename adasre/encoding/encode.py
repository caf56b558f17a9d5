"""The encode step: shards to stored vectors."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from adasre.core.instances import from_table
from adasre.core.progress import Reporter, duration
from adasre.core.runner import Hardware, Runner
from adasre.encoding.model import Model, check_same_weights, load_model
from adasre.encoding.store import VectorStore
from adasre.encoding.units import cut_units, first_of_each
from adasre.pairs import Array, Pairs
from adasre.store import storage
from adasre.store.cache import LABEL_FILE
from adasre.store.shards import Shard, Shards

if TYPE_CHECKING:
    from adasre.encoding.encoder import Encoder

FAST_SPEEDUP = 10  # of the model `fast` over `base`; docs/speed.md has the measurements
LONG_SECONDS = 1800
TIMED_SECONDS = 2  # of work, before the whole is estimated

_loaded: dict[tuple[str, str, str], "Encoder"] = {}


@dataclass(frozen=True)
class Unit:
    shard: Shard
    rows: Array


@dataclass(frozen=True)
class Encoding:
    """Which vectors a run uses. As a step, it encodes one unit into the cache."""

    model_name: str
    fingerprint: str
    hardware: Hardware
    cache: str

    def __call__(self, unit: Unit) -> tuple[int, float]:
        """How many pairs it encoded, and in how many seconds."""
        encoder = encoder_for(self.model, self.hardware.device, self.hardware.precision)
        started = time.perf_counter()
        table = _read(unit.shard).take(unit.rows)
        self.store().add(table["key"].to_numpy(), encoder.encode(from_table(table)))
        return len(table), time.perf_counter() - started

    @classmethod
    def of(cls, model: Model, hardware: Hardware, cache: str) -> "Encoding":
        encoding = cls(model.name, model.fingerprint, hardware, cache)
        vars(encoding)["model"] = model  # this process has it already
        return encoding

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Encoding, (self.model_name, self.fingerprint, self.hardware, self.cache)  # a worker loads its own model

    @cached_property
    def model(self) -> Model:
        model = load_model(self.model_name)
        check_same_weights("model", self.model_name, model.fingerprint, self.fingerprint)
        return model

    def record(self) -> dict[str, str]:
        return {"model": self.model_name, "fingerprint": self.fingerprint, "precision": self.hardware.precisions[0]}

    def store(self) -> VectorStore:
        return VectorStore(self.cache, self.fingerprint, *self.hardware.precisions)


def encode_missing(encoding: Encoding, sets: Sequence[Shards], runner: Runner, reporter: Reporter) -> int:
    """Returns how many pairs were not in the cache."""
    units = missing_units(encoding, sets)
    total = sum(len(unit.rows) for unit in units)
    if not units:
        return 0
    done, spent = 0, 0.0
    with reporter.progress("Encoding", total) as advance:
        for pairs, seconds in runner.spread(encoding, units):
            advance(pairs)
            done, spent = done + pairs, spent + seconds
            expected = spent * total / done / encoding.hardware.workers
            if spent - seconds < TIMED_SECONDS <= spent and (hint := faster_model(encoding, expected)):
                reporter.note(hint)
    return total


def faster_model(encoding: Encoding, seconds: float) -> str | None:
    if encoding.model_name != "base" or seconds < LONG_SECONDS:
        return None
    return (
        f"Encoding with `base` will take about {duration(seconds)}. With `--model fast`, which is less "
        f"accurate, it would take about {duration(seconds / FAST_SPEEDUP)}. `--sample 2000` gives a first look."
    )


def missing_units(encoding: Encoding, sets: Sequence[Shards]) -> list[Unit]:
    """What the cache lacks, with each pair once."""
    keys = np.concatenate([shards.pair_columns["key"].to_numpy() for shards in sets])
    wanted = ~open_store(encoding.cache, encoding.model, *encoding.hardware.precisions).holds(keys)
    wanted[wanted] = first_of_each(keys[wanted])
    parts = [shard for shards in sets for shard in shards.parts]
    return [
        Unit(shard, rows)
        for shard, here in zip(parts, np.split(wanted, np.cumsum([shard.rows for shard in parts])), strict=False)
        if here.any()
        for rows in cut_units(shard.read(["text", "sentence_key"]), here, encoding.model, encoding.hardware.device)
    ]


def stored_pairs(encoding: Encoding, store: VectorStore, rows: Shards | pa.Table, words: bool) -> Pairs:
    """Rows that have been encoded, as methods see them."""
    columns, tables = (rows.pair_columns, rows.tables()) if isinstance(rows, Shards) else (rows, iter([rows]))
    vectors = store.vectors(columns["key"].to_numpy(), encoding.hardware.device)
    return Pairs.of(columns, vectors, words_of(encoding.model, tables) if words else None)


def open_store(cache: str, model: Model, *precisions: str) -> VectorStore:
    """Also leaves a label, which tells `adasre cache` whose vectors these are and when they were last used."""
    store = VectorStore(cache, model.fingerprint, *precisions)
    for precision, folder in store.folders.items():
        label = {"model": model.name, "precision": precision}
        storage.write_bytes(storage.join(folder, LABEL_FILE), json.dumps(label).encode())
    return store


def encoder_for(model: Model, device: str, precision: str) -> "Encoder":
    """The last encoder stays loaded, for the next unit, prediction or retraining."""
    from adasre.encoding.encoder import Encoder

    name = (model.fingerprint, device, precision)
    if name not in _loaded:
        _loaded.clear()
        _loaded[name] = Encoder(model, device, precision)
    return _loaded[name]


def words_of(model: Model, tables: Iterable[pa.Table]) -> Mapping[str, Array]:
    """The features of the methods that need words."""
    from adasre.encoding.words import word_features

    parts = [word_features(model, from_table(table)) for table in tables]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


@lru_cache(maxsize=1)  # a shard's units come one after another
def _read(shard: Shard) -> pa.Table:
    return shard.pairs()
