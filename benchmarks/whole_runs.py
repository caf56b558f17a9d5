"""Accuracy through `adasre.run`, with all relations in one run, as users run it."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import adasre
from adasre.cli.running import run_job
from adasre.core.instances import Seed
from adasre.core.records import seed_record, to_record
from adasre.evaluation.benchmark import DRAWS, SEED_COUNTS
from adasre.evaluation.protocols import docred
from adasre.outputs.matches import instance_of

SENTENCES = Path(__file__).parent.parent / "tests" / "data" / "sentences"
OTHER_ROWS = 3000


def main(data: Path, precision: str = "auto", draws: int = DRAWS, only: str | None = None) -> None:
    """DATA is the folder of docred's files."""
    benchmark = docred(str(data))
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"out": Path(scratch, "run"), "precision": precision, "quiet": True}
        if only != "docred":
            others = benchmark.without_types().corpus[:OTHER_ROWS]
            sentences([to_record(row.instance) for row in others], settings)
        for count in SEED_COUNTS if only != "sentences" else ():
            f1 = [together(benchmark, data / "corpus.jsonl.gz", count, draw, settings) for draw in range(draws)]
            print(f"docred, {count} seeds: mean_f1 {np.mean(f1):.1f}", flush=True)


def sentences(others: list[dict], settings: dict) -> None:
    lines = (SENTENCES / "pairs.jsonl").read_bytes().splitlines()
    pairs = {f"pair {number}": json.loads(line) for number, line in enumerate(lines)}
    run = adasre.run(
        [*({**row, "id": name} for name, row in pairs.items()), *others], SENTENCES / "seeds.csv", **settings
    )
    found = {(row["id"], row["relation"]) for row in run.matches.to_pylist() if row["id"] in pairs}
    true = {(name, relation) for name, row in pairs.items() for relation in row["relations"]}
    print(f"sentences: precision {len(found & true) / len(found):.2f}, recall {len(found & true) / len(true):.2f}")
    kinds = [Counter(pairs[name]["kind"] for name, _ in part) for part in (found & true, found - true, true - found)]
    for kind in dict.fromkeys(row["kind"] for row in pairs.values()):
        print(f"  {kind}: {kinds[0][kind]} right, {kinds[1][kind]} wrong, {kinds[2][kind]} missed")


def together(benchmark, corpus: Path, count: int, draw: int, settings: dict) -> list[float]:
    episodes = [one for one in benchmark.episodes if (len(one.seeds), one.draw) == (count, draw)]
    seeds = [seed_record(Seed(one.described.name, seed)) for one in episodes for seed in one.seeds]
    matches, f1 = adasre.run(corpus, seeds, **settings).matches.to_pylist(), []
    for episode in episodes:
        found = [instance_of(row).key for row in matches if row["relation"] == episode.described.name]
        true = [row.instance.key for row in benchmark.corpus if episode.relation in row.relations]
        f1.append(200 * np.isin(found, true).sum() / (len(found) + len(true)))
    return f1


if __name__ == "__main__":
    run_job(main)
