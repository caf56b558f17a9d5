"""From raw text to sentences, mentions and candidate pairs."""

from adasre.entities.finder import EntityFinder
from adasre.entities.lookup import look_up
from adasre.entities.sources import resolve_spec

__all__ = ["EntityFinder", "look_up", "resolve_spec"]
