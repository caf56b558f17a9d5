import pytest

from adasre.evaluation.metrics import Outcome, interval, paired_difference, summarise


def outcome(method, relation, correct, accepted, true, draw=0):
    return Outcome(method, 5, "closed", relation, draw, correct, accepted, true)


def test_f1_is_of_the_means_and_mean_f1_of_the_episodes():
    [result] = summarise([outcome("m", "a", 2, 2, 10), outcome("m", "b", 10, 50, 10)])
    assert (result.precision, result.recall, result.f1, result.mean_f1) == (60, 60, 60, 33.33)


def test_accepting_nothing_scores_nothing():
    [result] = summarise([outcome("m", "a", 0, 0, 10)])
    assert (result.precision, result.f1, result.mean_f1_interval) == (0, 0, (0, 0))


def test_the_interval_resamples_relations_and_not_episodes():
    assert interval([("a", 0), ("b", 100)] * 50) == (0, 100)
    # The mean of 100 relations at 0 or 100 has a standard error of 5.
    assert interval((str(n), 100 * (n % 2)) for n in range(100)) == pytest.approx((40.2, 59.8), abs=1)


def test_a_paired_difference_ignores_how_hard_each_relation_is():
    outcomes = [outcome("old", str(n), n, 100, 100) for n in range(0, 90, 10)]
    outcomes += [outcome("new", str(n), n + 2, 100, 100) for n in range(80, -1, -10)]
    difference = paired_difference(outcomes, "new", "old", "closed")
    assert (difference.mean, difference.interval) == (2, (2, 2))
