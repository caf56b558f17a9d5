"""No command destroys what it didn't write."""

import os
from collections.abc import Iterable

from adasre.core.errors import AdasreError
from adasre.outputs.signatures import kind_of
from adasre.runs import files
from adasre.runs.record import is_run
from adasre.store import storage

_REMEDY = "Give --out another name."


def check_destination(out: storage.Location, kind: str, inputs: Iterable[storage.Location]) -> None:
    """A file is replaced only by an output of its own `kind`, and never if it is an input or part of a run."""
    target = resolved(out)
    if target in map(resolved, inputs):
        raise AdasreError(f"{out} is an input, and would be replaced. {_REMEDY}")
    check_outside_runs(out)
    if storage.is_folder(target):
        raise AdasreError(f"{out} is a folder. Give --out a file's name.")
    if storage.exists(target) and not _is_replaceable(target, kind):
        raise AdasreError(f"{out} exists, and is not an earlier {kind} as adasre writes them. {_REMEDY} Or delete it.")
    if not storage.is_remote(target):
        _check_writable(out, target)


def check_outside_runs(out: storage.Location) -> None:
    """Also for a file that the run doesn't have yet, such as its answers."""
    if run := run_that_owns(out):
        raise AdasreError(f"{out} is part of the run in {run}. {_REMEDY}")


def run_that_owns(location: storage.Location) -> str | None:
    folder, name = os.path.split(resolved(location))
    while name:
        if name.lower() in files.OWN_NAMES and is_run(folder):  # some file systems ignore letter case
            return folder
        folder, name = os.path.split(folder)
    return None


def resolved(location: storage.Location) -> str:
    """The same for every spelling of a path, and for links to it."""
    location = storage.absolute(location)
    return location if storage.is_remote(location) else os.path.realpath(location)


def _is_replaceable(target: str, kind: str) -> bool:
    """An empty file holds nothing to lose, and is what an empty graph gives. A device or a pipe is no file."""
    is_file = storage.is_remote(target) or os.path.isfile(target)
    return is_file and (storage.stat(target).size == 0 or kind_of(target) == kind)


def _check_writable(out: storage.Location, target: str) -> None:
    folder = os.path.dirname(target)
    while not os.path.exists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder):
        raise AdasreError(f"{out} can't be written, as {folder} is a file. {_REMEDY}")
    if not os.access(folder, os.W_OK):
        raise AdasreError(f"{out} can't be written, as {folder} is read-only. Give --out another folder.")
