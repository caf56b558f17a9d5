"""The collect step: expansions to tables with text."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from adasre.config import Settings
from adasre.outputs import EncoderName, RelationResult, SavedExtractor, files, relation_result
from adasre.outputs.matches import Fetch, answered_matches, concat_matches, instance_of
from adasre.outputs.overridden import next_overridden
from adasre.outputs.standing import Verdicts, both_ways, by_subject
from adasre.outputs.tables import rows_of, write_parquet
from adasre.pairs import Array
from adasre.pipeline.encode import Encoding
from adasre.pipeline.expand import Expanded
from adasre.pipeline.relations import Relation
from adasre.pipeline.seeding import GivenAnswers
from adasre.pipeline.shards import Shards


def collect(
    learned: Sequence[tuple[Relation, Expanded]], corpus: Shards, encoding: Encoding, keep: Sequence[str]
) -> list[RelationResult]:
    expansions = [expanded.expansion for _, expanded in learned]
    shown = [rows.rows for expansion in expansions for rows in (expansion.matches, expansion.questions)]
    traced = [chosen.row for expansion in expansions for step in expansion.trace for chosen in step.selected]
    fetch = fetcher(corpus, [*shown, np.array(traced, np.int64)])
    encoder = EncoderName(encoding.model_name, encoding.fingerprint, encoding.hardware.precision)
    return [
        relation_result(
            SavedExtractor(relation.name, expansion.extractor, encoder, relation.seeds, relation.answers),
            expansion,
            fetch,
            keep,
        )
        for (relation, _), expansion in zip(learned, expansions, strict=True)
    ]


def write_overridden(staged: Path, settings: Settings, answers: GivenAnswers, corpus: Shards) -> None:
    """Only those matches are kept that this result could have had, but for the answers."""
    if not answers.verdicts:
        return
    matches = next_overridden(
        settings.out, both_ways(by_subject(answers.verdicts), settings.symmetric), answers.renames
    )
    keys = np.array([instance_of(match).key for match in rows_of(matches)], np.uint64)
    possible = np.isin(keys, corpus.pair_columns["key"]) & (matches["score"].to_numpy() >= (settings.min_score or 0))
    if possible.any():
        write_parquet(matches.filter(possible), staged / files.OVERRIDDEN)


def matches_among(corpus: Shards, pairs: Verdicts, keep: Sequence[str]) -> pa.Table:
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
