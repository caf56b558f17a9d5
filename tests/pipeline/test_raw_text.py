import csv
import os
import shutil
import sys

import pandas as pd
import pyarrow as pa
import pytest

import adasre
from adasre.entities.finding import Finding
from adasre.pipeline.inspection import inspect_corpus
from adasre.pipeline.job import Job
from adasre.reading import prepare
from tests.support import SEEDS, assert_same_matches, mine, write_articles


@pytest.fixture
def articles(tmp_path, monkeypatch):
    monkeypatch.setattr(prepare, "DOCUMENT_CHARACTERS", 600)
    return write_articles(tmp_path)


@pytest.fixture
def searched(monkeypatch):
    """The documents in which entities are looked for."""
    names, real = [], Finding.__call__

    def find(finding, unit):
        names.extend(name for shard in unit for name in shard.read()["id"].to_pylist())
        return real(finding, unit)

    monkeypatch.setattr(Finding, "__call__", find)
    return names


def test_a_match_leads_back_to_its_place_in_its_document_and_seeds_get_types(tmp_path, articles):
    run = mine(tmp_path, **articles)
    assert len(run.matches) > 10
    for match in run.matches.to_pylist():
        text = (articles["corpus"] / match["document"]).read_text(encoding="utf-8")[match["document_offset"] :]
        assert text[match["head_start"] : match["head_end"]] == match["head"]
    seed = run.extractors[0].relation.seeds[0].instance
    assert (seed.head_name, seed.head.type, seed.tail.type) == ("Microsoft", "ORG", "PER")


def test_only_text_near_a_new_document_is_searched_again(tmp_path, articles, searched):
    mine(tmp_path, **articles)
    everything = len(searched)
    searched.clear()
    (articles["corpus"] / "0-new.txt").write_text("Siemens acquired Nokia.")
    grown = mine(tmp_path, **articles)
    assert "0-new.txt" in searched and len(searched) < everything / 4
    assert grown.record["pairs"]["encoded"] == 2
    shutil.rmtree(tmp_path / "cache")
    assert_same_matches(mine(tmp_path, **articles, out=tmp_path / "afresh").location, grown.matches)


def test_a_sample_and_a_check_search_only_some_of_the_text(tmp_path, articles, searched):
    run = mine(tmp_path, **articles, sample=40)
    job = Job(run.settings)
    estimate = inspect_corpus(job, job.read_corpus())
    sampled = len(searched)
    pairs = mine(tmp_path, **articles).record["pairs"]["corpus"]
    assert 0 < run.record["pairs"]["corpus"] <= 40 and sampled < len(searched) / 2
    assert estimate.share < 1 and pairs / 2 < estimate.pairs < pairs * 2


def test_bare_pairs_are_looked_up(tmp_path, articles):
    seeds = [
        {"relation": "seat", "head": "Lego", "tail": "Billund"},
        {"relation": "seat", "head": "BMW", "tail": "Munich"},
    ]
    [saved] = mine(tmp_path, **articles, seeds=seeds).extractors
    assert {seed.instance.head_name for seed in saved.relation.seeds} == {"Lego", "BMW"}


def test_new_text_takes_the_runs_columns_if_it_has_them(tmp_path, articles):
    with (tmp_path / "news.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((path.read_text(encoding="utf-8"), path.stem) for path in articles["corpus"].iterdir())
        csv.writer(file).writerows([("words", "day"), *rows])
    run = mine(tmp_path, corpus=tmp_path / "news.csv", entities=articles["entities"], text_column="words", keep="day")
    sentence = "Siemens has its head office in Munich."
    assert set(run.predict([{"words": sentence, "day": "Monday"}])["day"].to_pylist()) == {"Monday"}
    assert "Siemens" in run.predict([{"text": sentence}])["head"].to_pylist()
    assert len(run.predict([{"text": "No name stands here."}])) == 0


@pytest.mark.parametrize("columns", [{}, {"text_column": "words", "id_column": "url", "keep": "day"}])
def test_strings_are_predicted_as_raw_text(tmp_path, articles, columns):
    texts = ["Siemens has its head office in Munich.", "No name stands here.", "Lego is based in Billund."]
    corpus = [{"text": "", columns.get("text_column", "text"): text, "url": text, "day": "Monday"} for text in texts]
    run = mine(tmp_path, corpus=corpus, entities=articles["entities"], min_score=0, **columns)
    expected = run.predict([{"text": text} for text in texts])
    assert {"Siemens", "Lego"} <= set(expected["head"].to_pylist())

    for strings in (texts, tuple(texts), pd.DataFrame({"text": texts}, [7, 8, 9])["text"], pa.chunked_array([texts])):
        assert run.predict(strings).equals(expected)
    assert set(run.predict(texts[:1])["text"].to_pylist()) == {texts[0]}


def test_text_from_python_is_not_refitted_on_pairs_that_were_made_for_another_verifier(tmp_path, articles):
    texts = [{"text": file.read_text()} for file in sorted(articles["corpus"].glob("*.txt"))]
    run = mine(tmp_path, **{**articles, "corpus": texts})
    matches = run.matches
    with pytest.raises(adasre.AdasreError, match="was given in Python"):
        run.refit(verifier="fast")
    assert len(matches) > 5 and adasre.load(run.location).matches.equals(matches)


def test_text_without_two_entities_in_a_sentence_is_an_error(tmp_path, articles):
    with pytest.raises(adasre.AdasreError, match="No sentence of the corpus has two entities"):
        mine(tmp_path, corpus=[{"text": "Siemens is large."}], entities=articles["entities"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_every_input_may_have_a_name_in_latin_1(tmp_path):
    folder = tmp_path / os.fsdecode("données".encode("latin-1"))
    folder.mkdir()
    seeds = shutil.copy(SEEDS, folder / os.fsdecode("modèles.csv".encode("latin-1")))

    run = mine(tmp_path, seeds=seeds, out=folder / "run", **write_articles(folder))

    assert len(run.matches) > 20 and not run.refit().failures
    assert "articles" in (folder / "run/report.html").read_text(encoding="utf-8")
