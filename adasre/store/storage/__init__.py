"""Files by location: a local path, or a URI such as `s3://bucket/key` that pyarrow has a file system for."""

from adasre.store.storage.content import (
    COMPRESSIONS,
    download,
    move,
    naming,
    open_file,
    open_stream,
    read_bytes,
    remove,
    replacing,
    write_bytes,
)
from adasre.store.storage.listing import FileInfo, exists, files_in, glob, is_folder, names_in, stat
from adasre.store.storage.locations import Location, absolute, file_system, is_remote, join, readable

__all__ = [
    "COMPRESSIONS",
    "FileInfo",
    "Location",
    "absolute",
    "download",
    "exists",
    "file_system",
    "files_in",
    "glob",
    "is_folder",
    "is_remote",
    "join",
    "move",
    "names_in",
    "naming",
    "open_file",
    "open_stream",
    "read_bytes",
    "readable",
    "remove",
    "replacing",
    "stat",
    "write_bytes",
]
