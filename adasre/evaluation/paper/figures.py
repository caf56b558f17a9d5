"""Draws Figures 2 and 4."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np

from adasre.evaluation.paper.similarities import EDGES, Histogram
from adasre.evaluation.tables import Table

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#999999"
PANELS = 4


def similarities(histograms: Sequence[Histogram]) -> bytes:
    """`histograms` are in order of their best thresholds. Those shown span the range."""
    places = np.unique(np.linspace(0, len(histograms) - 1, PANELS).round().astype(int))
    figure, panels = _figure(len(places))
    for panel, histogram in zip(panels, (histograms[place] for place in places), strict=True):
        panel.stairs(histogram.others, EDGES, fill=True, color=GREY, alpha=0.6, label="other relations")
        panel.stairs(histogram.own, EDGES, fill=True, color=BLUE, alpha=0.6, label="the relation")
        panel.axvline(0.5, color="black", linestyle=":", label="threshold 0.5")
        panel.axvline(histogram.best_threshold, color=ORANGE, label="best threshold")
        panel.set(title=histogram.relation, xlabel="similarity to the seeds", yscale="log", ylim=(0.8, None))
    panels[0].set_ylabel("corpus rows")
    return _png(figure, panels[0])


def rounds(table: Table) -> bytes:
    figure, panels = _figure(2)
    colours = dict(zip(dict.fromkeys(row[0] for row in table.rows), (GREY, BLUE, ORANGE), strict=True))
    styles = dict(zip(dict.fromkeys(row[1] for row in table.rows), ("--", "-"), strict=True))
    for column, panel in enumerate(panels, 2):
        for row in table.rows:
            method, settings = row[:2]
            panel.plot(row[column], styles[settings], color=colours[method], label=f"{method}, {settings.lower()}")
        panel.set(xlabel="rounds", ylabel=f"{table.columns[column].lower()}, %")
        panel.xaxis.get_major_locator().set_params(integer=True)
    return _png(figure, panels[0])


def _figure(count: int) -> tuple[Any, Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, count, squeeze=False)[0]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _png(figure: Any, labelled: Any) -> bytes:
    handles, labels = labelled.get_legend_handles_labels()
    figure.legend(
        handles, labels, loc="outside lower center", ncols=2 if len(labels) > PANELS else PANELS, frameon=False
    )
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()
