"""The docs' tables, by the names that the pages give them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from adasre.evaluation.benchmark import SEED_COUNTS
from adasre.evaluation.metrics import Difference, Result
from adasre.evaluation.tables import Table, cell

Read = Callable[[str], Any]  # a JSON file, by its path among the evaluations' folders
Row = list[Result]  # of one method, by seed count

SETS = {
    ("docred", "corpus"): "Re-DocRED: every pair in real documents",
    ("fewrel", "closed"): None,
    ("fewrel", "open"): "FewRel: among 80 relations",
    ("trex", "closed"): None,
    ("trex", "open"): "T-REx: labels from a database",
    ("semeval", "open"): "SemEval-2010: another kind of text",
}
ADA_SRE = ("`adasre-soft`", "`adasre-hard`")
# Other settings of these, which are stronger than their defaults on sets that no tuning data is like.
RIVALS, RIVALS_SETS = ("finetune", "metasre", "siamese"), ("trex", "semeval")
VARIANTS = {
    "docred-unnamed": "`docred`, with names that mean nothing",
    "docred-unseeded": "`docred`, from a claim and types, with no seeds",
    "documents": "`documents`",
    "documents-unresolved": "`documents`, with `--no-resolve`",
    "cdr": "`cdr`",
    "cdr-bare": "`cdr`, from the bare abstracts",
}
SEED_COLUMNS = [f"{count} seeds" for count in SEED_COUNTS]


def tables(read: Read) -> dict[str, Table]:
    def rows(folder: str, queries: str | None = None) -> dict[str, Row]:
        found: dict[str, Row] = {}
        for result in (Result(**record) for record in read(f"{folder}/results.json")):
            if queries in (None, result.queries):
                found.setdefault(result.method, []).append(result)
        return found

    made, leads, headline = {}, [], []
    for (name, queries), title in SETS.items():
        auto = rows(f"{name}-auto", queries)["auto"]
        others = {f"`{method}`": row for method, row in rows(name, queries).items()}
        for method in RIVALS if name in RIVALS_SETS else ():
            others[f"`{method}` tuned on FewRel"] = rows(f"{name}-{method}", queries)[method]
        every = {"`auto`": auto, "`auto`, no verifier": rows(f"{name}-unverified", queries)["auto"]}
        verified = rows(f"{name}-verified", queries) if name in ("docred", "fewrel") else {}
        every |= {f"`{method}` with the verifier": row for method, row in verified.items()}
        every |= others
        made[f"{name}-{queries}"] = _table(
            ["Method", "Draws", *SEED_COLUMNS],
            [[label, _draws(row), *map(_figures, row)] for label, row in every.items()],
        )
        leads.append([f"`{name}`, {queries}", *(_lead(own, *_best(others, place)) for place, own in enumerate(auto))])
        if title:
            _, ada_sre = _best({label: others[label] for label in ADA_SRE}, 0)
            label, rival = _best({label: row for label, row in others.items() if label not in ADA_SRE}, 0)
            headline.append([title, auto[0].mean_f1, ada_sre.mean_f1, f"{cell(rival.mean_f1)} ({label})"])
    made["leads"] = _table(["Set", *SEED_COLUMNS], leads)
    made["headline"] = _table(["Mean F1 from 5 seeds", "adasre", "Ada-SRE, tuned", "The best other method"], headline)

    variants = {label: rows(folder)["auto"] for folder, label in VARIANTS.items()}
    made["variants"] = _table(
        ["Benchmark", "Draws", "Seeds", "`mean_f1`"],
        [[label, _draws(row), [one.seeds for one in row], _means(row)] for label, row in variants.items()],
    )
    models = {"`base`": "auto", "`fast`": "fast", "`base`, no verifier": "unverified"}
    models["`fast`, no verifier"] = "fast-unverified"
    sets = (("docred", "corpus"), ("fewrel", "open"))
    made["models"] = _table(
        ["`mean_f1` at 5 / 10 / 15 seeds", "`docred`", "`fewrel` open"],
        [
            [label, *(_means(rows(f"{name}-{run}", kind)["auto"]) for name, kind in sets)]
            for label, run in models.items()
        ],
    )
    for file in ("fewrel/paper", "fewrel-trial/trial", "trex-trial/trial"):
        for name, record in read(f"{file}.json").items():
            made[f"{file.partition('/')[0]}-{name}"] = Table.restored(record)
    return made


def _table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    return Table("", "", columns, rows)


def _draws(row: Row) -> int:
    return max(map(len, row[0].f1_by_draw.values()))


def _means(row: Row) -> list[float]:
    return [one.mean_f1 for one in row]


def _figures(result: Result) -> str:
    low, high = result.mean_f1_interval
    return f"{cell(result.f1)}; {cell(result.mean_f1)} [{low:.0f}, {high:.0f}]"


def _best(rows: Mapping[str, Row], place: int) -> tuple[str, Result]:
    return max(((label, row[place]) for label, row in rows.items()), key=lambda entry: entry[1].mean_f1)


def _lead(result: Result, label: str, rival: Result) -> str:
    """On the draws that both have."""
    paired = ((name, zip(own, rival.f1_by_draw[name], strict=False)) for name, own in result.f1_by_draw.items())
    lead = Difference.of([(name, own - other) for name, draws in paired for own, other in draws])
    return f"{cell(lead)} over {label}"
