"""Answers follow a relation that `from:` renames, however often it does."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from adasre.core.records import Record
from adasre.runs.answers.log import Answer
from adasre.runs.record import find_record
from adasre.store import storage

Renames = Mapping[str, Sequence[str]]  # for a name that answers may bear, the relations that they now count for
Labels = Mapping[str, Collection[str]]  # for a relation, the labels of the seeds that it gathers


def renamed(log: Iterable[Answer], renames: Renames) -> list[Answer]:
    return [replace(answer, relation=name) for answer in log for name in names_now(answer.relation, renames)]


def names_now(name: str, renames: Renames) -> Sequence[str]:
    return renames.get(name, [name])


def stored_renames(run: storage.Location) -> Renames:
    """Those of the result in that folder. A record that lists none has only those that its settings imply."""
    if (record := find_record(run)) is None:
        return {}
    declared = _declared(record)
    return record.get("renames") or {label: _takers(label, declared) for own in declared.values() for label in own}


def next_renames(run: storage.Location, labels: Labels) -> Renames:
    """For the next result in that folder. A relation that is gone lives on in one that has all of its labels."""
    record, stored = find_record(run), stored_renames(run)
    earlier = _declared(record) if record else {}

    def heirs(relation: str) -> list[str]:
        had = set(earlier.get(relation, [relation]))
        return _takers(relation, labels) or [name for name, own in labels.items() if had <= set(own)] or [relation]

    def takers(name: str) -> list[str]:
        inherited = (heir for relation in names_now(name, stored) for heir in heirs(relation))
        return _takers(name, labels) or list(dict.fromkeys(inherited))

    names = sorted({*stored, *earlier}.union(*labels.values()))
    return {name: now for name in names if (now := takers(name)) != [name]}


def _takers(name: str, labels: Labels) -> list[str]:
    return [relation for relation, own in labels.items() if name == relation or name in own]


def _declared(record: Record) -> Labels:
    return {name: rules["from"] or [name] for name, rules in record["settings"]["relations"].items()}
