"""Locations, and the file system that each is on."""

import os
import posixpath
import re
from functools import cache
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from adasre.core.errors import AdasreError

Location = str | os.PathLike[str]

_URI = re.compile(r"(?P<root>[a-z][a-z0-9+.-]+://[^/]*)(?P<path>.*)", re.DOTALL)
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")  # as Python keeps it


def is_remote(location: Location) -> bool:
    return _URI.match(os.fspath(location)) is not None


def absolute(location: Location, base: Location = ".") -> str:
    """`location` as every process reads it. A relative path counts from the folder `base`."""
    if is_remote(location):
        return os.fspath(location).rstrip("/")
    path = os.path.expanduser(location)
    if is_remote(base) and not os.path.isabs(path):
        return join(base, path)
    return os.path.abspath(os.path.join(base, path))


def join(location: Location, *names: str) -> str:
    return (posixpath if is_remote(location) else os.path).join(os.fspath(location), *names)


def readable(text: str) -> str:
    """`text`, which may hold a file's name that is not UTF-8, as it can be shown and stored."""
    return _UNDECODED_BYTE.sub(lambda byte: chr(ord(byte[0]) - 0xDC00), text)


def file_system(location: Location) -> tuple[fs.FileSystem, bytes]:
    """The file system of `location`, and its path there: as bytes, since pyarrow takes only UTF-8 in a string."""
    uri = _URI.match(os.fspath(location))
    if uri is None:
        return fs.LocalFileSystem(), os.fsencode(Path(absolute(location)).as_posix())
    system, root = _remote_root(uri["root"])
    return system, (root + uri["path"].rstrip("/")).encode(errors="surrogateescape")


@cache
def _remote_root(root: str) -> tuple[fs.FileSystem, str]:
    if re.search(r"//[^@]*:[^@]*@", root):  # it would be copied into run.json and the logs
        raise AdasreError("A storage address holds a password. Give credentials in the environment instead.")
    try:
        system, path = fs.FileSystem.from_uri(f"{root}/")
    except (pa.ArrowException, OSError) as error:
        raise AdasreError(f"{root} can't be opened: {error}. Check the address and your credentials.") from None
    return system, path.rstrip("/")
