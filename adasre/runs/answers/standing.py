"""What logs of answers come to: the latest answer wins, unless it was withdrawn."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from adasre.core.instances import Seed
from adasre.core.relation import Subject
from adasre.runs.answers.log import Answer

Decisions = dict[Subject, Seed]
_Entry = tuple[Answer, int]  # numbered among its equals, so that it is recognised in a copy of its log


@dataclass(frozen=True)
class Answers:
    standing: Sequence[Answer]  # oldest first
    withdrawn: Sequence[Answer]

    def decisions(self, symmetric: Collection[str] = ()) -> Decisions:
        """What now holds of each answered pair. In a `symmetric` relation, an answer also overrides its reverse's."""
        latest: Decisions = {}
        for seed in (seed for answer in self.standing for seed in meaning_of(answer)):
            reverse = seed.relation, seed.instance.reversed().key
            if seed.relation in symmetric and latest.get(reverse, seed).positive != seed.positive:
                del latest[reverse]
            latest[seed.relation, seed.instance.key] = seed
        return latest


def replay(logs: Iterable[Sequence[Answer]]) -> Answers:
    """One log is in order, whatever the clock did. Several are merged by time, and an undo holds for all copies."""
    entries = [_numbered(log) for log in logs]
    withdrawn = {entry for log in entries for entry in _withdrawn(log)}
    merged = dict.fromkeys(heapq.merge(*entries, key=lambda entry: entry[0].time))
    given = [entry for entry in merged if entry[0].label != "undo"]
    return Answers(*([entry[0] for entry in given if (entry in withdrawn) == wanted] for wanted in (False, True)))


def meaning_of(answer: Answer) -> list[Seed]:
    said = Seed(answer.relation, answer.instance, answer.label == "yes")
    return [said, Seed(answer.relation, answer.instance.reversed())] if answer.label == "swap" else [said]


def by_subject(seeds: Iterable[Seed]) -> Decisions:
    return {(seed.relation, seed.instance.key): seed for seed in seeds}


def both_ways(decisions: Decisions, symmetric: Collection[str]) -> Decisions:
    """Adds what follows for the reversed pairs of the `symmetric` relations."""
    mirrored = (
        Seed(seed.relation, seed.instance.reversed(), seed.positive)
        for seed in decisions.values()
        if seed.relation in symmetric
    )
    return {**by_subject(mirrored), **decisions}


def _numbered(log: Sequence[Answer]) -> list[_Entry]:
    seen, entries = Counter[Answer](), []
    for answer in log:
        entries.append((answer, seen[answer]))
        seen[answer] += 1
    return entries


def _withdrawn(log: Sequence[_Entry]) -> set[_Entry]:
    standing: dict[Subject, list[_Entry]] = defaultdict(list)
    withdrawn: set[_Entry] = set()
    for answer, number in log:
        earlier = standing[answer.subject]
        if answer.label != "undo":
            earlier.append((answer, number))
            continue
        of_its_sheet = [entry for entry in earlier if entry[0].source == answer.source]
        withdrawn.update(of_its_sheet if answer.is_from_sheet else earlier[-1:])
        earlier[:] = [entry for entry in earlier if entry not in withdrawn]
    return withdrawn
