"""The protocol that settings are chosen on: FewRel's, on relations that pre-training left out."""

from collections.abc import Collection, Iterable

from adasre import storage
from adasre.errors import AdasreError
from adasre.evaluation.benchmark import DRAWS, SEED_COUNTS, Benchmark, by_relation, draw_episodes, each, shuffled
from adasre.instances import Labelled
from adasre.reading import read_labelled
from adasre.training.split import RESERVED_ROWS

FEWREL_TRAINING_FILE = "train_wiki.json"
LEAST_ROWS = 3 * min(SEED_COUNTS)
SEED_ROWS, QUERY_ROWS, CORPUS_ROWS = 100, 50, 500


def read_training_rows(path: str) -> list[Labelled]:
    """Of FewRel's folder, only the training file, and not the rows that the open benchmark uses as queries."""
    if storage.exists(fewrel := storage.join(path, FEWREL_TRAINING_FILE)):
        path = fewrel
    rows = list(read_labelled(path))
    return each(by_relation(rows), 0, -RESERVED_ROWS) if path.endswith(FEWREL_TRAINING_FILE) else rows


def tuning_benchmark(rows: Iterable[Labelled], held_out: Collection[str], draws: int = DRAWS) -> Benchmark:
    """`rows` are a training set. Its `held_out` relations play the new ones; a small relation is split in thirds."""
    groups = by_relation(rows)
    new = [relation for relation in groups if relation in held_out]
    if len(new) < 2:
        raise AdasreError(
            f"Too few relations to form episodes: the data has {len(groups)}, of which {len(new)} can be held out of "
            "pre-training, and tuning needs 2. Add relations."
        )
    pools, corpus, closed, others = {}, [], [], []
    for relation, members in groups.items():
        seeds = min(SEED_ROWS, len(members) // 3)
        queries = seeds + min(QUERY_ROWS, len(members) // 3)
        if relation not in new:
            corpus += members[:seeds]
            others += members[seeds:queries]
        elif len(members) < LEAST_ROWS:
            raise AdasreError(
                f'Too few rows to form episodes: the held-out relation "{relation}" has {len(members)}, and needs '
                f"{LEAST_ROWS}. Add rows, or remove the relation."
            )
        else:
            pools[relation] = members[:seeds]
            closed += members[seeds:queries]
            corpus += members[queries:][:CORPUS_ROWS]
    seed_counts = [count for count in SEED_COUNTS if count <= min(map(len, pools.values()))]
    queries_by_kind = {"closed": closed, "open": closed + others}
    return Benchmark("tuning", shuffled(corpus, "corpus"), queries_by_kind, draw_episodes(pools, seed_counts, draws))
