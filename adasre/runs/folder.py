"""A run's folder: whose it is, its record, and how a new result replaces the last."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock

from adasre.core.errors import AdasreError
from adasre.core.instances import Seed
from adasre.core.records import FORMAT_VERSION, check_version, seed_from, seed_record
from adasre.runs import files
from adasre.runs.answers.access import sheet_logged
from adasre.runs.destination import check_outside_runs, resolved, run_that_owns
from adasre.runs.extractors import is_extractor_file
from adasre.runs.record import find_record, is_run
from adasre.store import storage

SEEDS = f"{files.EXTRACTORS}/seeds.json"  # as they were given, before any answer
INDEX = f"{files.EXTRACTORS}/{files.EXTRACTOR_INDEX}"


def check_owned(out: str, inputs: Iterable[str]) -> None:
    """A run writes only into a folder that is new, empty, or a run's, and never over one of its `inputs`."""
    check_outside_runs(out)
    if storage.exists(out) and not storage.is_folder(out):
        raise AdasreError(f"{out} is a file. Give --out a folder that is new, empty, or an earlier run's.")
    if not set(storage.names_in(out)) - {".DS_Store"}:
        return
    if not is_run(out):
        raise AdasreError(f"{out} holds files that are not a run's. Give --out a new or empty folder.")
    inside = storage.join(resolved(out), "")
    for location in inputs:
        if resolved(location).startswith(inside) and run_that_owns(location):
            raise AdasreError(f"{location} is an input, and this run would replace it. Copy it, or give another --out.")


def claim(out: str) -> None:
    """Also shows, before the long work, that the folder can be written."""
    storage.write_bytes(storage.join(out, files.MARKER), b"")


def read_record(run: str) -> dict[str, Any]:
    if (record := find_record(run)) is None:
        raise AdasreError(
            f"{run} is not a finished run: it has no whole {files.RECORD}. Give the --out of `adasre run`."
        )
    return record


def read_given_seeds(run: str) -> list[Seed]:
    location = storage.join(run, SEEDS)
    try:
        record = json.loads(storage.read_bytes(location))
        check_version(record, location)
        return list(map(seed_from, record["seeds"]))
    except (FileNotFoundError, ValueError, LookupError):
        raise AdasreError(f"{location} is missing or damaged. Repeat `adasre run`.") from None


def write_record(staged: Path, record: dict[str, Any], seeds: Sequence[Seed]) -> None:
    for name, content in ((SEEDS, {"seeds": list(map(seed_record, seeds))}), (files.RECORD, record)):
        text = json.dumps({"format_version": FORMAT_VERSION, **content}, indent=1, ensure_ascii=False)
        storage.write_bytes(staged / name, f"{text}\n".encode(errors="backslashreplace"))  # a path may not be UTF-8


@contextmanager
def staging(out: str) -> Iterator[Path]:
    """A local folder for a new result: beside the old one if it can be, so that publishing needs no more space."""
    remote = storage.is_remote(out)
    with nullcontext() if remote else FileLock(storage.join(out, files.PUBLISH_LOCK)):
        storage.remove(storage.join(out, files.STAGING))  # a killed run's
        with tempfile.TemporaryDirectory() if remote else nullcontext(storage.join(out, files.STAGING)) as folder:
            try:
                yield Path(folder)
            finally:
                storage.remove(storage.join(out, files.STAGING))


def publish(staged: Path, out: str, complete: bool) -> bool:
    """File by file, the record last, as the answers beside them must stay where they are.

    A result that is not `complete` puts a complete one aside first. Returns whether one is kept there.
    """
    first, last = [files.QUESTIONS, files.TO_REVIEW], [INDEX, files.RECORD]
    found = [path.relative_to(staged).as_posix() for path in staged.rglob("*") if path.is_file()]
    new, old = first + [name for name in found if name not in first + last] + last, _result_in(out)
    source, aside = storage.join(out, files.STAGING), storage.join(out, files.LAST_GOOD)
    if storage.is_remote(out):
        _copy(new, str(staged), source)
    if not complete and (record := find_record(out)) and not record["failures"]:
        _copy(old, out, aside)
    with sheet_logged(out):
        # A sheet is read with its own questions or not at all. It goes first, as a spreadsheet may be holding it.
        storage.remove(storage.join(out, files.TO_REVIEW))
        for name in new:
            storage.move(storage.join(source, name), storage.join(out, name))
    for name in set(old).difference(new):
        storage.remove(storage.join(out, name))
    if complete:
        _remove_result(aside)
    return storage.exists(storage.join(aside, files.RECORD))


def _result_in(folder: str) -> list[str]:
    """The files that a run wrote there, and none that the user put beside them."""
    extractors = filter(is_extractor_file, storage.names_in(storage.join(folder, files.EXTRACTORS)))
    fixed = (
        name for name in (*files.RESULTS, SEEDS, INDEX, files.OVERRIDDEN) if storage.exists(storage.join(folder, name))
    )
    return [*fixed, *(f"{files.EXTRACTORS}/{name}" for name in extractors)]


def _remove_result(folder: str) -> None:
    if storage.is_folder(folder):
        for name in _result_in(folder):
            storage.remove(storage.join(folder, name))
        for emptied in (storage.join(folder, files.EXTRACTORS), folder):
            if not storage.files_in(emptied):
                storage.remove(emptied)


def _copy(names: Sequence[str], source: str, target: str) -> None:
    for name in names:
        storage.write_bytes(storage.join(target, name), storage.read_bytes(storage.join(source, name)))
