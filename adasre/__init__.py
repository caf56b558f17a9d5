"""Show it five sentences of a relation, and it finds the rest in your corpus."""

from typing import TYPE_CHECKING, Any

from adasre.core.errors import AdasreError

if TYPE_CHECKING:
    from adasre.api import load, run

__all__ = ["AdasreError", "load", "run"]


def __getattr__(name: str) -> Any:
    # On first use, so that importing one part of adasre doesn't import all the others.
    if name in ("load", "run"):
        from adasre import api

        return getattr(api, name)
    raise AttributeError(f"module 'adasre' has no attribute {name!r}")
