"""The matches that learned answers took the place of, kept so that an undo can bring them back at once."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from adasre.core.errors import AdasreError
from adasre.core.records import Record
from adasre.matching.matcher import Matcher
from adasre.outputs.matches import concat_matches, of_relation, rows_about
from adasre.outputs.tables import read_matches
from adasre.runs import files
from adasre.runs.answers.renames import Renames, names_now
from adasre.runs.answers.standing import Decisions, both_ways, by_subject
from adasre.runs.extractors import load_extractors, symmetric_relations
from adasre.store import storage


def read_overridden(run: storage.Location) -> pa.Table:
    location = storage.join(run, files.OVERRIDDEN)
    return read_matches(location) if storage.exists(location) else concat_matches([])


def next_overridden(run: storage.Location, decisions: Decisions, renames: Renames) -> pa.Table:
    """What the model alone last made of those pairs, from the result that is about to be replaced."""
    try:
        learned, matches, kept = learned_by(load_extractors(run)), read_matches(run), read_overridden(run)
    except AdasreError:  # there is none, or this run is to mend it
        return concat_matches([])
    answered = {row for row, (_, match) in rows_about(matches, learned).items() if is_answered(match, True)}
    own = matches.filter(pa.array([row not in answered for row in range(len(matches))], pa.bool_()))
    candidates = concat_matches(_renamed(concat_matches([kept, own]), renames))
    distinct = {(subject, match["id"]): row for row, (subject, match) in rows_about(candidates, decisions).items()}
    return candidates.take(pa.array(distinct.values(), pa.int64()))


def learned_by(extractors: Sequence[Matcher]) -> Decisions:
    answers = by_subject(answer for matcher in extractors for answer in matcher.relation.answers)
    return both_ways(answers, symmetric_relations(extractors))


def is_answered(match: Record, is_learned: bool) -> bool:
    """Whether its score is an answer's. In a symmetric relation, the reverse of a "yes" has it under another origin."""
    return match["origin"] == "answer" or (is_learned and match["score"] == 1 and match["origin"] != "seed")


def _renamed(matches: pa.Table, renames: Renames) -> Iterator[pa.Table]:
    for relation in matches["relation"].unique().to_pylist():
        rows = of_relation(matches, relation)
        for name in names_now(relation, renames):
            yield rows.set_column(0, "relation", pa.repeat(name, len(rows)))
