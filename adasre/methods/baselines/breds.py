"""BREDS (Batista et al. 2015): bootstraps patterns of the word vectors before, between and after a pair."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from adasre.methods.corpus import BLOCK_ROWS, best_first, selectable, sharing_a_head, sharing_a_pair
from adasre.methods.interface import Extractor, Learned, Task
from adasre.methods.settings import Count, Share, Size
from adasre.methods.tracing import plain_step
from adasre.pairs import Array, Pairs

CONTEXTS = ("before", "between", "after")
NEGATIVE_WEIGHT = 2


@dataclass(frozen=True)
class Breds:
    name: ClassVar[str] = "breds"
    needs_words: ClassVar[bool] = True
    paper_settings: ClassVar[Mapping[str, Any]] = {  # Ada-SRE's paper gives none, so these are middling values
        **{"rounds": 4, "between_weight": 0.6, "match": 0.6, "confidence": 0.7, "per_round": 20, "cut": 0.5}
    }

    rounds: Count = 3
    between_weight: Share = 0.99  # the words before and after share the rest
    match: Share = 0.85  # the similarity at which an instance joins or matches a pattern
    confidence: Share = 0.72  # at which an instance becomes a seed
    per_round: Size = 10  # the most instances that join the patterns in each phase of a round
    cut: Share = 0.47

    def learn(self, task: Task) -> Learned:
        corpus, free, trace = task.corpus, selectable(task), []
        known = [task.seeds]
        patterns, confidences = self._patterns(task, known)
        for number in range(1, self.rounds + 1):
            same_pair = np.unique(np.concatenate([sharing_a_pair(task, part) for part in known]))
            confident = np.flatnonzero(confidences >= self.confidence)
            for phase, candidates in ((1, same_pair), (2, confident)):
                rows = best_first(candidates[free[candidates]], confidences, self.per_round)
                free[rows] = False
                known += [corpus.select(rows)] if len(rows) else []
                trace.append(plain_step(number, phase, self.confidence, rows, confidences[rows]))
            if not (trace[-1].selected or trace[-2].selected):
                break
            patterns, confidences = self._patterns(task, known)
        return Learned(patterns, trace)

    @staticmethod
    def score(extractor: Extractor, pairs: Pairs) -> Array:
        return _instance_confidences(len(pairs), *_matches(extractor, pairs), extractor.arrays["confidences"])

    def _patterns(self, task: Task, known: list[Pairs]) -> tuple[Extractor, Array]:
        """The patterns of the `known` instances, and the confidence that they give each corpus row."""
        side = (1 - self.between_weight) / 2
        contexts = {name: np.concatenate([part.words[name] for part in known], dtype=np.float32) for name in CONTEXTS}
        weights = dict(zip(CONTEXTS, (side, self.between_weight, side), strict=True))
        arrays = {name: weights[name] * contexts[name] for name in CONTEXTS}
        arrays["head_first"] = np.concatenate([_head_first(part) for part in known])
        arrays |= {role: np.unique(getattr(task.seeds, f"{role}_type_key")) for role in ("head", "tail")}
        arrays["members"] = cluster(_similarities(arrays, contexts, arrays["head_first"]), self.match)

        values = {"match": self.match}
        rows, similarities = _matches(Extractor(self.name, self.cut, arrays, values), task.corpus)
        right, wrong = (mask[rows] @ (similarities > 0).astype(np.float32) for mask in _verdicts(task, known))
        # The seeds are not in the corpus, and yet are right matches of their own patterns.
        right += arrays["members"][: len(task.seeds)].sum(axis=0)
        arrays["confidences"] = right / np.maximum(right + NEGATIVE_WEIGHT * wrong, 1)
        confidences = _instance_confidences(len(task.corpus), rows, similarities, arrays["confidences"])
        return Extractor(self.name, self.cut, arrays, values), confidences


def cluster(similarities: Array, match: float) -> Array:
    """Single-pass clustering. Gives a 0/1 matrix of instances by patterns."""
    members = np.zeros((len(similarities), len(similarities)), np.float32)
    count = 0
    for place in range(len(similarities)):
        alike = pattern_similarities(similarities[None, place], members[:, :count], match)[0]
        members[place, alike.argmax() if alike.any() else count] = 1
        count += not alike.any()
    return members[:, :count]


def pattern_similarities(similarities: Array, members: Array, match: float) -> Array:
    """The best similarity to a pattern's members if at least half of them match, else 0."""
    if members.size == 0:
        return np.zeros((len(similarities), 0), np.float32)
    sizes, order = members.sum(axis=0).astype(int), members.T.nonzero()[1]
    best = np.maximum.reduceat(similarities[:, order], sizes.cumsum() - sizes, axis=1)
    return np.where(2 * ((similarities >= match).astype(np.float32) @ members) >= sizes, best, np.float32(0))


def _similarities(patterns: Mapping[str, Array], contexts: Mapping[str, Array], head_first: Array) -> Array:
    """Weighted cosines with each member. "A bought B" and "B bought A" have the same words, and differ."""
    total = sum(np.asarray(contexts[name], np.float32) @ patterns[name].T for name in CONTEXTS)
    return np.clip(total, 0, 1) * (head_first[:, None] == patterns["head_first"])


def _matches(extractor: Extractor, pairs: Pairs) -> tuple[Array, Array]:
    """The rows that match a member, and their similarity to each pattern."""
    patterns, match, head_first = extractor.arrays, extractor.values["match"], _head_first(pairs)
    typed = _fits(pairs.head_type_key, patterns["head"]) & _fits(pairs.tail_type_key, patterns["tail"])
    rows, found = [np.zeros(0, np.int64)], [np.zeros((0, patterns["members"].shape[1]), np.float32)]
    for first in range(0, len(pairs), BLOCK_ROWS):
        block = slice(first, first + BLOCK_ROWS)
        alike = _similarities(patterns, {name: pairs.words[name][block] for name in CONTEXTS}, head_first[block])
        places = np.flatnonzero((alike >= match).any(axis=1) & typed[block])
        rows.append(first + places)
        found.append(pattern_similarities(alike[places], patterns["members"], match))
    return np.concatenate(rows), np.concatenate(found)


def _verdicts(task: Task, known: list[Pairs]) -> tuple[Array, Array]:
    """A row is right if it has a known pair, and wrong if it gives a known head another tail or was rejected."""
    right, wrong = np.zeros(len(task.corpus), bool), np.zeros(len(task.corpus), bool)
    for part in known:
        rows, has_tail = sharing_a_head(task, part)
        wrong[rows] = True
        right[rows[has_tail]] = True
    rejected = np.isin(task.corpus.key, task.counter_examples.key)
    return right & ~rejected, (wrong & ~right) | rejected


def _instance_confidences(count: int, rows: Array, similarities: Array, pattern_confidences: Array) -> Array:
    confidences = np.zeros(count, np.float32)
    confidences[rows] = 1 - np.prod(1 - similarities * pattern_confidences, axis=1)
    return confidences


def _head_first(pairs: Pairs) -> Array:
    return pairs.head_start <= pairs.tail_start


def _fits(types: Array, seed_types: Array) -> Array:
    return np.isin(types, seed_types) | (types == 0) | (0 in seed_types)
