"""Learn a relation with any method, and apply it under the user's rules and answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adasre.methods.corpus import types_allowed
from adasre.methods.interface import Extractor, Method, RelationRules, Step, Task
from adasre.methods.questions import choose_questions
from adasre.methods.registry import method_class
from adasre.pairs import FEATURES, Array, Pairs

QUESTIONS = 20


@dataclass(frozen=True)
class Matches:
    """Scored rows of some `Pairs`. `origin` is "seed", "answer", "phase 1", "phase 2" or "classifier"."""

    rows: Array
    scores: Array
    nearest_seed: Array  # a place in the task's seeds
    origin: Array
    round: Array  # in which it was selected for training, else 0


@dataclass(frozen=True)
class Expansion:
    extractor: Extractor
    matches: Matches  # best first
    questions: Matches  # the pairs whose answers would teach most, in that order
    trace: Sequence[Step]
    doubts: Mapping[int, str]


def expand(method: Method, task: Task, min_score: float | None = None) -> Expansion:
    learned = method.learn(task)
    extractor = _with_user_input(learned.extractor, task, min_score)
    scores = score(extractor, task.corpus)
    answered = np.isin(task.corpus.key, np.concatenate([task.seeds.key, task.counter_examples.key]))
    questions = choose_questions(task.corpus, np.where(answered, 0, scores), extractor.cut, QUESTIONS)
    return Expansion(
        extractor,
        _describe(extractor, task.corpus, scores, _accepted(scores, extractor.cut), learned.trace),
        _describe(extractor, task.corpus, scores, questions, learned.trace),
        learned.trace,
        learned.doubts,
    )


def learn(method: Method, task: Task, min_score: float | None = None) -> Extractor:
    """`expand` without the pass over the corpus."""
    return _with_user_input(method.learn(task).extractor, task, min_score)


def extract(extractor: Extractor, pairs: Pairs, min_score: float | None = None) -> Matches:
    """The accepted `pairs`. Give a sentence's pairs together, as they may compete."""
    scores = score(extractor, pairs)
    return _describe(extractor, pairs, scores, _accepted(scores, extractor.cut if min_score is None else min_score), ())


def score(extractor: Extractor, pairs: Pairs) -> Array:
    """The method's scores, under the declared rules, with answers overriding both."""
    if len(pairs) == 0:
        return np.zeros(0, np.float32)
    scores = np.array(method_class(extractor.method).score(extractor, pairs), np.float32)
    rules = RelationRules(*(extractor.values[name] for name in ("symmetric", "head_types", "tail_types")))
    scores[~types_allowed(rules, pairs)] = 0
    approved, rejected = (np.isin(pairs.key, extractor.arrays[f"user.{kind}"]) for kind in ("yes", "no"))
    scores[approved], scores[rejected] = 1, 0
    if rules.symmetric:
        both_ways = _unordered_pair_numbers(pairs)
        best = np.zeros(both_ways.max() + 1, np.float32)
        np.maximum.at(best, both_ways, scores)
        best[both_ways[rejected]] = 0
        scores = np.where(approved, np.float32(1), best[both_ways])
    return scores


def _with_user_input(extractor: Extractor, task: Task, min_score: float | None) -> Extractor:
    arrays = {"user.yes": task.seeds.key, "user.no": task.counter_examples.key, "user.seeds": task.seeds.matrix()}
    values = {
        "symmetric": task.rules.symmetric,
        "head_types": list(task.rules.head_types),
        "tail_types": list(task.rules.tail_types),
        "reviewed": task.reviewed,
    }
    return replace(
        extractor,
        cut=extractor.cut if min_score is None else min_score,
        arrays={name: np.array(array, order="C") for name, array in {**extractor.arrays, **arrays}.items()},
        values={**extractor.values, **values},
    )


def _unordered_pair_numbers(pairs: Pairs) -> Array:
    head = pairs.head_start.astype(np.uint64) << 32 | pairs.head_end.astype(np.uint64)
    tail = pairs.tail_start.astype(np.uint64) << 32 | pairs.tail_end.astype(np.uint64)
    spans = np.stack([pairs.sentence_key, np.minimum(head, tail), np.maximum(head, tail)], axis=1)
    return np.unique(spans, axis=0, return_inverse=True)[1]


def _accepted(scores: Array, cut: float) -> Array:
    rows = np.flatnonzero((scores >= cut) & (scores > 0))
    return rows[np.argsort(-scores[rows], kind="stable")]


def _describe(extractor: Extractor, pairs: Pairs, scores: Array, rows: Array, trace: Sequence[Step]) -> Matches:
    seeds = extractor.arrays["user.seeds"][:, FEATURES]
    directions = (seeds / np.linalg.norm(seeds, axis=1, keepdims=True)).T
    nearest = pairs.vectors.select(rows).products(directions).argmax(axis=1)

    keys, seed_keys = pairs.key[rows], extractor.arrays["user.yes"]
    origin, rounds = np.full(len(rows), "classifier", object), np.zeros(len(rows), np.int32)
    for step in reversed(trace):
        selected = np.isin(keys, pairs.key[[chosen.row for chosen in step.selected]])
        origin[selected], rounds[selected] = f"phase {step.phase}", step.round
    given = len(seed_keys) - extractor.values["reviewed"]
    origin[np.isin(keys, seed_keys[given:])] = "answer"
    origin[np.isin(keys, seed_keys[:given])] = "seed"
    return Matches(rows, scores[rows], nearest, origin, rounds)
