"""The verdict cache: small immutable files, whose names tell their verifier and claim, and hash their content."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import PurePath

import numpy as np

from adasre.store import storage
from adasre.store.cache import content_name, entry_name, local_copy

ROW = np.dtype([("key", "<u8"), ("verdict", "<f4")])
HALF = 16  # of a name's 32 digits
DOWNLOADS = 16


class VerdictStore:
    """Those of one verifier in one precision. It sees the files there were when it was first read, and its own."""

    def __init__(self, cache: str, fingerprint: str, precision: str) -> None:
        self._folder, self._verifier = storage.join(cache, "verdicts"), (fingerprint, precision)
        self._known: dict[str, dict[int, float]] = {}

    def of(self, claim: str) -> Mapping[int, float]:
        return self._of(claim)

    def add(self, claim: str, verdicts: Mapping[int, float]) -> None:
        self._of(claim).update(verdicts)
        content = np.array(list(verdicts.items()), ROW).tobytes()
        storage.write_bytes(storage.join(self._folder, self._name(claim, content)), content)

    def _of(self, claim: str) -> dict[int, float]:
        def read(file: storage.FileInfo) -> list[tuple[int, float]]:
            content = local_copy(file).read_bytes()
            is_whole = file.location.endswith(self._name(claim, content))
            return np.frombuffer(content, ROW).tolist() if is_whole else []

        if claim not in self._known:
            with ThreadPoolExecutor(DOWNLOADS) as pool:
                parts = pool.map(read, self._files.get(self._name(claim, b"")[:HALF], []))
                self._known[claim] = {key: verdict for part in parts for key, verdict in part}
        return self._known[claim]

    def _name(self, claim: str, content: bytes) -> str:
        return f"{entry_name(self._verifier, claim)[:HALF]}{content_name(content)[:HALF]}.verdicts"

    @cached_property
    def _files(self) -> dict[str, list[storage.FileInfo]]:
        files: dict[str, list[storage.FileInfo]] = {}
        for file in storage.files_in(self._folder, recursive=False):
            files.setdefault(PurePath(file.location).name[:HALF], []).append(file)
        return files
