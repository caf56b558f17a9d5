"""How the similarity threshold α moves after a trial step: not at all, by Eq. 2, or by Eq. 3."""

from dataclasses import dataclass
from typing import Protocol

from adasre.methods.snowball.feedback import Trial
from adasre.pairs import Array


@dataclass(frozen=True)
class Split:
    """Candidates' similarities, best first, of which the first `count` are selected."""

    similarities: Array
    cap: int
    threshold: float
    count: int

    @classmethod
    def at(cls, similarities: Array, cap: int, threshold: float) -> "Split":
        return cls(similarities, cap, threshold, min(int((similarities > threshold).sum()), cap))


class ThresholdPolicy(Protocol):
    def adjust(self, split: Split, trial: Trial) -> Split: ...


@dataclass(frozen=True)
class FixedThreshold:
    def adjust(self, split: Split, trial: Trial) -> Split:
        return split


@dataclass(frozen=True)
class SoftThreshold:
    """Eq. 2: lower the threshold when the selection helped, raise it when it hurt."""

    rate: float

    def update(self, threshold: float, trial: Trial) -> float:
        return min(max(threshold + self.rate * (trial.loss_after - trial.loss_before), 0.0), 1.0)

    def adjust(self, split: Split, trial: Trial) -> Split:
        return Split.at(split.similarities, split.cap, self.update(split.threshold, trial))


@dataclass(frozen=True)
class HardThreshold:
    """Eq. 3: admit the P best of the unselected if the loss did not rise, else drop the P worst of the selected."""

    places: int

    def adjust(self, split: Split, trial: Trial) -> Split:
        if trial.loss_after <= trial.loss_before:
            count = min(split.count + self.places, len(split.similarities))
            boundary = count - 1
        else:
            count = boundary = max(split.count - self.places, 0)
        if count == split.count:
            return split
        return Split(split.similarities, split.cap, float(split.similarities[boundary]), count)
