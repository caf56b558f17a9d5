"""Batches for the encoder: pairs of a few relations, each beside the pairs that are most easily taken for it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from adasre.core.instances import Instance, Labelled, Mention, entity_key

NEIGHBOURS = 4
RENAMED_SHARE = 0.15  # so that the context must carry the relation, as it does in a new domain
SYMMETRIC_SHARE = 0.1


@dataclass(frozen=True)
class Example:
    instance: Instance
    relations: tuple[str, ...]
    reverses: tuple[str, ...] = ()  # if set, all that is known is that it states none of these


class ExampleSampler:
    def __init__(self, rows: Sequence[Labelled]) -> None:
        self._rows = rows
        self._sentences: dict[str, list[Labelled]] = defaultdict(list)
        for row in rows:
            self._sentences[row.instance.text].append(row)
        # Rows whose sentence is labelled throughout are few and bring their own negatives, so they get their own pools.
        self._pools: dict[str, dict[bool, list[Labelled]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            for relation in row.relations:
                self._pools[relation][self._is_complete(row)].append(row)
        self.relations = sorted(self._pools)
        self._weights = [min(sum(map(len, self._pools[name].values())), 300) for name in self.relations]
        self._symmetric = {name for name in self.relations if self._is_symmetric(name)}

    def draw(self, random: Random, relations: int, rows_each: int) -> list[Example]:
        examples = []
        for relation in random.choices(self.relations, self._weights, k=relations):
            pools = list(self._pools[relation].values())
            for pool in random.choices(pools, [min(len(pool), 60) ** 0.5 for pool in pools], k=rows_each):
                examples += self._with_negatives(random.choice(pool), random)
        return examples

    def _with_negatives(self, row: Labelled, random: Random) -> list[Example]:
        instance = row.instance
        if self._is_complete(row):
            spans = {instance.head, instance.tail}
            others = [other for other in self._sentences[instance.text] if other is not row]
            others.sort(
                key=lambda other: random.random() - 0.3 * len(spans & {other.instance.head, other.instance.tail})
            )
            return [Example(other.instance, other.relations) for other in [row, *others[:NEIGHBOURS]]]
        if random.random() < RENAMED_SHARE:
            names = random.choice(self._rows).instance.head_name, random.choice(self._rows).instance.head_name
            instance = renamed(instance, *names)
        if self._symmetric.intersection(row.relations) or random.random() < 0.5:
            return [Example(instance, row.relations)]
        return [Example(instance, row.relations), Example(instance.reversed(), (), row.relations)]

    def _is_complete(self, row: Labelled) -> bool:
        return any(not other.relations for other in self._sentences[row.instance.text])

    def _is_symmetric(self, relation: str) -> bool:
        instances = [row.instance for pool in self._pools[relation].values() for row in pool]
        pairs = {(entity_key(i.head_name, i.head.id), entity_key(i.tail_name, i.tail.id)) for i in instances}
        return sum(head != tail and (tail, head) in pairs for head, tail in pairs) > SYMMETRIC_SHARE * len(pairs)


def renamed(instance: Instance, head: str, tail: str) -> Instance:
    """The same sentence about other entities. Mentions that overlap are left as they are."""
    head_first = instance.head.start < instance.tail.start
    first, second = (instance.head, instance.tail) if head_first else (instance.tail, instance.head)
    if first.end > second.start:
        return instance
    text, names = instance.text, (head, tail) if head_first else (tail, head)
    opening = text[: first.start] + names[0] + text[first.end : second.start]
    mentions = Mention(first.start, first.start + len(names[0])), Mention(len(opening), len(opening) + len(names[1]))
    return Instance(opening + names[1] + text[second.end :], *(mentions if head_first else mentions[::-1]))
