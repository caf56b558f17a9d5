"""Matches under the answers that now stand, whichever of them the extractors have learned."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from adasre.core.instances import Seed, to_table
from adasre.core.records import Record
from adasre.core.relation import Subject
from adasre.matching.matcher import Matcher
from adasre.outputs.matches import answered_matches, concat_matches, rows_about
from adasre.runs.answers.access import current_answers
from adasre.runs.answers.overridden import is_answered, learned_by, read_overridden
from adasre.runs.answers.standing import Decisions, both_ways, by_subject, meaning_of
from adasre.runs.extractors import symmetric_relations
from adasre.store import storage

_YES = {"score": 1.0, "origin": "answer", "round": 0}
_NO = {**_YES, "score": 0.0}


@dataclass(frozen=True)
class Overrides:
    """All but `given` also hold what follows for the reversed pairs of symmetric relations."""

    given: Decisions
    standing: Decisions
    learned: Decisions
    withdrawn: Decisions  # learned or once given, and no longer standing
    overridden: pa.Table  # the model's own matches, from before the learned answers

    @classmethod
    def of(cls, runs: Sequence[storage.Location], extractors: Sequence[Matcher]) -> "Overrides":
        answers, relations = current_answers(*runs), {matcher.relation.name for matcher in extractors}
        symmetric, learned = symmetric_relations(extractors), learned_by(extractors)

        def of_relations(seeds: Iterable[Seed]) -> Decisions:
            return by_subject(seed for seed in seeds if seed.relation in relations)

        given = of_relations(answers.decisions(symmetric).values())
        standing = both_ways(given, symmetric)
        undone = of_relations(seed for answer in answers.withdrawn for seed in meaning_of(answer))
        once = {**both_ways(undone, symmetric), **learned}
        withdrawn = {subject: seed for subject, seed in once.items() if subject not in standing}
        return cls(given, standing, learned, withdrawn, concat_matches(map(read_overridden, runs)))

    @property
    def subjects(self) -> Decisions:
        """All pairs that the extractors may be wrong about."""
        return {**self.withdrawn, **self.standing}

    def on_run(self, matches: pa.Table) -> pa.Table:
        """Every "yes" is in, whether or not the corpus has its pair."""
        present = {subject for subject, _ in rows_about(matches, self.given).values()}
        lacking = [seed for subject, seed in self.given.items() if seed.positive and subject not in present]
        approved = (answered_matches(one.relation, to_table([one.instance]), [*one.instance.extra]) for one in lacking)
        return self.on(matches, self.overridden, concat_matches(approved))

    def on(self, matches: pa.Table, *spares: pa.Table) -> pa.Table:
        """A pair that `matches` lacks comes from the first of the `spares` that has it."""
        subjects = self.subjects
        rows = rows_about(matches, subjects)
        for spare in spares:
            present = {subject for subject, _ in rows.values()}
            lacking = [row for row, (subject, _) in rows_about(spare, subjects).items() if subject not in present]
            if lacking:
                matches = concat_matches([matches, spare.take(lacking)])
                rows = rows_about(matches, subjects)

        unanswered = {subject: match for subject, match in rows.values() if not self._is_answered(subject, match)}
        unanswered |= dict(rows_about(self.overridden, self.withdrawn).values())
        values = [self._values(subject, match, unanswered) for subject, match in rows.values()]
        return _with_values(matches, list(rows), values) if rows else matches

    def _values(self, subject: Subject, match: Record, unanswered: dict[Subject, Record]) -> Record:
        if subject in self.standing:
            return _YES if self.standing[subject].positive else _NO
        return unanswered.get(subject, _NO) if self._is_answered(subject, match) else match

    def _is_answered(self, subject: Subject, match: Record) -> bool:
        return is_answered(match, subject in self.learned)


def _with_values(matches: pa.Table, rows: Sequence[int], values: Sequence[Record]) -> pa.Table:
    """`rows` ascend. Those that end with no score are left out."""
    is_changed = pc.is_in(pa.array(range(len(matches))), pa.array(rows))
    for name in _YES:
        place, field = matches.schema.get_field_index(name), matches.field(name)
        changed = pa.array([value[name] for value in values], field.type)
        matches = matches.set_column(
            place, field, pc.replace_with_mask(matches[name].combine_chunks(), is_changed, changed)
        )
    return matches.filter(pc.greater(matches["score"], 0))
