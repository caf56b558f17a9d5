import csv
import json
import os
import shutil
from collections import Counter

import pyarrow as pa
import pytest

import adasre
from adasre.reading import prepare
from adasre.store import shards
from tests.review.reviewing import sheet_rows
from tests.support import RELATIONS, ROWS, SEED_PAIRS, SEEDS, assert_same_matches, mine, write_rows

NEW_RELATION = "leads,Tim Cook leads Apple.,Tim Cook,Apple,yes\nleads,Ann Lee runs Acme.,Ann Lee,Acme,yes\n"


@pytest.fixture
def warm(tmp_path, clean_run):
    """A folder whose cache holds the example."""
    shutil.copytree(clean_run.settings.cache, tmp_path / "cache")
    return tmp_path


def answer(run, labels):
    """Fills in the first rows of to-review.csv, and returns them."""
    with open(run / "to-review.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row, label in zip(rows, labels, strict=False):
        row["label"] = label
    with open(run / "to-review.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return rows[: len(labels)]


def origin_of(run, row):
    asked = (row["relation"], row["sentence"], int(row["head_start"]), int(row["tail_start"]))
    origins = {
        (m["relation"], m["text"], m["head_start"], m["tail_start"]): m["origin"] for m in run.matches.to_pylist()
    }
    return origins.get(asked)


def test_matches_lead_back_to_the_rows_of_the_corpus(clean_run):
    rows = {row["id"]: row for row in ROWS}
    for match in clean_run.matches.to_pylist():
        row = rows[match["id"]]
        assert (match["text"], match["head"], match["tail"]) == (row["text"], row["h"]["name"], row["t"]["name"])
        assert [match["head_start"], match["head_end"]] == row["h"]["pos"]
    assert clean_run.relations == RELATIONS and len(clean_run.triples) > 0
    assert clean_run.record["pairs"]["corpus"] == len(ROWS)
    assert {"prepare", "encode", "expand", "collect"} <= clean_run.record["timings"].keys()


def test_an_unchanged_run_reads_encodes_and_learns_nothing(warm, clean_run, monkeypatch):
    monkeypatch.delattr(prepare, "read_corpus")
    again = mine(warm)
    assert again.matches.equals(clean_run.matches)
    assert again.record["pairs"]["encoded"] == 0
    assert [relation["worker"] for relation in again.record["relations"].values()] == [None] * 3


def test_a_new_relation_encodes_only_its_seeds(warm):
    (warm / "seeds.csv").write_text(SEEDS.read_text(encoding="utf-8") + NEW_RELATION, encoding="utf-8")
    run = mine(warm, seeds=warm / "seeds.csv")
    assert run.relations == [*RELATIONS, "leads"]
    assert (run.record["pairs"]["encoded"], run.record["pairs"]["reused"]) == (4, len(ROWS) + SEED_PAIRS)


def test_new_rows_in_front_encode_only_themselves(warm):
    new = [
        {"text": f"Acme bought Bolt for {n} pounds.", "h": {"name": "Acme"}, "t": {"name": "Bolt"}} for n in range(7)
    ]
    run = mine(warm, corpus=write_rows(warm / "grown.jsonl", new + new + ROWS[::-1]))
    assert (run.record["pairs"]["corpus"], run.record["pairs"]["encoded"]) == (len(ROWS) + 14, 7)


def test_an_edited_seed_gives_what_a_first_run_would(warm, clean_run):
    edited = (
        SEEDS.read_text(encoding="utf-8").replace("Nokia,Espoo", "Espoo,Nokia").replace("Siemens has", "Siemens had")
    )
    (warm / "seeds.csv").write_text(edited, encoding="utf-8")
    run = mine(warm, seeds=warm / "seeds.csv")
    assert not run.matches.equals(clean_run.matches)
    assert_same_matches(run.location, mine(warm / "first", seeds=warm / "seeds.csv").matches)


def test_an_edit_that_keeps_the_files_size_and_time_is_noticed(warm):
    corpus = write_rows(warm / "corpus.jsonl", ROWS)
    mine(warm, corpus=corpus)
    before = corpus.stat()
    corpus.write_text(corpus.read_text().replace("its seat in Geneva", "its base in Geneva"))
    os.utime(corpus, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert mine(warm, corpus=corpus).record["pairs"]["encoded"] == 2


@pytest.mark.parametrize("change", [{"min_score": 0.9}, {"method_settings": {"rounds": 1}}, {"method": "siamese"}])
def test_a_changed_setting_is_not_answered_from_the_cache(warm, clean_run, change):
    assert not mine(warm, **change).matches.equals(clean_run.matches)


def test_many_shards_give_the_matches_of_one(warm, clean_run, monkeypatch):
    monkeypatch.setattr(shards, "BATCH_ROWS", 50)
    monkeypatch.setattr(shards, "SHARD_ROWS", 100)
    run = mine(warm, corpus=ROWS)
    assert len(run.record["corpus"]["pairs"]) > 5
    assert run.matches.equals(clean_run.matches)


@pytest.mark.parametrize("kind", [list, pa.Table.from_pylist, lambda rows: pa.Table.from_pylist(rows).to_pandas()])
def test_python_rows_and_tables_give_the_matches_of_files(warm, clean_run, kind):
    with SEEDS.open(encoding="utf-8") as file:
        seeds = list(csv.DictReader(file))
    assert mine(warm, corpus=kind(ROWS), seeds=kind(seeds)).matches.equals(clean_run.matches)


def test_a_sample_is_whole_sentences(warm):
    run = mine(warm, sample=100, min_score=0)
    assert 80 < run.record["pairs"]["corpus"] <= 100
    sampled = Counter(match["text"] for match in run.matches.to_pylist() if match["relation"] == RELATIONS[0])
    whole = Counter(row["text"] for row in ROWS)
    assert len(sampled) > 5 and all(count == whole[text] for text, count in sampled.items())


def test_answers_move_to_the_log_and_override_the_model_in_every_later_run(warm):
    first = mine(warm, corpus=ROWS)
    to_next_match = next(place for place, row in enumerate(sheet_rows(warm / "run")[1:]) if origin_of(first, row))
    approved, *_, rejected = answer(warm / "run", ["yes", *"?" * to_next_match, "no"])
    for again in (lambda: mine(warm, corpus=ROWS), adasre.load(warm / "run").refit):
        again()
        run = adasre.load(warm / "run")
        assert (origin_of(run, approved), origin_of(run, rejected)) == ("answer", None)
        assert [json.loads(line)["label"] for line in (warm / "run/answers.jsonl").open()] == ["yes", "no"]


def test_predict_gives_the_runs_own_matches_and_columns(clean_run):
    predicted = clean_run.predict(ROWS)
    assert predicted.schema == clean_run.matches.schema
    found, expected = (
        {(m["relation"], m["id"]) for m in table.to_pylist()} for table in (predicted, clean_run.matches)
    )
    assert found == expected
    row = {"text": "Siemens has its head office in Munich.", "h": {"name": "Siemens"}, "t": {"name": "Munich"}}
    assert clean_run.predict([row], min_score=1).select(["relation", "origin"]).to_pylist() == [
        {"relation": "headquartered in", "origin": "seed"}
    ]


def test_extractors_of_other_weights_are_refused_until_they_are_refitted(warm):
    run = mine(warm)
    for path in (warm / "run/extractors").glob("*-*.json"):
        path.write_text(path.read_text().replace(run.record["model"]["fingerprint"], "0" * 16))
    with pytest.raises(adasre.AdasreError, match="adasre refit"):
        adasre.load(warm / "run").predict(ROWS[:5])
    shutil.rmtree(warm / "cache")
    adasre.load(warm / "run").refit()
    assert len(adasre.load(warm / "run").predict(ROWS[:100])) > 0


def test_any_name_will_do_for_a_relation_and_a_dropped_one_leaves_no_extractor(warm):
    mine(warm)
    header = "relation,sentence,head,tail,label\n"
    (warm / "seeds.csv").write_text(header + NEW_RELATION.replace("leads,", "../a/b,"))
    assert mine(warm, seeds=warm / "seeds.csv").relations == ["../a/b"]
    assert sorted(path.name for path in warm.iterdir()) == ["cache", "run", "seeds.csv"]
    assert len(list((warm / "run/extractors").glob("*.safetensors"))) == 1


def test_declared_types_filter_matches_and_are_checked_against_the_corpus(warm):
    run = mine(warm, relations={"acquired": {"head_types": ["org", "FIRM"], "tail_types": "ORG"}})
    acquired = [match for match in run.matches.to_pylist() if match["relation"] == "acquired"]
    assert {(match["head_type"], match["tail_type"]) for match in acquired} == {("ORG", "ORG")}
    assert "no mention has the type FIRM" in (warm / "run/report.html").read_text(encoding="utf-8")
    with pytest.raises(adasre.AdasreError, match=r"type PERSON\. The corpus has: DATE, LOC, ORG, PER"):
        mine(warm, relations={"founded by": {"tail_types": "PERSON"}})


def test_a_method_that_needs_words_runs_and_predicts(warm):
    run = mine(warm, method="breds", corpus=ROWS[:200], min_score=None)
    assert set(run.predict(ROWS[:200])["id"].to_pylist()) == set(run.matches["id"].to_pylist()) != set()
