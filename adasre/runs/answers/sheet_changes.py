"""What is new in to-review.csv. A row is logged when it changes, or it would override later answers on the page."""

from collections import defaultdict
from collections.abc import Sequence

from adasre.core.relation import Subject
from adasre.runs import files
from adasre.runs.answers.log import Answer
from adasre.runs.answers.sheet import Row, Sheet, read_sheet
from adasre.store import storage


def sheet_changes(run: storage.Location, log: Sequence[Answer]) -> list[Answer]:
    """The entries that bring `log` up to date. A deleted row is no change."""
    logged = [answer for answer in log if answer.is_from_sheet]
    sheet = read_sheet(run, logged)
    name = f"{files.TO_REVIEW} {sheet.id}" if sheet.id else files.TO_REVIEW
    own = {name} if sheet.id else {name, *_sources_by_content(sheet, logged)}
    said: dict[Subject, list[Answer]] = defaultdict(list)
    for answer in logged:
        said[_either_way(answer)].append(answer)
    shown: dict[Subject, list[Row]] = defaultdict(list)
    for row in sheet.rows:
        shown[_either_way(row)].append(row)

    changes = []
    for pair, rows in shown.items():
        earlier = [answer for answer in said[pair] if answer.source in own] or _left_over(rows, said[pair], sheet)
        changes += _changes(rows, earlier, earlier[-1].source if earlier else name)
    return changes


def _changes(rows: Sequence[Row], earlier: Sequence[Answer], source: str) -> list[Answer]:
    latest = {(answer.source, answer.subject): answer for answer in earlier}
    before = [answer for answer in latest.values() if answer.label != "undo"]
    now = {row.subject: Answer(row.relation, row.instance, row.label, source) for row in rows if row.label}
    unchanged = set(map(_statement, before)) & set(map(_statement, now.values()))
    taken_back = [
        Answer(one.relation, one.instance, "undo", one.source) for one in before if _statement(one) not in unchanged
    ]
    return [*taken_back, *(answer for answer in now.values() if _statement(answer) not in unchanged)]


def _left_over(rows: Sequence[Row], said: Sequence[Answer], sheet: Sheet) -> list[Answer]:
    """A spreadsheet that stayed open during a run saves the rows of the sheet before over the new one."""
    old_questions = {row.subject for row in rows if row.has_score} - sheet.questions
    about_them = [answer for answer in said if answer.subject in old_questions]
    return [answer for answer in about_them if answer.source == about_them[-1].source]


def _sources_by_content(sheet: Sheet, logged: Sequence[Answer]) -> set[str]:
    """A sheet without an id is the one whose labels it still shows, or that answered nothing but its questions."""
    labels = set(map(_statement, sheet.rows))
    still_shown = {answer.source for answer in logged if _statement(answer) in labels}
    asked_otherwise = {answer.source for answer in logged if answer.subject not in sheet.questions}
    return still_shown | ({answer.source for answer in logged} - asked_otherwise)


def _statement(said: Answer | Row) -> tuple[Subject, str | None]:
    return said.subject, said.label


def _either_way(said: Answer | Row) -> Subject:
    """A row stays the same row when its head and tail are exchanged."""
    return said.relation, min(said.instance.key, said.instance.reversed().key)
