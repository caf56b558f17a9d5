"""Whole cold runs with no verifier, beside the reference style, the careful peer and the machine's limit."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random

from baselines import careful_peer, machine_limit, reference_style
from measuring import ADASRE, measure, write_seeds

from adasre.cli.running import run_job
from adasre.core.instances import Instance
from adasre.encoding.devices import choose_device, choose_precision
from adasre.encoding.model import Model, load_model
from adasre.encoding.windows import find_windows
from adasre.reading import read_labelled

SETS = {
    "docred": ("docred/corpus.jsonl.gz", "docred/seeds.jsonl.gz", ["P569", "P50", "P54"]),
    "fewrel": ("fewrel/val_wiki.json", "fewrel/val_wiki.json", ["P177", "P364", "P410"]),
}
REFERENCE_PAIRS, PEER_PAIRS = 48, 240


def main(
    data: Path, model: list[str] | None = None, only: str | None = None, precision: str = "auto", step: int = 1
) -> None:
    """DATA holds the folders docred and fewrel. With --step 4, the corpus is every fourth row."""
    device = choose_device()
    precision = choose_precision(device, precision)
    limits = {kind: machine_limit(kind, device) for kind in (precision, "fp32")}
    print(json.dumps({f"limit in {kind}, GFLOPS": round(limit) for kind, limit in limits.items()}))
    for name in [only] if only else SETS:
        corpus, seeds, relations = SETS[name]
        instances = [row.instance for row in read_labelled(str(data / corpus))][::step]
        lengths = peer_lengths(Random(0).sample(instances, PEER_PAIRS))
        reference, peer = reference_style(lengths[:REFERENCE_PAIRS], device), careful_peer(lengths, device)
        print(json.dumps({"set": name, "reference style": round(reference, 2), "careful peer": round(peer, 1)}))
        for model_name in model or ["base", "fast"]:
            work = operations(instances, load_model(model_name))  # which also downloads it before the clock starts
            with tempfile.TemporaryDirectory() as scratch:
                table = write_seeds(Path(scratch, "seeds.csv"), read_labelled(str(data / seeds)), relations)
                source = data / corpus if step == 1 else write_rows(Path(scratch, "corpus.jsonl"), instances)
                paths = {"corpus": source, "seeds": table, "out": f"{scratch}/run", "cache": f"{scratch}/cache"}
                run = measure([*ADASRE, "run"], **paths, model=model_name, precision=precision, verifier="none")
            ratios = {
                "times the reference": round(run.pairs / run.seconds / reference, 1),
                **{f"share of {kind}": round(work / run.seconds / limit / 1e9, 2) for kind, limit in limits.items()},
            }
            print(json.dumps({"set": name, "model": model_name, **ratios, **run.figures()}), flush=True)


def write_rows(path: Path, instances: Sequence[Instance]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for one in instances:
            head, tail = ({"pos": [mention.start, mention.end]} for mention in (one.head, one.tail))
            print(json.dumps({"text": one.text, "h": head, "t": tail}), file=file)
    return path


def peer_lengths(instances: Sequence[Instance]) -> list[int]:
    """With [CLS], [SEP] and four entity markers."""
    windows = find_windows(instances, load_model("base").source.vocabulary)
    return (windows.lengths[windows.window_of] + 6).tolist()


def operations(instances: Sequence[Instance], model: Model) -> float:
    """In the linear layers, for real tokens only. In the last layer, all but the masks need just keys and values."""
    windows, config = find_windows(instances, model.source.vocabulary), model.source.config
    tokens = (windows.lengths + 2).sum() + (windows.mentions[:, 1::2] - windows.mentions[:, ::2]).sum() + len(instances)
    width = config["hidden_size"]
    keys_values, rest = 2 * width**2, 2 * width**2 + 2 * width * config["intermediate_size"]
    layers = config["num_hidden_layers"]
    return 2.0 * float(tokens * (layers * keys_values + (layers - 1) * rest) + len(instances) * rest)


if __name__ == "__main__":
    run_job(main)
