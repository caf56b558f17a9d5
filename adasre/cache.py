"""Where the cache is."""

import os
from pathlib import Path

from adasre import storage


def default_cache() -> str:
    return storage.absolute(os.environ.get("ADASRE_CACHE") or _user_cache())


def local_folder() -> Path:
    """Where this machine keeps its copies of a remote cache's files."""
    return Path(os.environ.get("ADASRE_LOCAL") or _user_cache() / "copies")


def _user_cache() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("adasre")
