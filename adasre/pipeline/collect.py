"""The collect step: expansions to tables with text."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from adasre.config import Settings
from adasre.matching.learning import Expansion
from adasre.outputs.matches import Fetch, answered_matches, concat_matches, instance_of
from adasre.outputs.results import RelationResult, relation_result
from adasre.outputs.tables import rows_of, write_parquet
from adasre.pairs import Array
from adasre.relations.seeding import GivenAnswers
from adasre.runs import files
from adasre.runs.answers.overridden import next_overridden
from adasre.runs.answers.standing import Decisions, both_ways, by_subject
from adasre.store.shards import Shards


def collect(expansions: Sequence[Expansion], corpus: Shards, keep: Sequence[str]) -> list[RelationResult]:
    shown = [
        rows.rows
        for expansion in expansions
        for rows in (expansion.matches, expansion.questions, expansion.started_from)
    ]
    traced = [chosen.row for expansion in expansions for step in expansion.trace for chosen in step.selected]
    fetch = fetcher(corpus, [*shown, np.array(traced, np.int64)])
    return [relation_result(expansion, fetch, keep) for expansion in expansions]


def write_overridden(staged: Path, settings: Settings, answers: GivenAnswers, corpus: Shards) -> None:
    """Only those matches are kept that this result could have had, but for the answers."""
    if not answers.decisions:
        return
    matches = next_overridden(
        settings.out, both_ways(by_subject(answers.decisions), settings.symmetric), answers.renames
    )
    keys = np.array([instance_of(match).key for match in rows_of(matches)], np.uint64)
    possible = np.isin(keys, corpus.pair_columns["key"]) & (matches["score"].to_numpy() >= (settings.min_score or 0))
    if possible.any():
        write_parquet(matches.filter(possible), staged / files.OVERRIDDEN)


def matches_among(corpus: Shards, pairs: Decisions, keep: Sequence[str]) -> pa.Table:
    """The corpus's rows of those pairs, as if each had been answered with yes."""
    keys: dict[str, list[int]] = {}
    for relation, key in pairs:
        keys.setdefault(relation, []).append(key)
    stored = corpus.pair_columns["key"].to_numpy()
    rows = {relation: np.flatnonzero(np.isin(stored, np.array(own, np.uint64))) for relation, own in keys.items()}
    fetch = fetcher(corpus, [np.zeros(0), *rows.values()])
    return concat_matches((answered_matches(name, fetch(own), keep) for name, own in rows.items() if len(own)), keep)


def fetcher(corpus: Shards, wanted: Iterable[Array]) -> Fetch:
    """Reads the text of all `wanted` rows in one pass over the shards."""
    rows = np.unique(np.concatenate(list(wanted)).astype(np.int64))
    table = corpus.take(rows)
    return lambda some: table.take(np.searchsorted(rows, some))
