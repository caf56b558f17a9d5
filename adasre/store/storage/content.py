"""Reading, writing, moving and removing files."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath

import pyarrow as pa

from adasre.store.storage.listing import is_folder
from adasre.store.storage.locations import Location, file_system, is_remote

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd", ".lz4": "lz4"}


def open_file(location: Location) -> pa.NativeFile:
    """For reading at any position, as Parquet and zip files need."""
    system, path = file_system(location)
    return system.open_input_file(path)


def open_stream(location: Location) -> pa.NativeFile:
    """For reading from the start. Decompresses by the name's ending, such as `.gz`."""
    system, path = file_system(location)
    return system.open_input_stream(path, compression=COMPRESSIONS.get(PurePath(location).suffix.lower()))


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
    with naming(location), system.open_output_stream(path, compression=None) as stream:
        stream.write(content)  # an object appears when it is complete


@contextmanager
def naming(location: Location, draft: Path | None = None) -> Iterator[None]:
    """An `OSError` from writing `location` names it, in the system's own words, whichever library raised it."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT) or error.filename in (None, draft, str(draft)):
            error.strerror = os.strerror(error.errno) if error.errno else error.strerror or str(error)
            error.filename = os.fspath(location)
            del error.filename2
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A local path to write to, which becomes `path` if the block ends well."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    with naming(path, draft):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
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
    with naming(target):
        if not is_remote(target):
            Path(target).parent.mkdir(parents=True, exist_ok=True)
        system.move(path, file_system(target)[1])


def remove(location: Location) -> None:
    """Removes a file, or a folder with all that it holds, if it is there."""
    system, path = file_system(location)
    with suppress(FileNotFoundError):
        (system.delete_dir if is_folder(location) else system.delete_file)(path)
