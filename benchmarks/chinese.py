"""FinRE's Chinese financial news, with a Hugging Face encoder that adasre has not trained."""

from pathlib import Path

import numpy as np

from adasre.cli.running import run_job
from adasre.config import load_settings
from adasre.core.progress import SILENT
from adasre.encoding.model import load_model
from adasre.evaluation.benchmark import DRAWS, SEED_COUNTS, Benchmark, by_relation, draw_episodes
from adasre.evaluation.evaluate import build_testbed
from adasre.evaluation.metrics import paired_difference, summarise
from adasre.evaluation.tables import cell, results_table
from adasre.evaluation.testbed import play_all
from adasre.methods.registry import configure
from adasre.reading import read_labelled

FEWEST_SEED_ROWS = 30


def main(data: Path, model: str = "google-bert/bert-base-chinese", precision: str = "auto", draws: int = DRAWS) -> None:
    """DATA holds valid.txt, for the seeds, and test.txt, which is mined."""
    pools, corpus = by_relation(read_labelled(str(data / "valid.txt"))), list(read_labelled(str(data / "test.txt")))
    # A name that starts with 被 is another relation read backwards.
    pools = {name: rows for name, rows in pools.items() if len(rows) >= FEWEST_SEED_ROWS and name[0] != "被"}
    loaded, benchmark = load_model(model), Benchmark("finre", corpus, {"corpus": corpus}, draw_episodes(pools))
    methods = {name: configure(name) for name in ("auto", "adasre-soft", "finetune")}
    settings = load_settings({"precision": precision})
    testbed = build_testbed(benchmark.first_draws(draws), loaded, settings, list(methods.values()), SILENT)
    shares = np.array([truth.mean() for truth in testbed.truth["corpus"].values()])
    print(f"{len(corpus):,} pairs and {len(pools)} relations: {', '.join(pools)}.")
    print(f"Accepting every pair gives a mean_f1 of {np.mean(200 * shares / (1 + shares)):.1f}.\n")
    outcomes = play_all(testbed, methods)
    print(results_table("finre", summarise(outcomes), "corpus").markdown())
    for count in SEED_COUNTS:
        lead = paired_difference(outcomes, "auto", "adasre-soft", "corpus", count)
        print(f"auto less adasre-soft, {count} seeds: {cell(lead)}")


if __name__ == "__main__":
    run_job(main)
