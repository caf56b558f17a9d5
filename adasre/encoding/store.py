"""The vector cache: immutable segments, found by the content keys of their pairs.

A segment is two files. NAME.vectors holds float16 rows. NAME.keys, its manifest, lists their keys and is written last.
NAME is a hash of the keys, so a file that was cut short is noticed, and two runs may write at once without a lock.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from adasre.core.errors import AdasreError
from adasre.pairs import DIMENSIONS, ROW_BYTES, Array, Vectors
from adasre.store import storage
from adasre.store.cache import content_name, local_copy

KEY, VALUE = np.dtype("<u8"), np.dtype("<f2")
DOWNLOADS = 16


@dataclass(frozen=True)
class Segment:
    keys: Array
    file: storage.FileInfo

    def mapped(self) -> Array:
        # Arrow's map, unlike NumPy's, outlives its file descriptor, and a cache has thousands of segments.
        with pa.memory_map(str(local_copy(self.file))) as file:
            return np.frombuffer(file.read_buffer(), VALUE).reshape(-1, DIMENSIONS)


class VectorStore:
    """The vectors of one encoder, from the first of the `precisions` that has each. New ones are in the last.

    It sees the segments there were when it was first read.
    """

    def __init__(self, cache: str, fingerprint: str, *precisions: str) -> None:
        self.folders = {
            precision: storage.join(cache, "vectors", f"{fingerprint}-{precision}") for precision in precisions
        }
        self.folder = self.folders[precisions[-1]]
        self._index: _Index | None = None

    def add(self, keys: Array, vectors: Array) -> None:
        manifest = keys.astype(KEY).tobytes()
        name = storage.join(self.folder, content_name(manifest))
        storage.write_bytes(f"{name}.vectors", vectors.astype(VALUE).tobytes())
        storage.write_bytes(f"{name}.keys", manifest)
        self._index = None

    def holds(self, keys: Array) -> Array:
        return self._read().places(keys) >= 0

    def vectors(self, keys: Array, device: str = "cpu") -> Vectors:
        from adasre.encoding.search import StoredVectors

        index = self._read()
        places = index.places(keys)
        if (places < 0).any():
            raise AdasreError(f"Vectors were removed from {self.folder} during the run. Run again to encode them.")
        # Only the segments that hold these keys are fetched and mapped.
        segment_of = np.searchsorted(index.starts, places, side="right") - 1
        used, place_in_used = np.unique(segment_of, return_inverse=True)
        with ThreadPoolExecutor(DOWNLOADS) as pool:
            mapped = list(pool.map(Segment.mapped, [index.segments[number] for number in used]))
        shifts = np.cumsum([0, *map(len, mapped)])[:-1] - index.starts[used]
        return StoredVectors(mapped, places + shifts[place_in_used], device)

    def _read(self) -> "_Index":
        if self._index is None:
            self._index = _Index([segment for folder in self.folders.values() for segment in whole_segments(folder)])
        return self._index


class _Index:
    def __init__(self, segments: list[Segment]) -> None:
        self.segments = segments
        self.starts = np.cumsum([0, *(len(segment.keys) for segment in segments)])
        keys = np.concatenate([np.empty(0, KEY), *(segment.keys for segment in segments)])
        self._keys, self._places = np.unique(keys, return_index=True)

    def places(self, keys: Array) -> Array:
        """Each key's row in the segments laid end to end, or -1."""
        if len(self._keys) == 0:
            return np.full(len(keys), -1)
        order, found = np.argsort(keys), np.empty(len(keys), np.int64)  # in order, they are found much sooner
        found[order] = np.searchsorted(self._keys, keys[order]).clip(max=len(self._keys) - 1)
        return np.where(self._keys[found] == keys, self._places[found], -1)


def whole_segments(folder: str) -> list[Segment]:
    files = {file.location: file for file in storage.files_in(folder, recursive=False)}

    def read(manifest: storage.FileInfo) -> Segment | None:
        name = manifest.location.removesuffix(".keys")
        content, vectors = local_copy(manifest).read_bytes(), files.get(f"{name}.vectors")
        if vectors and name.endswith(content_name(content)) and vectors.size * KEY.itemsize == len(content) * ROW_BYTES:
            return Segment(np.frombuffer(content, KEY), vectors)
        return None

    with ThreadPoolExecutor(DOWNLOADS) as pool:
        segments = pool.map(read, [file for location, file in files.items() if location.endswith(".keys")])
        return [segment for segment in segments if segment]
