"""The collect step: expansions to tables with text."""

from collections.abc import Iterable, Sequence

import numpy as np

from adasre.outputs import EncoderName, RelationResult, SavedExtractor, relation_result
from adasre.outputs.matches import Fetch
from adasre.pairs import Array
from adasre.pipeline.encode import Encoding
from adasre.pipeline.expand import Expanded
from adasre.pipeline.relations import Relation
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


def fetcher(corpus: Shards, wanted: Iterable[Array]) -> Fetch:
    """Reads the text of all `wanted` rows in one pass over the shards."""
    rows = np.unique(np.concatenate(list(wanted)).astype(np.int64))
    table = corpus.take(rows)
    return lambda some: table.take(np.searchsorted(rows, some))
