"""The review page: accept or reject a run's matches in a browser."""

from adasre.review.server import serve

__all__ = ["serve"]
