"""The paper's scale: 900,000 pairs and 16 relations, with `fast` and its verifier, through `ray job submit`."""

import json
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, permutations
from pathlib import Path
from random import Random

from baselines import reference_style
from measuring import ADASRE, measure, write_seeds

from adasre.cli.running import run_job
from adasre.core.instances import Labelled
from adasre.evaluation.protocols import TREX_RELATIONS
from adasre.reading import read_labelled

ROOT = Path(__file__).parent.parent
SUBMIT = ["ray", "job", "submit", "--", "python", "jobs/expand_all.py"]
RELATIONS, ONE_MORE = (*TREX_RELATIONS, "P101"), "P106"
WORD, LONGEST_NAME = re.compile(r"\w+"), 6


def main(trex: Path, work: Path, pairs: int = 900_000) -> None:
    """TREX is trex.jsonl.gz. WORK is a new folder, which will hold about 2 GB."""
    work = work.resolve()
    work.mkdir(parents=True)
    rows = list(read_labelled(str(trex)))
    seeds = write_seeds(work / "seeds.csv", rows, RELATIONS)
    beside = write_seeds(work / "beside.csv", rows, [*RELATIONS, ONE_MORE])
    paths = {"corpus": write_corpus(corpus_rows(rows), work / "corpus.jsonl", pairs), "cache": work / "cache"}
    del rows

    def run(label: str, command: list[str], table: Path, head: int | None = None) -> None:
        measured = measure(command, head, **paths, seeds=table, out=work / label, model="fast")
        print(json.dumps({"run": label, **measured.figures()}), flush=True)

    with local_head() as head:
        run("on-ray", SUBMIT, seeds, head)
    earlier = set((expansions := work / "cache" / "expansions").iterdir())
    run("one-more", [*ADASRE, "run"], beside)
    for learned in set(expansions.iterdir()) - earlier:
        learned.unlink()
    run("one-more-with-its-verdicts-cached", [*ADASRE, "run"], beside)
    print(json.dumps({"reference style, pairs/s": round(reference_style([40] * 48, "cpu"), 2)}), flush=True)


def corpus_rows(rows: list[Labelled]) -> Iterator[dict]:
    """12 pairs from a sentence with four of T-REx's names, and 10 to 15 from one with more."""
    names, random = {name for row in rows for name in (row.instance.head_name, row.instance.tail_name)}, Random(0)
    sentences = list(dict.fromkeys(row.instance.text for row in rows))
    random.shuffle(sentences)
    for text in sentences:
        spans = list(find_names(text, names))
        if len(spans) >= 4:
            chosen = list(permutations(random.sample(spans, min(len(spans), 5)), 2))
            for pair in random.sample(chosen, random.randint(10, 15) if len(spans) > 4 else len(chosen)):
                head, tail = ({"name": text[start:end], "pos": [start, end]} for start, end in pair)
                yield {"text": text, "h": head, "t": tail}


def find_names(text: str, names: set[str]) -> Iterator[tuple[int, int]]:
    """The longest first, without overlaps."""
    words, taken = [word.span() for word in WORD.finditer(text)], 0
    for place, (start, _) in enumerate(words):
        ends = [end for _, end in words[place : place + LONGEST_NAME] if text[start:end] in names]
        if ends and start >= taken and ends[-1] - start > 2:
            taken = ends[-1]
            yield start, taken


def write_corpus(rows: Iterator[dict], path: Path, pairs: int) -> Path:
    with path.open("w") as file:
        written = sum(bool(file.write(f"{json.dumps(row)}\n")) for row in islice(rows, pairs))
    if written < pairs:
        raise SystemExit(f"T-REx gives only {written:,} pairs.")
    return path


@contextmanager
def local_head() -> Iterator[int]:
    with subprocess.Popen(
        [ROOT / "cluster" / "local.sh"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as head:
        try:
            if not any("--block" in line for line in head.stdout):
                raise SystemExit("cluster/local.sh did not start.")
            time.sleep(3)  # for the agent that starts jobs
            yield head.pid
        finally:
            head.terminate()


if __name__ == "__main__":
    run_job(main)
