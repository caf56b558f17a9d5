"""The user's answers: a log that only ever grows."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock

from adasre import storage
from adasre.errors import AdasreError
from adasre.instances import Instance, Seed
from adasre.outputs import files
from adasre.outputs.matches import instance_of
from adasre.outputs.records import FORMAT_VERSION, check_version, from_record, json_line, to_record
from adasre.outputs.tables import rows_of

LABELS = ("yes", "no", "swap", "undo")

Subject = tuple[str, int]  # what an answer is about: a relation and a pair's key


@dataclass(frozen=True)
class Answer:
    """`swap` says no to the pair and yes to its reverse. `undo` withdraws the pair's latest answer."""

    relation: str
    instance: Instance
    label: str
    source: str = "page"
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    @property
    def subject(self) -> Subject:
        return self.relation, self.instance.key


def append_answers(run: storage.Location, answers: Sequence[Answer]) -> None:
    """Returns once they are on disk."""
    location, lines = storage.join(run, files.ANSWERS), "".join(map(_line, answers)).encode()
    if storage.is_remote(run):  # an object can't be appended to
        storage.write_bytes(location, _ended(_content(location)) + lines)
        return
    with FileLock(storage.join(run, files.ANSWERS_LOCK)), open(location, "a+b") as log:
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


def standing(log: Iterable[Answer]) -> list[Answer]:
    """The answers that were not undone, oldest first."""
    kept: dict[int, Answer] = {}
    places: dict[Subject, list[int]] = {}
    for place, answer in enumerate(log):
        earlier = places.setdefault(answer.subject, [])
        if answer.label != "undo":
            kept[place] = answer
            earlier.append(place)
        elif earlier:
            del kept[earlier.pop()]
    return list(kept.values())


def verdicts(log: Iterable[Answer]) -> dict[Subject, Seed]:
    """What now holds of each answered pair: the later answer wins."""
    latest: dict[Subject, Seed] = {}
    for answer in standing(log):
        latest[answer.subject] = Seed(answer.relation, answer.instance, answer.label == "yes")
        if answer.label == "swap":
            reverse = answer.instance.reversed()
            latest[answer.relation, reverse.key] = Seed(answer.relation, reverse)
    return latest


def both_ways(answered: dict[Subject, Seed], symmetric: Iterable[str]) -> dict[Subject, Seed]:
    """Adds what follows for the reversed pairs of the `symmetric` relations."""
    relations = set(symmetric)
    mirrored = (
        Seed(seed.relation, seed.instance.reversed(), seed.positive)
        for seed in answered.values()
        if seed.relation in relations
    )
    return {**{(seed.relation, seed.instance.key): seed for seed in mirrored}, **answered}


def answered_rows(matches: pa.Table, answered: dict[Subject, Seed]) -> dict[int, Subject]:
    """The rows of `matches` that have an answer. Only those of answered sentences leave Arrow."""
    sentences = pa.array({seed.instance.text for seed in answered.values()}, pa.string())
    rows = pc.indices_nonzero(pc.is_in(matches["text"], sentences).combine_chunks())
    subjects = ((row["relation"], instance_of(row).key) for row in rows_of(matches.take(rows)))
    return {row: subject for row, subject in zip(rows.to_pylist(), subjects, strict=True) if subject in answered}


def _line(answer: Answer) -> str:
    said = {"relation": answer.relation, "label": answer.label, **to_record(answer.instance)}
    return json_line({"format_version": FORMAT_VERSION, **said, "source": answer.source, "time": answer.time})


def _parse(line: bytes, where: str) -> Answer:
    try:
        record = json.loads(line)
        check_version(record, where)
        if record["label"] in LABELS:
            return Answer(record["relation"], from_record(record), record["label"], record["source"], record["time"])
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
