"""Made-up vectors in which each relation is a cloud, with heads trained on them."""

from functools import cache

import numpy as np

from adasre.core.instances import Instance, Mention, Seed, to_table
from adasre.core.relation import Relation
from adasre.encoding.search import StoredVectors
from adasre.methods.interface import Task
from adasre.pairs import CONTEXT, DIMENSIONS, HEAD, TAIL, Pairs
from adasre.training.heads import HeadsObjective
from adasre.training.loop import train
from adasre.training.threshold import learn_threshold

OLD, NEW = np.arange(12), np.arange(12, 20)
TARGET = 12
_AXES = np.random.default_rng(0).standard_normal((24, DIMENSIONS))
_CENTRES = np.random.default_rng(1).standard_normal((20, 24))
_INSTANCES = {}


def vectors_of(relations, seed=0):
    points = _CENTRES[relations] + 0.8 * np.random.default_rng(seed).standard_normal((len(relations), 24))
    vectors = points @ _AXES
    for part in (CONTEXT, HEAD, TAIL):
        vectors[:, part] /= np.linalg.norm(vectors[:, part], axis=1, keepdims=True)
    vectors[:, TAIL.stop :] = 0
    return vectors.astype(np.float16)


def instance(head, tail, note="", head_id=None, tail_id=None, head_type=None):
    end = len(head) + 5 + len(tail)
    mentions = Mention(0, len(head), head_id, head_type), Mention(len(head) + 5, end, tail_id)
    return Instance(f"{head} and {tail} {note}", *mentions)


def pairs_of(relations, seed=0, instances=None):
    instances = instances or [instance(f"h{seed}-{n}", f"t{seed}-{n}") for n in range(len(relations))]
    _INSTANCES.update((one.key, one) for one in instances)
    return Pairs.of(to_table(instances), StoredVectors([vectors_of(np.asarray(relations, int), seed)]))


@cache
def prior():
    relations = np.repeat(OLD, 60)
    old = pairs_of(relations, seed=100)
    objective = HeadsObjective(old.matrix(), relations, steps=120)
    train(objective)
    arrays = {**objective.arrays(), "bank": vectors_of(relations, 101), "bank.relation": relations}
    return arrays | learn_threshold(arrays, old, relations)


def corpus_relations():
    return np.tile(np.concatenate([OLD, NEW]), 60)


def task_of(corpus=None, seeds=None, counter_examples=None, head_types=(), **changes):
    corpus = pairs_of(corpus_relations(), seed=1) if corpus is None else corpus
    seeds = pairs_of([TARGET] * 5, seed=2) if seeds is None else seeds
    labelled = [(seeds, True), (counter_examples := counter_examples or pairs_of([]), False)]
    given = [Seed("target", _INSTANCES[key], positive) for pairs, positive in labelled for key in pairs.key.tolist()]
    relation, reversed_seeds = Relation("target", given, head_types=head_types), pairs_of([0] * len(seeds), seed=3)
    return Task(relation, corpus, seeds, reversed_seeds, counter_examples, **{"prior": prior(), **changes})


def selected_rows(trace, phase=None):
    return [chosen.row for step in trace if phase in (None, step.phase) for chosen in step.selected]
