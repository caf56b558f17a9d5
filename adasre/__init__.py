"""Show it five sentences of a relation, and it finds the rest in your corpus."""

import os
from typing import TYPE_CHECKING, Any

from adasre.core.errors import AdasreError

if TYPE_CHECKING:
    from adasre.api import load, run

__all__ = ["AdasreError", "load", "run"]

# NumPy's idle threads would spin on the cores that torch's need next, which makes learning twice as slow.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
# oneDNN and torch's wrapper of it each keep 1,024 compiled shapes, though a batch's shape hardly comes again.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def __getattr__(name: str) -> Any:
    # On first use, so that importing one part of adasre doesn't import all the others.
    if name in ("load", "run"):
        from adasre import api

        return getattr(api, name)
    raise AttributeError(f"module 'adasre' has no attribute {name!r}")
