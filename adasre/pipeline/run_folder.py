"""A run's folder: whose it is, its record, and how a new result replaces the last."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock

from adasre import storage
from adasre.errors import AdasreError
from adasre.instances import Seed
from adasre.outputs import files
from adasre.outputs.records import FORMAT_VERSION, check_version, seed_from, seed_record

RECORD = "run.json"
SEEDS = f"{files.EXTRACTORS}/seeds.json"  # as they were given, before any answer
MARKER = ".adasre-run"
LAST_GOOD = "last-good"
STAGING = ".staging"
LOCK = ".publish.lock"


def check_owned(out: str) -> None:
    """A run writes only into a folder that is new, empty, or a run's."""
    if storage.exists(out) and not storage.is_folder(out):
        raise AdasreError(f"{out} is a file. Give --out a folder that is new, empty, or an earlier run's.")
    names = set(storage.names_in(out)) - {".DS_Store"}
    if names and MARKER not in names and not _has_record(out):
        raise AdasreError(f"{out} holds files that are not a run's. Give --out a new or empty folder.")


def claim(out: str) -> None:
    """Also shows, before the long work, that the folder can be written."""
    storage.write_bytes(storage.join(out, MARKER), b"")


def read_record(run: str) -> dict[str, Any]:
    if not _has_record(run):
        raise AdasreError(f"{run} is not a finished run: it has no whole {RECORD}. Give the --out of `adasre run`.")
    return _read_json(storage.join(run, RECORD))


def read_given_seeds(run: str) -> list[Seed]:
    try:
        return [seed_from(row) for row in _read_json(storage.join(run, SEEDS))["seeds"]]
    except (FileNotFoundError, ValueError, LookupError):
        raise AdasreError(f"{storage.join(run, SEEDS)} is missing or damaged. Repeat `adasre run`.") from None


def write_record(staged: Path, record: dict[str, Any], seeds: Sequence[Seed]) -> None:
    for name, content in ((SEEDS, {"seeds": list(map(seed_record, seeds))}), (RECORD, record)):
        text = json.dumps({"format_version": FORMAT_VERSION, **content}, indent=1, ensure_ascii=False)
        storage.write_bytes(staged / name, f"{text}\n".encode())


@contextmanager
def staging(out: str) -> Iterator[Path]:
    """A local folder for a new result: beside the old one if it can be, so that publishing needs no more space."""
    remote = storage.is_remote(out)
    with nullcontext() if remote else FileLock(storage.join(out, LOCK)):
        storage.remove(storage.join(out, STAGING))  # a killed run's
        with tempfile.TemporaryDirectory() if remote else nullcontext(storage.join(out, STAGING)) as folder:
            try:
                yield Path(folder)
            finally:
                storage.remove(storage.join(out, STAGING))


def publish(staged: Path, out: str, complete: bool) -> bool:
    """File by file, the record last, as the answers beside them must stay where they are.

    A result that is not `complete` puts a complete one aside first. Returns whether one is kept there.
    """
    first = [files.TO_REVIEW, files.QUESTIONS]  # read together, and open in the user's spreadsheet until now
    last = [f"{files.EXTRACTORS}/{files.EXTRACTOR_INDEX}", RECORD]
    found = [path.relative_to(staged).as_posix() for path in staged.rglob("*") if path.is_file()]
    new = first + [name for name in found if name not in first + last] + last
    old = {f"{files.EXTRACTORS}/{name}" for name in storage.names_in(storage.join(out, files.EXTRACTORS))}
    source, aside = storage.join(out, STAGING), storage.join(out, LAST_GOOD)
    if storage.is_remote(out):
        _copy(new, str(staged), source)
    if not complete and _has_record(out) and not read_record(out)["failures"]:
        _copy([name for name in {*old, *new} if storage.exists(storage.join(out, name))], out, aside)
    for name in new:
        storage.move(storage.join(source, name), storage.join(out, name))
    for name in old.difference(new):
        storage.remove(storage.join(out, name))
    if complete:
        storage.remove(aside)
    return storage.exists(aside)


def _copy(names: Sequence[str], source: str, target: str) -> None:
    for name in names:
        storage.write_bytes(storage.join(target, name), storage.read_bytes(storage.join(source, name)))


def _has_record(run: str) -> bool:
    try:
        return "adasre" in _read_json(storage.join(run, RECORD))
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return False


def _read_json(location: str) -> dict[str, Any]:
    record = json.loads(storage.read_bytes(location))
    check_version(record, location)
    return record
