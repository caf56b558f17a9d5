"""All that the chain needs for one relation, and its stored form: arrays for safetensors, and the rest for JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from adasre.core.records import Record, seed_from, seed_record
from adasre.core.relation import Relation
from adasre.methods.interface import Extractor
from adasre.pairs import Array

_SEED_VECTORS = "user.seeds"


@dataclass(frozen=True)
class Matcher:
    """It keeps the relation that it came from, so it can be learned again for another encoder or format."""

    relation: Relation
    extractor: Extractor
    seed_vectors: Array
    encoder: Mapping[str, str] = field(default_factory=dict)  # the model, fingerprint and precision of its vectors

    def stored(self) -> tuple[Record, dict[str, Array]]:
        relation, extractor = self.relation, self.extractor
        record = {
            "relation": relation.name,
            "rules": {name: getattr(relation, name) for name in ("symmetric", "head_types", "tail_types")},
            "method": extractor.method,
            "cut": float(extractor.cut),
            "values": dict(extractor.values),
            "encoder": dict(self.encoder),
            "seeds": list(map(seed_record, relation.seeds)),
            "answers": list(map(seed_record, relation.answers)),
        }
        arrays = {**extractor.arrays, _SEED_VECTORS: self.seed_vectors}
        return record, {name: np.array(array, order="C") for name, array in arrays.items()}

    @classmethod
    def restored(cls, record: Record, arrays: Mapping[str, Array]) -> "Matcher":
        rules = record.get("rules") or record["values"]  # format 1 kept them among the values
        seeds, answers = (list(map(seed_from, record[kind])) for kind in ("seeds", "answers"))
        types = tuple(rules["head_types"]), tuple(rules["tail_types"])
        own = {name: array for name, array in arrays.items() if name != _SEED_VECTORS}
        return cls(
            Relation(record["relation"], seeds, answers, rules["symmetric"], *types),
            Extractor(record["method"], record["cut"], own, record["values"]),
            arrays[_SEED_VECTORS],
            record["encoder"],
        )
