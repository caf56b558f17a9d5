"""Fetches FewRel from a pinned commit of its repository, checks it, and keeps it in the cache."""

import hashlib
from collections.abc import Mapping
from http.client import HTTPException
from urllib.request import urlopen

from adasre.core.errors import AdasreError
from adasre.store import storage
from adasre.store.cache import default_cache

COMMIT = "278a2315d2138810a379cd8d5718914dc56e2582"
SOURCE = f"https://raw.githubusercontent.com/thunlp/FewRel/{COMMIT}/data"
CHECKSUMS = {
    "val_wiki.json": "sha256:76bb44c2485b6faed358a3ce040eadafcc8a8835245cd7e6afc1bef672d4a0bf",
    "train_wiki.json": "git-blob:4fee283724b455bab1fcbf76bfdef02283bb44f5",
}
MOST_BYTES = 64 << 20
TIMEOUT_SECONDS = 60


def fewrel_folder(cache: str | None = None, source: str = SOURCE, checksums: Mapping[str, str] = CHECKSUMS) -> str:
    """The folder that holds both files. A file is kept only once it has passed its check."""
    folder = storage.join(cache or default_cache(), "data", f"fewrel-{COMMIT[:12]}")
    for name, expected in checksums.items():
        path, url = storage.join(folder, name), f"{source}/{name}"
        if storage.exists(path) and _checksum(storage.read_bytes(path), expected) == expected:
            continue
        remedy = f"Try again, or download {' and '.join(checksums)} yourself and pass their folder as --data."
        try:
            with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
                content = response.read(MOST_BYTES)
        except (OSError, HTTPException) as error:
            raise AdasreError(f"{url} could not be downloaded ({error}). {remedy}") from None
        if (found := _checksum(content, expected)) != expected:
            raise AdasreError(f"{url} has the wrong checksum, {found} for {expected}, and was not kept. {remedy}")
        storage.write_bytes(path, content)
    return folder


def _checksum(content: bytes, like: str) -> str:
    if like.startswith("git-blob:"):
        return "git-blob:" + hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    return "sha256:" + hashlib.sha256(content).hexdigest()
