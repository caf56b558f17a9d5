"""A line of the trace for a method that takes no trial step and weighs nothing."""

from adasre.methods.interface import Selected, Step
from adasre.pairs import Array


def plain_step(number: int, phase: int, threshold: float, rows: Array, confidences: Array) -> Step:
    selected = [Selected(row, value, 1.0) for row, value in zip(rows.tolist(), confidences.tolist(), strict=True)]
    return Step(number, phase, threshold, None, None, selected)
