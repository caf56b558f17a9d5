"""A run's folder: whose it is, its record, and how a new result replaces the last."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from adasre import storage
from adasre.errors import AdasreError
from adasre.instances import Seed
from adasre.outputs import files
from adasre.outputs.records import FORMAT_VERSION, check_version, seed_from, seed_record

RECORD = "run.json"
SEEDS = f"{files.EXTRACTORS}/seeds.json"  # as they were given, before any answer
MARKER = ".adasre-run"
LAST_GOOD = "last-good"
STAGING = ".staging-"


def check_owned(out: str) -> None:
    """A run writes only into a folder that is new, empty, or a run's."""
    if storage.exists(out) and not storage.is_folder(out):
        raise AdasreError(f"{out} is a file. Give --out a folder that is new, empty, or an earlier run's.")
    if not storage.exists(out) or storage.exists(storage.join(out, MARKER)) or _has_record(out):
        return
    if [file for file in storage.files_in(out) if not file.location.endswith(".DS_Store")]:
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
    """A local folder for a new result. Beside the old one, so that publishing it needs no more space."""
    with tempfile.TemporaryDirectory(prefix=STAGING, dir=None if storage.is_remote(out) else out) as folder:
        yield Path(folder)


def publish(staged: Path, out: str, complete: bool) -> bool:
    """File by file, the record last, as the answers beside them must stay where they are.

    A result that is not `complete` puts a complete one aside first. Returns whether one is kept there.
    """
    first = [files.TO_REVIEW, files.QUESTIONS]  # read together, and open in the user's spreadsheet until now
    last = [f"{files.EXTRACTORS}/{files.EXTRACTOR_INDEX}", RECORD]
    names = [path.relative_to(staged).as_posix() for path in staged.rglob("*") if path.is_file()]
    names = first + [name for name in names if name not in first + last] + last
    source = _uploaded(staged, names, out) if storage.is_remote(out) else str(staged)
    with _locked(out):
        extractors = storage.files_in(storage.join(out, files.EXTRACTORS))
        old = {f"{files.EXTRACTORS}/{Path(file.location).name}" for file in extractors}
        if not complete and _has_record(out) and not read_record(out)["failures"]:
            storage.remove(storage.join(out, LAST_GOOD))
            for name in {*old, *names}:
                if storage.exists(storage.join(out, name)):
                    storage.write_bytes(storage.join(out, LAST_GOOD, name), storage.read_bytes(storage.join(out, name)))
        for name in names:
            storage.move(storage.join(source, name), storage.join(out, name))
        for name in old.difference(names):
            storage.remove(storage.join(out, name))
        if complete:
            storage.remove(storage.join(out, LAST_GOOD))
    if storage.is_remote(out):
        storage.remove(source)
    return storage.exists(storage.join(out, LAST_GOOD))


def _uploaded(staged: Path, names: Sequence[str], out: str) -> str:
    folder = storage.join(out, staged.name)
    for name in names:
        storage.write_bytes(storage.join(folder, name), (staged / name).read_bytes())
    return folder


def _locked(out: str) -> Any:
    from filelock import FileLock

    return nullcontext() if storage.is_remote(out) else FileLock(storage.join(out, ".publish.lock"))


def _has_record(run: str) -> bool:
    try:
        return "adasre" in _read_json(storage.join(run, RECORD))
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return False


def _read_json(location: str) -> dict[str, Any]:
    record = json.loads(storage.read_bytes(location))
    check_version(record, location)
    return record
