"""Where the cache is, and how its entries are named."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path

from adasre.store import storage

LABEL_FILE = "model.json"  # beside a model's vectors


def default_cache() -> str:
    return storage.absolute(os.environ.get("ADASRE_CACHE") or _user_cache())


def local_folder() -> Path:
    """Where this machine keeps its copies of a remote cache's files."""
    return Path(os.environ.get("ADASRE_LOCAL") or _user_cache() / "copies")


def copies_of(location: str) -> Path:
    return local_folder() / location.replace("://", "/", 1)


def local_copy(file: storage.FileInfo) -> Path:
    """A cache entry on this machine's disk. An entry never changes, so a copy of the right size is current."""
    if not storage.is_remote(file.location):
        return Path(file.location)
    path = copies_of(file.location)
    if not path.is_file() or path.stat().st_size != file.size:
        storage.download(file.location, path)
    return path


def content_name(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def entry_name(*inputs: object) -> str:
    """For a result that `inputs` decide."""
    return content_name(json.dumps(inputs, sort_keys=True, default=repr).encode())


@cache
def code_version(*parts: str) -> str:
    """Changes with those modules and packages of adasre, so that an upgrade never reuses a stale result."""
    root = Path(__file__).parents[1]
    found = {part: [*root.glob(f"{part}.py"), *sorted(root.glob(f"{part}/**/*.py"))] for part in parts}
    if moved := [part for part, files in found.items() if not files]:
        raise ModuleNotFoundError(f"adasre has no module or package {', '.join(moved)}")
    return content_name(b"".join(file.read_bytes() for files in found.values() for file in files))


def _user_cache() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("adasre")
