"""Precision, recall and F1 over episodes, with intervals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 2000


@dataclass(frozen=True)
class Outcome:
    """One episode of one method, on one kind of query."""

    method: str
    seeds: int
    queries: str
    relation: str
    draw: int
    correct: int
    accepted: int
    true: int

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.accepted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.true, 1)

    @property
    def f1(self) -> float:
        return harmonic_mean(self.precision, self.recall)


@dataclass(frozen=True)
class Result:
    """A line of results.json, in percent."""

    method: str
    seeds: int
    queries: str
    precision: float
    recall: float
    f1: float  # of the two means above, as in the paper
    mean_f1: float  # of the episodes' own F1
    mean_f1_interval: tuple[float, float]
    f1_by_draw: dict[str, list[float]]  # of each relation, from which two methods can be compared


@dataclass(frozen=True)
class Difference:
    """How many points of `mean_f1` one method has over another on the same episodes."""

    mean: float
    interval: tuple[float, float]

    @classmethod
    def of(cls, gains: Sequence[tuple[str, float]]) -> "Difference":
        """Each gain comes with its relation."""
        return cls(round(float(_by_relation(gains).mean()), 2), interval(gains))


def summarise(outcomes: Iterable[Outcome]) -> list[Result]:
    groups: dict[tuple[str, int, str], list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault((outcome.method, outcome.seeds, outcome.queries), []).append(outcome)
    results = []
    for cell, group in groups.items():
        precision, recall, mean_f1 = np.mean([(one.precision, one.recall, one.f1) for one in group], axis=0).tolist()
        f1, bounds = harmonic_mean(precision, recall), interval((one.relation, one.f1) for one in group)
        by_draw: dict[str, list[float]] = {}
        for one in sorted(group, key=lambda one: one.draw):
            by_draw.setdefault(one.relation, []).append(round(one.f1, 2))
        precision, recall, f1, mean_f1 = (round(figure, 2) for figure in (precision, recall, f1, mean_f1))
        results.append(Result(*cell, precision, recall, f1, mean_f1, bounds, by_draw))
    return results


def paired_difference(
    outcomes: Sequence[Outcome], first: str, second: str, queries: str, seeds: int | None = None
) -> Difference:
    """`first` less `second`, over all seed counts unless one is given."""

    def f1_by_episode(method: str) -> dict[tuple[str, int, int], float]:
        chosen = (one for one in outcomes if (one.method, one.queries) == (method, queries))
        return {(one.relation, one.seeds, one.draw): one.f1 for one in chosen if seeds in (None, one.seeds)}

    others = f1_by_episode(second)
    return Difference.of([(episode[0], f1 - others[episode]) for episode, f1 in f1_by_episode(first).items()])


def interval(values: Iterable[tuple[str, float]]) -> tuple[float, float]:
    """A 95% bootstrap interval of the mean. Whole relations are resampled, as their episodes are alike."""
    means = _by_relation(values)
    resampled = np.random.default_rng(0).choice(means, (RESAMPLES, len(means))).mean(axis=1)
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return round(low, 2), round(high, 2)


def is_lower(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair of the two, with a tie as a half. Its mean is the area under the ROC curve."""
    return (1 + np.sign(second - first[:, None])) / 2


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def _by_relation(values: Iterable[tuple[str, float]]) -> np.ndarray:
    groups: dict[str, list[float]] = {}
    for relation, value in values:
        groups.setdefault(relation, []).append(value)
    return np.array([np.mean(groups[relation]) for relation in sorted(groups)])
