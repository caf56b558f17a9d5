from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from adasre.core.instances import Instance, Mention, type_key
from adasre.matching import chain
from adasre.matching.matcher import Matcher
from adasre.methods.auto.entity_types import type_agreement
from adasre.methods.auto.judge import DENIAL_WEIGHT, UNREAD, Judge
from adasre.methods.auto.method import Auto
from adasre.methods.auto.pool import Pool
from adasre.methods.auto.regression import ridge
from adasre.methods.auto.space import corpus_space, relation_space
from adasre.methods.competition import best_competitors
from adasre.methods.interface import Verdicts
from adasre.methods.odds import sigmoid
from adasre.training.judging import Case, fit_judge
from tests.methods.world import NEW, OLD, TARGET, corpus_relations, pairs_of, task_of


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


def test_a_year_is_further_from_a_place_than_a_firm_is():
    def keys(*rows):
        return np.array([list(map(type_key, row)) for row in rows], np.uint64)

    pairs = keys(("PER", "LOC"), ("PER", "ORG"), ("PER", "date"))

    place, firm, year = type_agreement(pairs, keys(("PER", "LOC"), ("PER", None)))[:, 1]

    assert year < firm < place
    assert type_agreement(pairs, keys(("PER", "LOC"), ("PER", "DATE")))[2, 1] > 0


@pytest.mark.parametrize("seed", range(5))
def test_a_left_out_score_is_that_of_a_fit_without_the_row(seed):
    random = np.random.default_rng(seed)
    inputs, targets, weights = random.standard_normal((30, 8)).astype(np.float32), random.random(30), random.random(30)

    _, left_out = ridge(inputs, targets, weights)

    refits = [inputs[row] @ ridge(inputs, targets, weights * (np.arange(30) != row))[0] for row in range(30)]
    np.testing.assert_allclose(left_out, refits, atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_thinned_ranking_is_whole_at_the_top_and_stands_for_the_rest(seed):
    pool = Pool.of(np.random.default_rng(seed).integers(2**64, size=200_000, dtype=np.uint64))

    stands_for = pool.thinned(pool.ranks(-pool.places), 100)

    assert (stands_for[:100] == 1).all() and np.count_nonzero(stands_for) < 1000 and len(pool) < 10_000
    assert stands_for.sum() == pytest.approx(200_000, rel=0.25)


def with_verdicts(task, is_stated, read):
    """A verifier that is never wrong, and notes what it has `read`."""

    def of_rows(rows):
        read.update(rows.tolist())
        return np.where(is_stated[rows], 4.0, -4.0)

    labelled = np.full(len(task.seeds), 4.0), np.full(len(task.counter_examples), -4.0)
    return replace(task, verdicts=Verdicts(of_rows, *labelled, is_specific=True, is_tuned=True))


@pytest.mark.parametrize("matches", [10, 1000])
def test_reading_follows_the_matches_and_not_the_corpus(matches):
    def shortlisted(others):
        relations = np.concatenate([[TARGET] * matches, np.resize([*OLD, *NEW[1:]], others)])
        task, read = task_of(pairs_of(relations, 1)), set()
        learned = Auto().learn(with_verdicts(task, relations == TARGET, read))
        listed = (
            chain.shortlist(Matcher(task.relation, learned.extractor, None, None, learned.weighing), task.corpus) > 0
        )
        assert listed[:matches].mean() >= 0.7 and len(read) < 600
        return listed.sum()

    assert shortlisted(30_000) < max(3 * matches, 500) > shortlisted(3000)


def test_a_corpus_counts_as_crowded_only_on_a_tuned_verifiers_word():
    relations = np.concatenate([[TARGET] * 360, np.resize(OLD, 40)])

    def likeness(is_tuned):
        task = with_verdicts(task_of(pairs_of(relations, 1)), relations == TARGET, set())
        task = replace(task, verdicts=replace(task.verdicts, is_tuned=is_tuned))
        spaces = relation_space(task, task.seeds.matrix()), corpus_space(task)
        return [(one.points(task.corpus.matrix()[:360]) @ one.points(task.seeds.matrix()).T).mean() for one in spaces]

    (crowded, plain), (untuned, untuned_plain) = likeness(True), likeness(False)
    assert crowded > 1.1 * plain > 0 and untuned == untuned_plain


def test_answers_move_the_scores_of_their_like():
    relations = corpus_relations()
    plain = task_of()
    before = Auto.score(Auto().learn(plain).extractor, plain.corpus)
    rival = max(NEW[1:], key=lambda relation: before[relations == relation].mean())
    approved = pairs_of([rival] * 5, seed=5)
    seeds = pairs_of([*[TARGET] * 5, *[rival] * 5], seed=2)
    task = task_of(plain.corpus, seeds)
    given = task.relation.seeds
    task = replace(task, relation=replace(task.relation, seeds=given[:5], answers=given[5:]))

    raised = Auto.score(Auto().learn(task).extractor, plain.corpus)
    lowered = Auto.score(Auto().learn(task_of(plain.corpus, counter_examples=approved)).extractor, plain.corpus)

    means = [scores[relations == rival].mean() for scores in (lowered, before, raised)]
    assert 1.2 * means[0] < means[1] < means[2] / 1.5
    assert lowered[relations == TARGET].mean() > 0.8 * before[relations == TARGET].mean()


@pytest.mark.parametrize("rows", [1, 2, 7])
def test_a_tiny_corpus_and_two_seeds_are_enough(rows):
    task = task_of(pairs_of([TARGET, *[0] * (rows - 1)]), pairs_of([TARGET] * 2, seed=2))

    scores = Auto.score(Auto().learn(task).extractor, task.corpus)

    assert 0.5 < scores[0] <= 1 and (scores[1:] < 0.1).all()


def test_a_judge_is_fitted_and_stored_by_the_names_of_its_evidence():
    random = np.random.default_rng(0)

    def case():
        evidence = {
            "relation.bias": np.ones(400),
            "b.noise": random.normal(size=400),
            "a.signal": random.normal(size=400),
        }
        truths = random.random(400) < sigmoid(2 * evidence["a.signal"] - 1)
        return Case("r", UNREAD, evidence, truths, truths.sum())

    stored = fit_judge([[case() for _ in range(10)]]).arrays(UNREAD)

    expected = {"a.signal": 2, "b.noise": 0, "relation.bias": -1, "denials.signal": DENIAL_WEIGHT}
    assert Judge.of(dict(reversed(stored.items())), UNREAD).weights == pytest.approx(expected, abs=0.2)
