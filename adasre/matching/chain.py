"""How `run`, `refit`, `predict`, `score` and `evaluate` all score a pair, and accept it."""

from collections.abc import Sequence

import numpy as np

from adasre.core.instances import Instance
from adasre.matching.matcher import Matcher
from adasre.methods.corpus import types_allowed
from adasre.methods.registry import method_class
from adasre.pairs import Array, Pairs


def score(matcher: Matcher, pairs: Pairs) -> Array:
    """The method's scores, under the declared rules, with answers overriding both. Give a sentence's pairs together."""
    if len(pairs) == 0:
        return np.zeros(0, np.float32)
    relation, extractor = matcher.relation, matcher.extractor
    scores = np.array(method_class(extractor.method).score(extractor, pairs), np.float32)
    scores[~types_allowed(relation, pairs)] = 0
    approved, rejected = among(pairs.key, relation.examples), among(pairs.key, relation.counter_examples)
    scores[approved], scores[rejected] = 1, 0
    if relation.symmetric:
        both_ways = _unordered_pair_numbers(pairs)
        best = np.zeros(both_ways.max() + 1, np.float32)
        np.maximum.at(best, both_ways, scores)
        best[both_ways[rejected]] = 0
        scores = np.where(approved, np.float32(1), best[both_ways])
    return scores


def accepted(matcher: Matcher, scores: Array, min_score: float | None = None) -> Array:
    """The rows of the matches, best first."""
    rows = np.flatnonzero((scores >= (matcher.extractor.cut if min_score is None else min_score)) & (scores > 0))
    return rows[np.argsort(-scores[rows], kind="stable")]


def among(keys: Array, instances: Sequence[Instance]) -> Array:
    return np.isin(keys, np.array([instance.key for instance in instances], np.uint64))


def _unordered_pair_numbers(pairs: Pairs) -> Array:
    head = pairs.head_start.astype(np.uint64) << 32 | pairs.head_end.astype(np.uint64)
    tail = pairs.tail_start.astype(np.uint64) << 32 | pairs.tail_end.astype(np.uint64)
    spans = np.stack([pairs.sentence_key, np.minimum(head, tail), np.maximum(head, tail)], axis=1)
    return np.unique(spans, axis=0, return_inverse=True)[1]
