"""Precision from a random sample of matches."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np
import pyarrow as pa

from adasre.core.errors import AdasreError
from adasre.outputs.matches import found_by_model, without_copies

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Audit:
    right: int
    judged: int
    sample: int

    @property
    def precision(self) -> float:
        return self.right / self.judged

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which stays honest for small samples and for a precision near 0 or 1."""
        z, share, count = NormalDist().inv_cdf((1 + CONFIDENCE) / 2), self.precision, self.judged
        centre = share + z**2 / (2 * count)
        margin = z * sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
        scale = 1 + z**2 / count
        return max((centre - margin) / scale, 0.0), min((centre + margin) / scale, 1.0)

    def __str__(self) -> str:
        if not self.judged:
            return "no match was judged"
        low, high = self.interval
        figure = f"precision {self.precision:.0%} ({CONFIDENCE:.0%} interval {low:.0%} to {high:.0%})"
        unjudged = f", {self.sample - self.judged} not judged" if self.judged < self.sample else ""
        return f"{figure}: {self.right} of {self.judged} right{unjudged}"


def draw_sample(matches: pa.Table, size: int) -> pa.Table:
    """The same for the same matches, so that an audit can be resumed, or extended by asking for more."""
    if size < 1:
        raise AdasreError(f"--audit is {size}. Give the number of matches to judge, such as 50.")
    population = without_copies(found_by_model(matches))
    if len(population) == 0:
        raise AdasreError("There is nothing to audit: the run has no matches but its seeds and answers.")
    return population.take(np.random.default_rng(0).permutation(len(population))[:size])
