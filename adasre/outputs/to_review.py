"""to-review.csv: the questions as a seeds table, and the way from its labels into the answers."""

import re
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from adasre import storage
from adasre.errors import AdasreError
from adasre.instances import Instance, Seed, normalise_name
from adasre.outputs import files
from adasre.outputs.answers import Answer, Subject, append_answers, read_log, verdicts
from adasre.outputs.matches import instance_of
from adasre.outputs.records import Record
from adasre.outputs.tables import read_matches, rows_of, write_spreadsheet
from adasre.reading import row_label, row_seed, seed_rows
from adasre.reading.faults import Faults

_Questions = dict[tuple[str, str], list[Record]]  # by `_row_key`


def write_to_review(questions: pa.Table, path: Path) -> None:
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
    write_spreadsheet(pa.table(sheet), path)


def collect_answers(run: storage.Location) -> list[Seed]:
    """Logs what is new in the run's to-review.csv, and returns all answers that now hold."""
    sheet, asked = storage.join(run, files.TO_REVIEW), storage.join(run, files.QUESTIONS)
    log = read_log(run)
    if storage.exists(sheet) and storage.stat(sheet).size:
        # A row of one sheet is logged once, or it would later override a correction made on the page.
        source = f"{files.TO_REVIEW} {storage.stat(asked).modified_ns if storage.exists(asked) else 0}"
        logged = {answer.subject: answer.label for answer in log if answer.source == source}
        filled = _read_sheet(sheet, _questions(asked), source)
        if fresh := [answer for subject, answer in filled.items() if logged.get(subject) != answer.label]:
            append_answers(run, fresh)
            log += fresh
    return list(verdicts(log).values())


def _questions(location: str) -> _Questions:
    questions: _Questions = {}
    for row in rows_of(read_matches(location)) if storage.exists(location) else ():
        questions.setdefault(_row_key(row["relation"], row["text"]), []).append(row)
    return questions


def _row_key(relation: str, sentence: str) -> tuple[str, str]:
    return relation.strip(), normalise_name(sentence)


def _read_sheet(location: str, questions: _Questions, source: str) -> dict[Subject, Answer]:
    answers, faults = {}, Faults()
    for origin, cells in seed_rows(location):
        try:
            if "label" not in cells:
                raise AdasreError(f'{origin}: the column "label" is missing. Put it back.')
            if (positive := row_label(origin, cells)) is not None:
                answer = Answer(*_meaning(origin, cells, positive, questions), source=source)
                answers[answer.subject] = answer
        except AdasreError as error:
            faults.add(origin, str(error).removeprefix(f"{origin}: "))
    faults.raise_if_any()
    return answers


def _meaning(origin: str, cells: Mapping[str, str], positive: bool, questions: _Questions) -> tuple[str, Instance, str]:
    """A row that still shows its question is about that very pair, whatever a spreadsheet did to its cells."""
    label = "yes" if positive else "no"
    sentence, names = cells.get("sentence", ""), (cells["head"], cells["tail"])
    starts = [cells.get(f"{role}_start", "").strip().removesuffix(".0") for role in ("head", "tail")]
    alike = questions.get(_row_key(cells.get("relation", ""), sentence), [])
    for question in sorted(alike, key=lambda question: question["text"] != sentence):
        relation, asked = question["relation"], instance_of(question)
        asked_starts = [str(asked.head.start), str(asked.tail.start)]
        if starts == asked_starts and _are_names_of(asked, *names):
            return relation, asked, label
        if asked_starts in (starts, starts[::-1]) and _are_names_of(asked.reversed(), *names):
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
