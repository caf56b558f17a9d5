"""to-review.csv: the questions as a seeds table, and what its rows say once they are filled in."""

import re
import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, normalise_name
from adasre.core.relation import Subject
from adasre.outputs.matches import instance_of
from adasre.outputs.tables import read_matches, rows_of, write_parquet, write_spreadsheet
from adasre.reading import row_label, row_seed, seed_rows
from adasre.reading.faults import Faults
from adasre.runs import files
from adasre.runs.answers.log import Answer
from adasre.store import storage

_SHEET_ID = b"adasre.sheet"  # in questions.parquet, where no spreadsheet can lose it

Asked = tuple[str, Instance]  # a relation and a pair


@dataclass(frozen=True)
class Row:
    relation: str
    instance: Instance
    label: str | None  # as in the log
    has_score: bool  # so adasre wrote it, and the user didn't add it

    @property
    def subject(self) -> Subject:
        return self.relation, self.instance.key


@dataclass(frozen=True)
class Sheet:
    id: str | None  # None if it was written without one
    questions: frozenset[Subject]
    rows: Sequence[Row]  # those that have a label, or may have had one


def write_questions(questions: pa.Table, folder: Path) -> None:
    """Each sheet gets an id of its own, as the same questions may be asked again."""
    metadata = {**questions.schema.metadata, _SHEET_ID: uuid.uuid4().hex}
    write_parquet(questions.replace_schema_metadata(metadata), folder / files.QUESTIONS)
    sheet = {
        "relation": questions["relation"],
        "sentence": questions["text"],
        "head": questions["head"],
        "tail": questions["tail"],
        "label": pa.repeat("?", len(questions)),
        "head_start": questions["head_start"],
        "tail_start": questions["tail_start"],
        "score": pa.array([round(score, 2) for score in questions["score"].to_pylist()], pa.float64()),
    }
    write_spreadsheet(pa.table(sheet), folder / files.TO_REVIEW)


def read_sheet(run: storage.Location, logged: Sequence[Answer]) -> Sheet:
    """`logged` is what the run's sheets have said so far."""
    location = storage.join(run, files.TO_REVIEW)
    if not storage.exists(location) or not storage.stat(location).size:
        return Sheet(None, frozenset(), [])
    sheet_id, questions = _questions(storage.join(run, files.QUESTIONS))
    known: dict[tuple[str, str], list[Asked]] = defaultdict(list)
    for relation, instance in [*questions, *((one.relation, one.instance) for one in logged)]:
        known[_row_key(relation, instance.text)].append((relation, instance))
    answered = {_row_key(one.relation, one.instance.text) for one in logged}

    rows, faults = [], Faults()
    for origin, cells in seed_rows(location):
        key, has_score = _row_key(cells.get("relation", ""), cells.get("sentence", "")), bool(cells.get("score"))
        try:
            if "label" not in cells:
                raise AdasreError(f'{origin}: the column "label" is missing. Put it back.')
            if (positive := row_label(origin, cells)) is not None:
                rows.append(Row(*_meaning(origin, cells, positive, known[key]), has_score))
            elif key in answered:
                with suppress(AdasreError):  # a row without a label need make no sense
                    relation, instance, _ = _meaning(origin, {**cells, "label": "yes"}, True, known[key])
                    rows.append(Row(relation, instance, None, has_score))
        except AdasreError as error:
            faults.add(origin, str(error).removeprefix(f"{origin}: "))
    faults.raise_if_any()
    return Sheet(sheet_id, frozenset((relation, instance.key) for relation, instance in questions), rows)


def _questions(location: str) -> tuple[str | None, list[Asked]]:
    if not storage.exists(location):
        return None, []
    questions = [(row["relation"], instance_of(row)) for row in rows_of(read_matches(location))]
    with storage.open_file(location) as file:
        return (pq.read_schema(file).metadata or {}).get(_SHEET_ID, b"").decode() or None, questions


def _row_key(relation: str, sentence: str) -> tuple[str, str]:
    return relation.strip(), normalise_name(sentence)


def _meaning(
    origin: str, cells: Mapping[str, str], positive: bool, known: Sequence[Asked]
) -> tuple[str, Instance, str]:
    """A row that still shows its question is about that very pair, whatever a spreadsheet did to its cells."""
    label = "yes" if positive else "no"
    sentence, names = cells.get("sentence", ""), (cells["head"], cells["tail"])
    starts = [cells.get(f"{role}_start", "").strip().removesuffix(".0") for role in ("head", "tail")]

    def starts_of(asked: Instance) -> list[str]:
        return [str(asked.head.start), str(asked.tail.start)]

    for relation, asked in sorted(known, key=lambda one: (one[1].text != sentence, starts_of(one[1]) != starts)):
        if starts == starts_of(asked) and _are_names_of(asked, *names):
            return relation, asked, label
        if starts_of(asked) in (starts, starts[::-1]) and _are_names_of(asked.reversed(), *names):
            return (relation, asked, "swap") if positive else (relation, asked.reversed(), "no")
    seed = row_seed(origin, cells)
    assert seed is not None  # it has a label
    return seed.relation, seed.instance, label


def _are_names_of(instance: Instance, head: str, tail: str) -> bool:
    """A number or date that is nowhere in the sentence was respelled, as "March 1984" is to "Mar-84"."""

    def is_name(cell: str, name: str) -> bool:
        are_figures = all(re.search(r"\d", text) for text in (cell, name))
        is_in_sentence = re.search(rf"(?<!\w){re.escape(cell.strip())}(?!\w)", instance.text)
        return normalise_name(cell) == normalise_name(name) or (are_figures and not is_in_sentence)

    return is_name(head, instance.head_name) and is_name(tail, instance.tail_name)
