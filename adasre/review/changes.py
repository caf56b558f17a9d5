"""What retraining changed."""

import pyarrow as pa

from adasre.core.records import Record
from adasre.outputs.marking import marked
from adasre.outputs.matches import IDENTITY, instance_of, of_relation, without_copies

EXAMPLES = 5


def compare(before: pa.Table, after: pa.Table) -> list[Record]:
    """For each relation, how many distinct matches came and went, with the best of each."""
    old, new = without_copies(before), without_copies(after)
    gained, lost = _missing_from(old, new), _missing_from(new, old)
    relations = dict.fromkeys([*new["relation"].unique().to_pylist(), *old["relation"].unique().to_pylist()])
    return [
        {
            "relation": relation,
            "before": len(of_relation(old, relation)),
            "after": len(of_relation(new, relation)),
            "gained": _summary(of_relation(gained, relation)),
            "lost": _summary(of_relation(lost, relation)),
        }
        for relation in relations
    ]


def _missing_from(other: pa.Table, matches: pa.Table) -> pa.Table:
    return matches.join(other.select(IDENTITY), IDENTITY, join_type="left anti")


def _summary(matches: pa.Table) -> Record:
    best = matches.sort_by([("score", "descending"), ("id", "ascending")]).slice(0, EXAMPLES).to_pylist()
    return {"count": len(matches), "examples": [marked(instance_of(row), context=80) for row in best]}
