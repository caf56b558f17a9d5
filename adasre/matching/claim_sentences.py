"""For a relation with too few seeds: its claim, said of some of the corpus's names, to stand in for them."""

from collections.abc import Iterable

from adasre.core.instances import Instance, Mention, type_key
from adasre.core.relation import Relation
from adasre.methods.interface import ENOUGH_SEEDS
from adasre.verifying.claims import as_instance

SENTENCES = 16


def lacks_seeds(relation: Relation) -> bool:
    return relation.says is not None and len(relation.examples) - relation.approved < ENOUGH_SEEDS


def claim_sentences(relation: Relation, corpus: Iterable[Instance]) -> list[Instance]:
    """Of the `corpus`, pairs with the declared types serve first, or else those with the types of its one seed."""
    if not relation.says or not lacks_seeds(relation):
        return []
    seeds = [seed.instance for seed in relation.seeds if seed.positive]
    heads = {type_key(kind) for kind in relation.head_types or [seed.head.type for seed in seeds]}
    tails = {type_key(kind) for kind in relation.tail_types or [seed.tail.type for seed in seeds]}

    def misfits(pair: Instance) -> int:
        ends: list[tuple[Mention, set[int]]] = [(pair.head, heads), (pair.tail, tails)]
        return sum(bool(wanted) and type_key(mention.type) not in wanted for mention, wanted in ends)

    sample = list(corpus)
    least = min(map(misfits, sample), default=0)
    fitting = sorted((pair for pair in sample if misfits(pair) == least), key=lambda pair: pair.key)
    return [as_instance(relation.says, pair) for pair in [*seeds, *fitting][:SENTENCES]]
