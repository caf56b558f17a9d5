import json
import os
import shutil

import pytest

import adasre
from adasre.encoding.model import load_model
from tests.conftest import TINY_MODEL
from tests.review.reviewing import CORPUS, DEEDS, FORWARD, SEEDS, scores, small_run
from tests.support import write_rows

NEW = [{"text": "Zoe founded Zed."}]


@pytest.fixture
def project(tmp_path):
    """Its run reads a glob of raw text, a list of names and a model's folder, all from inside it."""
    folder = tmp_path / "project"
    (folder / "news").mkdir(parents=True)
    (folder / "news/1.txt").write_text("\n\n".join(one.text for one in FORWARD))
    (folder / "names.txt").write_text("\n".join(name for deed in DEEDS for name in deed[::2]))
    load_model(TINY_MODEL).save(folder / "model", {})
    inputs = {"corpus": folder / "news/*.txt", "seeds": write_rows(folder / "seeds.jsonl", SEEDS)}
    found = {"entities": f"dates,{folder / 'names.txt'}", "model": folder / "model", "cache": folder / "cache"}
    small_run(folder / "runs/first", **inputs, **found, min_score=0)
    return folder


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_project_uses_its_own_files(project, tmp_path, carry):
    moved = carry(project, tmp_path / "else, where" / "renamed")
    with open(moved / "names.txt", "a") as names:
        names.write("\nZoe\nZed")
    shutil.rmtree(moved / "cache/shards")

    assert ("Zoe", "Zed") in scores(adasre.load(moved / "runs/first").predict(NEW))
    adasre.load(moved / "runs/first").refit()

    record = adasre.load(moved / "runs/first").record
    assert str(project) not in json.dumps(record) and record["settings"]["model"] == str(moved / "model")
    assert list(record["inputs"]["seeds"]) == record["settings"]["seeds"] == [str(moved / "seeds.jsonl")]


def test_a_run_that_moves_alone_keeps_to_its_project(project, tmp_path):
    before = adasre.load(project / "runs/first").settings
    moved = shutil.move(project / "runs/first", tmp_path / "archive/of/runs")

    assert adasre.load(moved).settings == before.model_copy(update={"out": str(moved)})


def test_a_project_may_have_names_that_are_not_utf_8(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    corpus, seeds = (
        write_rows(folder / os.fsdecode(name), rows) for name, rows in [(b"\xe9.jsonl", CORPUS), (b"\xe8.jsonl", SEEDS)]
    )

    run = small_run(folder / "run", corpus=corpus, seeds=seeds)

    assert run.settings.corpus == str(corpus) and "é.jsonl" in (folder / "run/report.html").read_text(encoding="utf-8")
    assert not run.refit(cache=tmp_path / "empty").failures
