"""Files by location: a local path, or a URI such as `s3://bucket/key` that pyarrow has a file system for."""

import glob as local_glob
import os
import posixpath
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

import pyarrow as pa
from pyarrow import fs

from adasre.errors import AdasreError

Location = str | os.PathLike[str]

_URI = re.compile(r"(?P<root>[a-z][a-z0-9+.-]+://[^/]*)(?P<path>.*)", re.DOTALL)
_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True)
class FileInfo:
    location: str
    size: int
    modified_ns: int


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


def file_system(location: Location) -> tuple[fs.FileSystem, str]:
    """The file system of `location`, and its path there."""
    uri = _URI.match(os.fspath(location))
    if uri is None:
        return fs.LocalFileSystem(), Path(absolute(location)).as_posix()
    system, root = _remote_root(uri["root"])
    return system, root + uri["path"].rstrip("/")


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
    system, path = file_system(folder)
    found = system.get_file_info(fs.FileSelector(path, allow_not_found=True, recursive=recursive))
    return [
        FileInfo(join(folder, info.path.removeprefix(path).lstrip("/")), info.size, info.mtime_ns or 0)
        for info in sorted(found, key=lambda info: info.path)
        if info.is_file
    ]


def names_in(folder: Location) -> list[str]:
    """Of the files and folders directly in it."""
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


def open_file(location: Location) -> pa.NativeFile:
    """For reading at any position, as Parquet and zip files need."""
    system, path = file_system(location)
    return system.open_input_file(path)


def open_stream(location: Location) -> pa.NativeFile:
    """For reading from the start. Decompresses by the name's ending, such as `.gz`."""
    system, path = file_system(location)
    return system.open_input_stream(path)


def read_bytes(location: Location) -> bytes:
    with open_file(location) as file:
        return file.read()


def write_bytes(location: Location, content: bytes | memoryview | pa.Buffer) -> None:
    """Readers see all of the new content or none of it."""
    if not is_remote(location):
        with replacing(Path(location)) as draft, draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave a file of the right size, full of zeros
        return
    system, path = file_system(location)
    with system.open_output_stream(path, compression=None) as stream:  # an object appears when it is complete
        stream.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A local path to write to, which becomes `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def download(location: Location, path: Path) -> None:
    """Copies a file to the local `path`, all or nothing."""
    with open_file(location) as source, replacing(path) as draft, draft.open("wb") as target:
        while block := source.read(1 << 23):
            target.write(block)


def move(source: Location, target: Location) -> None:
    """Within one file system. Replaces the target all at once."""
    system, path = file_system(source)
    if not is_remote(target):
        Path(target).parent.mkdir(parents=True, exist_ok=True)
    system.move(path, file_system(target)[1])


def remove(location: Location) -> None:
    """Removes a file, or a folder with all that it holds, if it is there."""
    system, path = file_system(location)
    with suppress(FileNotFoundError):
        (system.delete_dir if is_folder(location) else system.delete_file)(path)


def _info(location: Location) -> fs.FileInfo:
    system, path = file_system(location)
    return system.get_file_info(path)


@cache
def _remote_root(root: str) -> tuple[fs.FileSystem, str]:
    if re.search(r"//[^@]*:[^@]*@", root):  # it would be copied into run.json and the logs
        raise AdasreError("A storage address holds a password. Give credentials in the environment instead.")
    try:
        system, path = fs.FileSystem.from_uri(f"{root}/")
    except (pa.ArrowException, OSError) as error:
        raise AdasreError(f"{root} can't be opened: {error}. Check the address and your credentials.") from None
    return system, path.rstrip("/")
