"""What a person does with a run: the review page without a browser, the sheet, and a look at the graph."""

import csv
import json
from pathlib import Path

from starlette.testclient import TestClient

import adasre
from adasre.review.app import create_app
from adasre.review.queue import ReviewQueue
from adasre.runs.exporting import export
from tests.outputs.runs import pair
from tests.support import SETTINGS

DEEDS = [
    *(("Ada", "founded", "Acme"), ("Ben", "started", "Nokia"), ("Carl", "founded", "Sony")),
    *(("Dora", "visited", "Ford"), ("Eva", "left", "Fiat"), ("Fred", "was never seen near", "Shell")),
]
FORWARD = [pair(f"{person} {deed} {firm}.", person, firm) for person, deed, firm in DEEDS]
PAIRS = {(one.head_name, one.tail_name): one for forward in FORWARD for one in (forward, forward.reversed())}
CORPUS = [{"text": one.text, "h": {"name": head}, "t": {"name": tail}} for (head, tail), one in PAIRS.items()]
SEEDS = [
    {"relation": "founder", "sentence": f"{name} founded Intel.", "head": name, "tail": "Intel"}
    for name in ("Anna", "Mark", "Paul")
]


def small_run(out, **changes):
    """Of twelve pairs, which are named here by their head and tail. The cut lets a few of them through."""
    settings = {"corpus": CORPUS, "seeds": SEEDS, **SETTINGS, "method": "siamese", "min_score": 0.52}
    return adasre.run(**{**settings, **changes}, out=out, quiet=True)


class Page:
    def __init__(self, run):
        self._desk = ReviewQueue(run)
        app = create_app(self._desk, lambda: adasre.load(run).refit(), "secret")
        self._client = TestClient(app, base_url="http://127.0.0.1/secret")

    def send(self, path, **body):
        response = self._client.post(path, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def answer(self, names, label, relation="founder"):
        self._desk.offer(relation, PAIRS[names])  # as if it had been on a card
        return self.send("answer", relation=relation, key=str(PAIRS[names].key), label=label)

    def history(self):
        return {(one["head"], one["tail"]): one["label"] for one in self.send("state")["history"]}


def sheet_rows(run):
    with open(Path(run, "to-review.csv"), encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_sheet(run, rows):
    with open(Path(run, "to-review.csv"), "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(
            file, ["relation", "sentence", "head", "tail", "label", "head_start", "tail_start", "score"]
        )
        writer.writeheader()
        writer.writerows(rows)


def label_row(run, names, label, relation="founder"):
    """In the row that shows those names, which is added if there is none."""
    rows = sheet_rows(run)
    if not (found := [row for row in rows if (row["head"], row["tail"]) == names]):
        found = [{"relation": relation, "sentence": PAIRS[names].text, "head": names[0], "tail": names[1]}]
        rows += found
    found[0]["label"] = label
    save_sheet(run, rows)


def scores(matches):
    """Of a table or a list of matches: each pair's score, or "answer" if it has an answer's."""
    rows = matches if isinstance(matches, list) else matches.to_pylist()
    assert all(row["score"] == 1 for row in rows if row["origin"] == "answer")
    return {
        (row["head"], row["tail"]): "answer" if row["origin"] == "answer" else round(row["score"], 4) for row in rows
    }


def exported(*sources):
    out = Path(sources[0]).parent / "graph.jsonl"
    export(sources, "jsonl", out)
    return scores(
        [match for line in out.read_text(encoding="utf-8").splitlines() for match in json.loads(line)["evidence"]]
    )


def everywhere(run):
    """The scores, on which export, the tables and predict must agree."""
    graph, loaded = exported(run), adasre.load(run)
    assert scores(loaded.matches) == graph and scores(loaded.predict(CORPUS)) == graph
    assert {(triple["head"], triple["tail"]) for triple in loaded.triples.to_pylist()} == graph.keys()
    return graph
