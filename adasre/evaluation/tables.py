"""A table of results, as Markdown and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from adasre.evaluation.metrics import Result


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    image: str | None = None

    def markdown(self) -> str:
        lines = [self.columns, ["---"] * len(self.columns), *([cell(value) for value in row] for row in self.rows)]
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        picture = [f"![{self.title}]({self.image})"] if self.image else []
        return "\n\n".join([f"## {self.title}", self.note, *picture, table]) + "\n"

    def record(self) -> dict[str, Any]:
        rows = [dict(zip(self.columns, row, strict=True)) for row in self.rows]
        return {"title": self.title, "note": self.note, "image": self.image, "rows": rows}


def cell(value: Any) -> str:
    """A list is several figures, and a tuple an interval."""
    if isinstance(value, list):
        return " / ".join(map(cell, value))
    if isinstance(value, tuple):
        return f"[{', '.join(map(cell, value))}]"
    if isinstance(value, float):
        return f"{round(value, 1) + 0:.1f}"  # adding 0 turns −0.0 into 0.0
    return "–" if value is None else str(value)


def results_table(name: str, results: Sequence[Result], queries: str) -> Table:
    cells = {(result.method, result.seeds): result for result in results if result.queries == queries}
    methods, counts = (list(dict.fromkeys(keys)) for keys in zip(*cells, strict=True))

    def shown(result: Result) -> str:
        return f"{cell(result.f1)}; {cell(result.mean_f1)} {cell(result.mean_f1_interval)}"

    return Table(
        f"{name}, {queries}",
        "Each cell is `f1`; then `mean_f1` with its 95% interval.",
        ["Method", *(f"{count} seeds" for count in counts)],
        [[method, *(shown(cells[method, count]) for count in counts)] for method in methods],
    )
