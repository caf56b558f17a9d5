"""The user's answers: a log that only ever grows."""

import json
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime

from filelock import FileLock

from adasre.core.errors import AdasreError
from adasre.core.instances import Instance
from adasre.core.records import FORMAT_VERSION, check_version, from_record, json_line, to_record
from adasre.core.relation import Subject
from adasre.runs import files
from adasre.store import storage

LABELS = ("yes", "no", "swap", "undo")


@dataclass(frozen=True)
class Answer:
    """`swap` says no to the pair and yes to its reverse.

    `undo` withdraws the pair's latest answer or, if it comes from a sheet, what that sheet said of the pair.
    """

    relation: str
    instance: Instance
    label: str
    source: str = "page"
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="milliseconds"))

    @property
    def subject(self) -> Subject:
        return self.relation, self.instance.key

    @property
    def is_from_sheet(self) -> bool:
        return self.source.startswith(files.TO_REVIEW)


def locked(run: storage.Location) -> AbstractContextManager[object]:
    """Keeps other writers from the log. May be nested. Object storage has no locks."""
    if storage.is_remote(run):
        return nullcontext()
    return FileLock(storage.join(storage.absolute(run), files.ANSWERS_LOCK), is_singleton=True)


def append_answers(run: storage.Location, answers: Sequence[Answer]) -> None:
    """Returns once they are on disk."""
    location, lines = storage.join(storage.absolute(run), files.ANSWERS), "".join(map(_line, answers)).encode()
    if storage.is_remote(run):  # an object can't be appended to
        storage.write_bytes(location, _ended(_content(location)) + lines)
        return
    with locked(run), storage.naming(location), open(location, "a+b") as log:
        log.seek(0)
        content = log.read()
        whole = _ended(content)
        log.truncate(min(len(whole), len(content)))
        log.write(whole[len(content) :] + lines)
        log.flush()
        os.fsync(log.fileno())


def read_log(run: storage.Location) -> list[Answer]:
    location = storage.join(run, files.ANSWERS)
    lines = enumerate(_ended(_content(location)).split(b"\n"), 1)
    return [_parse(line, f"{location}, line {number}") for number, line in lines if line.strip()]


def _line(answer: Answer) -> str:
    said = {"relation": answer.relation, "label": answer.label, **to_record(answer.instance)}
    return json_line({"format_version": FORMAT_VERSION, **said, "source": answer.source, "time": answer.time})


def _parse(line: bytes, where: str) -> Answer:
    try:
        record = json.loads(line)
        check_version(record, where)
        if record["label"] in LABELS:
            source, time = str(record["source"]), str(record["time"])
            return Answer(record["relation"], from_record(record), record["label"], source, time)
    except (ValueError, LookupError, TypeError):
        pass
    raise AdasreError(f"{where} is not an answer as adasre writes them. Repair or delete that line.")


def _content(location: str) -> bytes:
    return storage.read_bytes(location) if storage.exists(location) else b""


def _ended(content: bytes) -> bytes:
    """Whole lines. One that a crash or a full disk cut short was never confirmed, and is dropped."""
    lines, newline, rest = content.rpartition(b"\n")
    try:
        json.loads(rest)
    except ValueError:
        return lines + newline
    return content + b"\n"
