"""Whole cold runs, beside the reference style, the careful peer and, if it is given, another release."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from baselines import careful_peer, machine_limit, reference_style
from measuring import ADASRE, measure, write_seeds

from adasre.cli.running import run_job
from adasre.core.instances import Instance, from_table
from adasre.core.records import to_record
from adasre.encoding.devices import choose_device, choose_precision
from adasre.encoding.model import Model, load_model
from adasre.encoding.windows import find_windows
from adasre.evaluation import protocols, whole_documents
from adasre.evaluation.names import DOCRED_RELATIONS
from adasre.reading import read_labelled
from adasre.reading.prepare import Corpus
from adasre.verifying.model import verifier_for

SETS = ("docred", "fewrel", "text")
RELATIONS = 8
REFERENCE_PAIRS, PEER_PAIRS = 48, 960


def main(
    data: Path, model: str = "fast", only: list[str] | None = None, other: str | None = None, precision: str = "auto"
) -> None:
    """DATA holds the folders docred and fewrel. --other is the `adasre` command of a release with no verifier."""
    device = choose_device()
    precision = choose_precision(device, precision)
    limit, encoder = machine_limit(precision, device), load_model(model)
    verifier_for("default", model, [])  # is downloaded before the clock starts
    print(json.dumps({f"limit in {precision}, GFLOPS": round(limit)}))
    runs = {
        "other": other and [other, "run"],
        "no verifier": [*ADASRE, "run", "--verifier=none"],
        "whole": [*ADASRE, "run"],
    }
    for name in only or SETS:
        with tempfile.TemporaryDirectory() as scratch:
            inputs = write_inputs(name, data, Path(scratch))
            for label, command in ((label, command) for label, command in runs.items() if command):
                cache = f"{scratch}/{label}-cache"
                run = measure(
                    command, **inputs, out=f"{scratch}/{label}", cache=cache, model=model, precision=precision
                )
                print(json.dumps({"set": name, "run": label, "pairs": run.pairs, **run.figures()}), flush=True)
            shards = Corpus.restore(cache, run.record["corpus"]).pairs
            pairs = from_table(shards.take(np.arange(len(shards))))
        lengths = peer_lengths(Random(0).sample(pairs, PEER_PAIRS))
        figures = {
            "reference style, s": round(len(pairs) / reference_style(lengths[:REFERENCE_PAIRS], device)),
            "careful peer, s": round(len(pairs) / careful_peer(lengths, device, precision)),
            "encoding's share of the limit": round(
                operations(pairs, encoder) / run.record["timings"]["encode"] / limit / 1e9, 2
            ),
        }
        print(json.dumps({"set": name, **figures}), flush=True)


def write_inputs(name: str, data: Path, folder: Path) -> dict[str, Path]:
    docred = data / "docred"
    pool, relations = read_labelled(str(docred / "seeds.jsonl.gz")), DOCRED_RELATIONS
    if name == "docred":
        files = (docred / f"{part}.jsonl.gz" for part in ("corpus", "seeds", "tuning"))
        rows = [to_record(row.instance) for file in files for row in read_labelled(str(file))]
    elif name == "fewrel":
        benchmark, pool = protocols.fewrel(str(data / "fewrel")), read_labelled(str(data / "fewrel/val_wiki.json"))
        rows = [to_record(row.instance) for row in benchmark.corpus]
        relations = sorted({episode.relation for episode in benchmark.episodes})
    else:
        rows = [
            {"id": one.document.id, "text": one.document.text}
            for one in whole_documents.documents(str(docred)).documents
        ]
    (folder / "corpus.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return {"corpus": folder / "corpus.jsonl", "seeds": write_seeds(folder / "seeds.csv", pool, relations[:RELATIONS])}


def peer_lengths(instances: Sequence[Instance]) -> list[int]:
    """With [CLS], [SEP] and four entity markers."""
    windows = find_windows(instances, load_model("base").source.vocabulary)
    return (windows.lengths[windows.window_of] + 6).tolist()


def operations(instances: Sequence[Instance], model: Model) -> float:
    """In the linear layers, for real tokens only. In the last layer, all but the masks need just keys and values."""
    windows, config = find_windows(instances, model.source.vocabulary), model.source.config
    width, layers = config["hidden_size"], config["num_hidden_layers"]
    keys_values, rest = 2 * width**2, 2 * width**2 + 2 * width * config["intermediate_size"]

    def through(tokens: int, depth: int) -> float:
        return float(tokens) * (depth * keys_values + (depth - 1) * rest)

    if model.has_short_prompts:
        prompts = through(3 * len(instances), layers - layers // 2) + 6 * width**2 * len(instances)
    else:
        prompts = through((windows.mentions[:, 1::2] - windows.mentions[:, ::2]).sum() + len(instances), layers)
    return 2 * (through((windows.lengths + 2).sum(), layers) + prompts + len(instances) * rest)


if __name__ == "__main__":
    run_job(main)
