"""Exact search over stored vectors: faiss on the CPU, torch on a GPU and on macOS."""

import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib.util import find_spec

import numpy as np
import torch

from adasre.pairs import DIMENSIONS, Array

BLOCK_ROWS = 2048  # a block in float32 stays in the processor's cache
GPU_BLOCK_ROWS = 262_144
GPU_SHARE = 0.5  # of the free memory; a larger corpus is streamed


class StoredVectors:
    """Implements `Vectors`: row `i` is row `rows[i]` of the float16 `segments` laid end to end."""

    def __init__(self, segments: Sequence[Array], rows: Array | None = None, device: str = "cpu") -> None:
        self._segments = list(segments)
        self._starts = np.cumsum([0, *map(len, self._segments)])
        self._rows = np.arange(self._starts[-1]) if rows is None else np.asarray(rows, np.int64)
        self._device = torch.device(device)
        self._resident: list[tuple[Array, torch.Tensor]] | None = None

    def __len__(self) -> int:
        return len(self._rows)

    def select(self, rows: Array) -> "StoredVectors":
        return StoredVectors(self._segments, self._rows[rows], str(self._device))

    def take(self, rows: Array) -> Array:
        stored = self._rows[rows]
        taken = torch.empty(len(stored), DIMENSIONS)
        for places, block in self._read(stored, BLOCK_ROWS):
            taken[places] = block.float()
        return taken.numpy()

    def products(self, weights: Array) -> Array:
        padded = self._padded(weights)
        result = np.empty((len(self), *weights.shape[1:]), np.float32)
        for places, block in self._blocks():
            result[places] = (block.float() @ padded).cpu().numpy()
        return result

    def nearest(self, weights: Array, count: int) -> Array:
        count = min(count, len(self))
        if count == 0:
            return np.empty(0, np.int64)
        if not self.uses_faiss:
            return torch.from_numpy(self.products(weights)).topk(count).indices.numpy()
        import faiss

        query = self._padded(weights).numpy()[None]
        best = faiss.ResultHeap(1, count, keep_max=True)
        for places, block in self._blocks():
            scores, found = faiss.knn(query, block.float().numpy(), min(count, len(places)), faiss.METRIC_INNER_PRODUCT)
            best.add_result(scores, places[found])
        best.finalize()
        return best.I[0]

    @property
    def uses_faiss(self) -> bool:
        # On macOS faiss and torch each bring an OpenMP runtime, and the two crash together.
        return self._device.type == "cpu" and sys.platform != "darwin" and find_spec("faiss") is not None

    def _padded(self, weights: Array) -> torch.Tensor:
        padded = torch.zeros(DIMENSIONS, *weights.shape[1:])
        padded[: len(weights)] = torch.tensor(weights)
        return padded.to(self._device)

    def _blocks(self) -> Iterator[tuple[Array, torch.Tensor]]:
        if self._device.type == "cpu":
            return self._read(self._rows, BLOCK_ROWS)
        moved = ((places, block.to(self._device)) for places, block in self._read(self._rows, GPU_BLOCK_ROWS))
        if self._resident is None and self._fits_on_gpu():
            self._resident = list(moved)
        return iter(self._resident or moved)

    def _fits_on_gpu(self) -> bool:
        if self._device.type != "cuda":
            return False
        return len(self) * DIMENSIONS * 2 < GPU_SHARE * torch.cuda.mem_get_info(self._device)[0]

    def _read(self, stored: Array, block_rows: int) -> Iterator[tuple[Array, torch.Tensor]]:
        """Blocks of the `stored` rows in the order of the disk, each with its places in `stored`."""
        order = np.argsort(stored, kind="stable")
        bounds = np.searchsorted(stored[order], self._starts)
        for number in np.flatnonzero(np.diff(bounds)):
            segment = self._segments[number]
            for first in range(bounds[number], bounds[number + 1], block_rows):
                places = order[first : min(first + block_rows, bounds[number + 1])]
                local = stored[places] - self._starts[number]
                is_run = bool((np.diff(local) == 1).all())
                yield places, _as_tensor(segment[local[0] : local[-1] + 1] if is_run else segment[local])


def _as_tensor(block: Array) -> torch.Tensor:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a read-only map, which is only read
        return torch.from_numpy(np.asarray(block))
