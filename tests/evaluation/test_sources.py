"""Downloads, from a server on loopback, and the sets as they are published."""

import gzip
import hashlib
import json
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from adasre.core.errors import AdasreError
from adasre.evaluation import protocols, sources, whole_documents
from adasre.evaluation.names import DOCRED_RELATIONS
from adasre.evaluation.sources import data_folder
from adasre.reading import read_labelled
from adasre.training.data import read_training_rows
from tests.evaluation.sentences import write_lines

# Of the three bytes "{}\n", as sha256sum and `git hash-object` give them.
CHECKSUMS = {
    "val_wiki.json": "sha256:ca3d163bab055381827226140568f3bef7eaac187cebd76878e0b63e9e442356",
    "train_wiki.json": "git-blob:0967ef424bce6791893e9a57bb952f80fd536e93",
}


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Serves files in the place of a benchmark's source, and gives their folder and the way to fetch them."""

    def serve(benchmark, files, checksums=None):
        real = sources.DOWNLOADS[benchmark]
        assert files.keys() == real.checksums.keys()
        folder = tmp_path / "served" / real.repository / real.commit / real.path
        folder.mkdir(parents=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        checksums = checksums or {name: f"sha256:{hashlib.sha256(files[name]).hexdigest()}" for name in files}
        local = replace(real, host=f"http://127.0.0.1:{server.server_port}", checksums=checksums)
        monkeypatch.setitem(sources.DOWNLOADS, benchmark, local)
        return folder, lambda: Path(data_folder(benchmark, cache=str(tmp_path / "cache")))

    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield serve
        server.shutdown()


@pytest.fixture
def served(publish):
    return publish("fewrel", dict.fromkeys(CHECKSUMS, b"{}\n"), CHECKSUMS)


def test_files_are_fetched_once(served):
    folder, fetch = served
    kept = fetch()
    for name in CHECKSUMS:
        (folder / name).unlink()
    assert [(fetch() / name).read_bytes() for name in CHECKSUMS] == [b"{}\n"] * 2
    assert fetch() == kept


def test_a_damaged_copy_is_fetched_again(served):
    _, fetch = served
    (fetch() / "val_wiki.json").write_bytes(b"{")
    assert (fetch() / "val_wiki.json").read_bytes() == b"{}\n"


@pytest.mark.parametrize("name", CHECKSUMS)
def test_a_wrong_checksum_is_refused_and_the_file_not_kept(served, tmp_path, name):
    folder, fetch = served
    (folder / name).write_bytes(b"[]\n")
    with pytest.raises(AdasreError, match=f"{name} has the wrong checksum"):
        fetch()
    assert not list((tmp_path / "cache").rglob(name))


def test_a_missing_file_names_the_way_round(served):
    folder, fetch = served
    (folder / "val_wiki.json").unlink()
    with pytest.raises(AdasreError, match=r"404.*--data"):
        fetch()


def redocred_files():
    def document(title, relations):
        def mention(name, sentence, start):
            return {"name": name, "sent_id": sentence, "pos": [start, start + 1], "type": "PER"}

        entities = [[mention("Ana", 0, 4), mention("Ana", 0, 0), mention("Ana", 1, 0)], [mention(title, 0, 2)]]
        return {
            "title": title,
            "sents": [["Ana", "met", title, ",", "Ana", "said", "."], ["Ana", "left", "."]],
            "vertexSet": entities,
            "labels": [{"h": 0, "t": 1, "r": relation, "evidence": [0]} for relation in relations],
        }

    parts = {"dev_revised.json": ("dev", DOCRED_RELATIONS), "test_revised.json": ("test", ["P69"])}
    return {
        name: json.dumps([document(f"{part}{number}", relations) for number in range(500)]).encode()
        for name, (part, relations) in parts.items()
    }


def titles(rows):
    return [row.instance.tail_name for row in rows if row.instance.head_name == "Ana"]


@pytest.mark.parametrize("benchmark", ["docred", "documents"])
def test_redocred_is_cut_into_separate_documents(publish, tmp_path, benchmark):
    served, fetch = publish(benchmark, redocred_files())
    folder = str(fetch())
    corpus = protocols.docred(folder).corpus
    assert titles(corpus) == [f"dev{number}" for number in range(300, 500)]
    assert titles(read_labelled(f"{folder}/seeds.jsonl.gz")) == [f"dev{number}" for number in range(100, 300)]
    assert [one.document.id for one in whole_documents.documents(folder).documents] == titles(corpus)
    first, reverse = corpus[:2]
    assert (first.instance.text, first.instance.head.start) == ("Ana met dev300 , Ana said .", 17)
    assert (set(first.relations), reverse.relations, len(corpus)) == (set(DOCRED_RELATIONS), (), 400)

    tuning = read_training_rows(folder)
    assert titles(tuning) == [f"test{number}" for number in range(200)]  # no pair has a benchmark's relation
    assert len(tuning) == 500
    built = {file: file.stat().st_mtime_ns for file in Path(folder).iterdir()}
    assert data_folder(benchmark, str(served), str(tmp_path / "cache")) == folder
    assert {file: file.stat().st_mtime_ns for file in Path(folder).iterdir()} == built


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:-9])])
def test_a_built_file_that_is_missing_or_cut_short_is_built_again(publish, damage):
    _, fetch = publish("docred", redocred_files())
    whole = (file := fetch() / "seeds.jsonl.gz").read_bytes()
    damage(file)
    assert (fetch() / file.name).read_bytes() == whole


@pytest.mark.parametrize(("content", "cause"), [(b"[]", "has 0 documents"), (b"<html>", "not in the set's format")])
def test_another_file_under_redocreds_name_is_refused(tmp_path, content, cause):
    for name in redocred_files():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(AdasreError, match=cause):
        data_folder("docred", str(tmp_path), str(tmp_path / "cache"))


def test_cdr_is_read_under_its_published_names(publish):
    def abstracts(numbers):
        lines = ["{0}|t|Aspirin causes rash in case {0}.", "{0}|a|It was mild."]
        lines += ["{0}\t0\t7\tAspirin\tChemical\tD1", "{0}\t15\t19\trash\tDisease\tD2", "{0}\tCID\tD1\tD2", "", ""]
        return gzip.compress("".join("\n".join(lines).format(number) for number in numbers).encode())

    files = {"Training": abstracts(range(1, 13)), "Development": abstracts(range(20, 23))}
    _, fetch = publish("cdr", {f"CDR_{part}Set.PubTator.txt.gz": content for part, content in files.items()})
    chosen = whole_documents.cdr(str(fetch()))
    assert [one.document.id for one in chosen.documents] == ["20", "21", "22"]
    assert {seed.head_name for episode in chosen.episodes for seed in episode.seeds} == {"Aspirin"}


def test_trex_is_made_from_lamas_files(tmp_path):
    sentences = ["Anabel met Ana in [MASK].", "[MASK] is home to Ana.", "[MASK] is home to Ana.", "She left [MASK]."]
    evidences = [{"sub_surface": "Ana", "obj_surface": "Porto", "masked_sentence": one} for one in sentences]
    (tmp_path / "data" / "TREx").mkdir(parents=True)
    with pytest.raises(AdasreError, match="the folder TREx"):
        data_folder("trex", str(tmp_path), str(tmp_path / "cache"))
    fact = {"sub_uri": "Q1", "obj_uri": "Q2", "predicate_id": "P19", "evidences": evidences}
    write_lines(tmp_path / "data" / "TREx" / "P19.jsonl", [fact])
    rows = read_labelled(data_folder("trex", str(tmp_path / "data"), str(tmp_path / "cache")) + "/trex.jsonl.gz")
    assert [(row.instance.text, row.instance.head.start, row.instance.tail.id, row.relations) for row in rows] == [
        ("Anabel met Ana in Porto.", 11, "Q2", ("P19",)),
        ("Porto is home to Ana.", 17, "Q2", ("P19",)),
    ]
