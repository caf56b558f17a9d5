"""Ada-SRE (Chen et al. 2023): the snowball loop with an adaptive threshold and gradient-feedback weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from adasre.methods.settings import Count, Positive, Rate, Share
from adasre.methods.snowball.feedback import EqualWeights, GradientWeights, Weighting
from adasre.methods.snowball.loop import Snowball
from adasre.methods.snowball.thresholds import HardThreshold, SoftThreshold, ThresholdPolicy


@dataclass(frozen=True)
class AdaSRE(Snowball):
    paper_settings: ClassVar[Mapping[str, Any]] = {
        **Snowball.paper_settings,
        **{"inner_rate": 0.001, "outer_rate": 0.001, "weighted": True, "temperature": None},
    }

    threshold: Share | None = None
    trial_rate: Rate = 0.025
    inner_rate: Rate = 3.9  # λin, in Eq. 2 and in Algorithm 1
    outer_rate: Rate = 0.022  # λout, in Algorithm 1 alone
    weighted: bool = True
    temperature: Positive | None = 6.7  # None is Eq. 6 as printed

    def weighting(self) -> Weighting:
        return GradientWeights(self.temperature) if self.weighted else EqualWeights()


@dataclass(frozen=True)
class SoftAdaSRE(AdaSRE):
    name: ClassVar[str] = "adasre-soft"

    feedback_odds: Positive = 28.0

    def policy(self) -> ThresholdPolicy:
        return SoftThreshold(self.inner_rate)


@dataclass(frozen=True)
class HardAdaSRE(AdaSRE):
    name: ClassVar[str] = "adasre-hard"
    paper_settings: ClassVar[Mapping[str, Any]] = {**AdaSRE.paper_settings, "places": 1}

    places: Count = 2  # P
    feedback_odds: Positive = 1.0
    temperature: Positive | None = 4.8

    def policy(self) -> ThresholdPolicy:
        return HardThreshold(self.places)
