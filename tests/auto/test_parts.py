from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from adasre.core.instances import Instance, Labelled, Mention
from adasre.matching import chain
from adasre.matching.learning import learn
from adasre.methods.auto.corrections import correction
from adasre.methods.auto.judge import Judge
from adasre.methods.auto.method import Auto
from adasre.methods.auto.structure import best_competitors, type_agreement
from adasre.methods.similarity import unit
from adasre.training.judging import JudgeObjective, rehearsed
from adasre.training.loop import train
from adasre.training.rehearsals import Rehearsals, rehearsal_rows
from tests.methods.world import NEW, OLD, TARGET, corpus_relations, instance, pairs_of, prior, task_of


@pytest.mark.parametrize("seed", range(10))
def test_competitors_are_those_that_a_plain_search_finds(seed):
    random = np.random.default_rng(seed)
    mentions = [Mention(start, start + 1) for start in range(0, 8, 2)]
    every = [Instance(f"a b c d {n}", *pair) for n in range(3) for pair in permutations(mentions, 2)]
    instances = [every[place] for place in random.integers(len(every), size=30)]  # with copies
    score = dict(zip(every, random.random(len(every)).astype(np.float32), strict=True))
    kinds = (
        lambda one, other: one.head == other.head,
        lambda one, other: one.tail == other.tail,
        lambda one, other: one.reversed() == other,
    )

    def best(one, competes):
        others = (other for other in instances if other.text == one.text and other != one and competes(one, other))
        return max(map(score.get, others), default=0)

    found = best_competitors(
        pairs_of([0] * 30, instances=instances), np.arange(30), np.array([score[one] for one in instances])
    )
    np.testing.assert_array_equal(found, [[best(one, kind) for kind in kinds] for one in instances])


def test_an_unknown_type_is_no_evidence():
    seeds = np.array([[1, 0], [1, 0], [1, 0], [2, 0]], np.uint64)

    agreement = type_agreement(np.array([[1, 5], [2, 5], [3, 5], [0, 5]], np.uint64), seeds)

    assert agreement[0, 0] > agreement[1, 0] > agreement[2, 0] == -1
    assert agreement[3, 0] == 0 and not agreement[:, 1].any()


def test_an_answer_moves_its_neighbours_most_and_only_where_the_judge_was_wrong():
    asked, far = unit(np.random.default_rng(0).standard_normal((2, 500)).astype(np.float32))
    points = np.pad(np.stack([unit(asked + 0.3 * far), far]), ((0, 0), (0, 1)), constant_values=1)

    wrong, right = (points @ correction(asked[None], np.array([logit]), np.array([False])) for logit in (3, -6))

    assert wrong[0] < -2 and abs(wrong[1]) < 0.5
    assert np.abs(right).max() < 0.05


@pytest.mark.parametrize("rows", [1, 2, 7])
def test_a_tiny_corpus_and_two_seeds_are_enough(rows):
    task = task_of(pairs_of([TARGET] * rows), pairs_of([TARGET] * 2, seed=2), prior={})

    scores = chain.score(learn(Auto(), task)[0], task.corpus)

    assert ((scores >= 0) & (scores <= 1)).all()


def test_a_judge_learns_from_rehearsals():
    relations = np.repeat([*OLD, *NEW[1:]], 80)
    labelled = [Labelled(instance(f"h{n}", f"t{n}"), (str(relation),)) for n, relation in enumerate(relations)]
    held_out = [str(relation) for relation in NEW]
    rows, instances = rehearsal_rows(labelled, held_out)
    pairs = pairs_of([*relations, *[0] * (len(instances) - len(rows))], instances=instances)
    objective = JudgeObjective(rehearsed([Rehearsals(rows, pairs, prior(), held_out)], 2, None), steps=150)

    def accuracy():
        task = replace(task_of(), prior={**prior(), **Judge(objective.arrays()).arrays})
        accepted = chain.score(learn(Auto(), task)[0], task.corpus) > 0.5
        return 2 * accepted[corpus_relations() == TARGET].sum() / (accepted.sum() + 60)

    before = accuracy()
    train(objective)

    assert accuracy() > max(before, 0.8)
