"""What is at a location."""

import glob as local_glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from pyarrow import fs

from adasre.store.storage.locations import Location, absolute, file_system, is_remote, join

_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True)
class FileInfo:
    location: str
    size: int
    modified_ns: int


def exists(location: Location) -> bool:
    return _info(location).type != fs.FileType.NotFound


def is_folder(location: Location) -> bool:
    return _info(location).type == fs.FileType.Directory


def stat(location: Location) -> FileInfo:
    info = _info(location)
    if not info.is_file:
        raise FileNotFoundError(2, "No such file", os.fspath(location))
    return FileInfo(os.fspath(location), info.size, info.mtime_ns or 0)


def files_in(folder: Location, recursive: bool = True) -> list[FileInfo]:
    """Sorted by location. A missing folder has none."""
    found = _remote_files(folder, recursive) if is_remote(folder) else _local_files(absolute(folder), recursive)
    return [FileInfo(join(folder, name), size, modified) for name, size, modified in sorted(found)]


def names_in(folder: Location) -> list[str]:
    """Of the files and folders directly in it."""
    if not is_remote(folder):
        return [entry.name for entry in _entries(absolute(folder))]
    system, path = file_system(folder)
    return [info.base_name for info in system.get_file_info(fs.FileSelector(path, allow_not_found=True))]


def glob(pattern: Location) -> list[str]:
    """The files that match, sorted. `**` stands for any number of folders."""
    pattern = os.fspath(pattern)
    if not is_remote(pattern):
        return sorted(path for path in local_glob.glob(pattern, recursive=True) if os.path.isfile(path))
    folder = _WILDCARD.split(pattern)[0].rpartition("/")[0]
    found = [info.location for info in files_in(folder)]
    _, any_depth, ending = pattern.rpartition("/**/")
    return [file for file in found if PurePosixPath("/", file).match(ending if any_depth else f"/{pattern}")]


def _info(location: Location) -> fs.FileInfo:
    system, path = file_system(location)
    return system.get_file_info(path)


def _remote_files(folder: Location, recursive: bool) -> Iterator[tuple[str, int, int]]:
    system, path = file_system(folder)
    for info in system.get_file_info(fs.FileSelector(path, allow_not_found=True, recursive=recursive)):
        if info.is_file:
            yield info.path.removeprefix(path.decode()).lstrip("/"), info.size, info.mtime_ns or 0


def _local_files(folder: str, recursive: bool, above: tuple[str, ...] = ()) -> Iterator[tuple[str, int, int]]:
    """Not by pyarrow, which fails at a name that is not UTF-8. Links are followed, but not in a circle."""
    above = (*above, os.path.realpath(folder))
    for entry in _entries(folder):
        with suppress(FileNotFoundError):  # another process removed it just now
            if entry.is_file():
                yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns
            elif recursive and entry.is_dir() and os.path.realpath(entry) not in above:
                inner = _local_files(entry.path, recursive, above)
                yield from ((f"{entry.name}/{name}", size, modified) for name, size, modified in inner)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except FileNotFoundError:
        return []
