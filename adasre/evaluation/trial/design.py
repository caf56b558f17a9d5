"""Which arms the fair trial plays, and which of them stands for each of the paper's ideas."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any

from adasre.evaluation.playing import Evaluation
from adasre.evaluation.trial.arms import Arm, Played, play
from adasre.methods.snowball.adaptive import HardAdaSRE, SoftAdaSRE

SEEDS = 5
# So that α alone decides what is selected, and what is selected counts as much as a seed.
UNHIDDEN = {"phase1_count": 1000, "phase2_count": 1000, "confidence": 0.1, "selection_weight": 1.0, "rounds": 3}
THRESHOLDS = (0.55, 0.6, 0.64, 0.68, 0.72, 0.75, 0.78, 0.81)
LOOSE_THRESHOLD = 0.64  # at which right and wrong selections are both common, so that the mechanisms have work
RATES, PLACES, TEMPERATURES = (0.1, 1.0, 10.0), (1, 2, 3), (1.0, 4.0)
FEEDBACKS = {"One seed": (1, False), "Leave-one-out": (SEEDS, False), "Verdicts": (1, True)}

NEITHER, SOFT, HARD, WEIGHTS = "best single α", "Eq. 2", "Eq. 3", "Eq. 6"
BOTH_SOFT, BOTH_HARD = "Eq. 2 and 6", "Eq. 3 and 6"
ALONE, ORACLE_THRESHOLD, ORACLE_WEIGHTS, ORACLES = "seeds alone", "oracle's α", "oracle's weights", "both oracles"
LOOSE, LOOSE_SOFT, LOOSE_WEIGHTS = "loose α", "Eq. 2 from the loose α", "Eq. 6 at the loose α"
LOOSE_ORACLE = "oracle's weights at the loose α"

Plays = list[Played]  # of the same episodes, in the same order


@dataclass(frozen=True)
class Findings:
    threshold: float  # the best single α
    bounds: Mapping[str, Plays]  # what no feedback changes
    by_feedback: Mapping[str, Mapping[str, Plays]]
    marked: Mapping[str, Plays]  # by kind of feedback, which there moves no threshold


class FairTrial:
    """Each rival gets the best of its values on these very episodes. Only the oracle's α is chosen on other draws."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, self.played = evaluation, dict[Arm, Plays]()
        self.episodes = [episode for episode in evaluation.testbed.episodes if len(episode.seeds) == SEEDS]

    def run(self) -> Findings:
        plain = _with(
            Arm(SoftAdaSRE()), **UNHIDDEN, feedback_odds=1.0, feedback_folds=1, inner_rate=0.0, weighted=False
        )
        fixed = [_with(plain, threshold=threshold) for threshold in THRESHOLDS]
        best = self._best("Fixed thresholds", fixed)
        oracle = [self._best_on_other_draws(fixed, place) for place in range(len(self.episodes))]
        loose = _loose(best)
        informed = {arm: replace(arm, knows_labels=True) for arm in (best, loose, *oracle)}
        alone = _with(best, rounds=0)
        self._play("Oracles", [alone, loose, *informed.values()])
        bounds = {
            ALONE: self.played[alone],
            NEITHER: self.played[best],
            ORACLE_THRESHOLD: [self.played[arm][place] for place, arm in enumerate(oracle)],
            ORACLE_WEIGHTS: self.played[informed[best]],
            ORACLES: [self.played[informed[arm]][place] for place, arm in enumerate(oracle)],
            LOOSE: self.played[loose],
            LOOSE_ORACLE: self.played[informed[loose]],
        }
        by_feedback, marked = {}, {"Paper's values": Arm(SoftAdaSRE(**SoftAdaSRE.paper_settings))}
        for name, (folds, has_verdicts) in FEEDBACKS.items():
            even = replace(_with(best, feedback_folds=folds), has_verdicts=has_verdicts)
            weighed = {"even": even, "weighed by μ": _with(even, feedback_odds=even.method.negative_weight)}
            by_feedback[name] = self._mechanisms(name, list(weighed.values()))
            marked |= {f"{name}, {how}": _weighted(_loose(arm), max(TEMPERATURES)) for how, arm in weighed.items()}
        self._play("Marking the feedback", marked.values())
        plays = {name: self.played[arm] for name, arm in marked.items()}
        return Findings(vars(best.method)["threshold"], bounds, by_feedback, plays)

    def _mechanisms(self, title: str, plain: list[Arm]) -> dict[str, Plays]:
        loose = [_loose(arm) for arm in plain]
        variants = {
            SOFT: _with_rates(plain),
            HARD: [_hard(arm, places) for arm in plain for places in PLACES],
            WEIGHTS: _with_weights(plain),
            LOOSE_SOFT: _with_rates(loose),
            LOOSE_WEIGHTS: _with_weights(loose),
        }
        arms = {name: self._best(f"{title}, {name}", own) for name, own in variants.items()}
        soft, hard = arms[SOFT], arms[HARD]
        weigh = partial(_weighted, temperature=arms[WEIGHTS].method.temperature)
        arms |= {NEITHER: plain[0], LOOSE: loose[0]}
        arms |= {BOTH_SOFT: weigh(soft), BOTH_HARD: weigh(hard)}
        arms |= {f"P = {places}": _with(hard, places=places) for places in PLACES}
        self._play(f"{title}, both", arms.values())
        return {name: self.played[arm] for name, arm in arms.items()}

    def _best(self, title: str, arms: list[Arm]) -> Arm:
        self._play(title, arms)
        return max(arms, key=lambda arm: fmean(one.outcome.f1 for one in self.played[arm]))

    def _best_on_other_draws(self, arms: list[Arm], place: int) -> Arm:
        """The best on the episode itself would pass off luck as headroom."""
        relation = self.episodes[place].relation
        others = [other for other, one in enumerate(self.episodes) if one.relation == relation and other != place]
        return max(arms, key=lambda arm: fmean(self.played[arm][other].outcome.f1 for other in others))

    def _play(self, title: str, arms: Iterable[Arm]) -> None:
        works = {arm: (partial(play, arm), self.episodes) for arm in arms if arm not in self.played}
        self.played.update(self.evaluation.gather(title, works))


def _with(arm: Arm, **settings: Any) -> Arm:
    return replace(arm, method=replace(arm.method, **settings))


def _loose(arm: Arm) -> Arm:
    return _with(arm, threshold=LOOSE_THRESHOLD)


def _weighted(arm: Arm, temperature: float | None) -> Arm:
    return _with(arm, weighted=True, temperature=temperature)


def _with_rates(arms: list[Arm]) -> list[Arm]:
    return [_with(arm, inner_rate=rate) for arm in arms for rate in RATES]


def _with_weights(arms: list[Arm]) -> list[Arm]:
    return [_weighted(arm, value) for arm in arms for value in TEMPERATURES]


def _hard(arm: Arm, places: int) -> Arm:
    return replace(arm, method=HardAdaSRE(**vars(arm.method), places=places))
