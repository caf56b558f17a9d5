import ast
import csv
import json

import pytest
import rdflib
from rdflib.namespace import RDF, RDFS

from adasre.core.cells import unguard
from adasre.core.errors import AdasreError
from adasre.outputs.tables import write_matches
from adasre.reading import read_labelled
from adasre.runs.answers.log import Answer, append_answers
from adasre.runs.exporting import EXPORT_FORMATS, export
from tests.outputs.runs import AWKWARD, founded, result, write_run

RELATION = '=../a/b "of" <x>'
ROWS = [founded(name, "Acme", id=f"r;{number}", extra={"a:url": name}) for number, name in enumerate(AWKWARD)]
TRIPLES = {(" ".join(name.split()), RELATION, "Acme") for name in AWKWARD}
ADASRE = rdflib.Namespace("urn:adasre:")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("run"), result(RELATION, ROWS, keep=["a:url"]))


def csv_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def exported(tmp_path, *sources, **options):
    export(sources, "jsonl", tmp_path / "graph.jsonl", **options)
    return [json.loads(line) for line in (tmp_path / "graph.jsonl").read_text(encoding="utf-8").splitlines()]


def test_csv_holds_no_formula(run, tmp_path):
    export([run], "csv", tmp_path / "graph.csv")

    rows = csv_rows(tmp_path / "graph.csv")
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]
    assert {(unguard(row["head"]), unguard(row["relation"]), row["tail"]) for row in rows} == TRIPLES
    assert [unguard(row["a:url"]) for row in rows] == AWKWARD


def test_json_lines_hold_all_evidence(run, tmp_path):
    triples = exported(tmp_path, run)

    assert {(triple["head"], triple["relation"], triple["tail"]) for triple in triples} == TRIPLES
    assert [match["a:url"] for triple in triples for match in triple["evidence"]] == AWKWARD


def test_turtle_parses_back_to_the_same_triples(run, tmp_path):
    export([run], "turtle", tmp_path / "graph.ttl")

    graph = rdflib.Graph().parse(tmp_path / "graph.ttl")
    facts = [fact for fact in graph if (fact[1], RDF.type, RDF.Property) in graph]
    assert {tuple(str(graph.value(part, RDFS.label)) for part in fact) for fact in facts} == TRIPLES
    assert set(map(str, graph.objects(None, ADASRE.text))) == {row.text for row in ROWS}
    assert set(map(str, graph.objects(None, ADASRE["column:a%3Aurl"]))) == set(AWKWARD)


def test_turtle_keeps_an_id_that_is_a_web_address(tmp_path):
    ids = "http://www.wikidata.org/entity/Q1", "http://x> <y"
    export([write_run(tmp_path / "run", result("founder", [founded("A", "B", ids=ids)]))], "turtle", tmp_path / "g.ttl")

    [(head, tail)] = rdflib.Graph().parse(tmp_path / "g.ttl").subject_objects(ADASRE["relation:founder"])
    assert (str(head), str(tail)) == (ids[0], "urn:adasre:id:http%3A%2F%2Fx%3E%20%3Cy")


def test_neo4j_files_join_up_with_a_line_a_record(run, tmp_path):
    export([run], "neo4j", tmp_path / "neo4j")

    names = {node["key:ID"]: node["name"] for node in csv_rows(tmp_path / "neo4j" / "nodes.csv")}
    links = csv_rows(tmp_path / "neo4j" / "relationships.csv")
    assert {(names[link[":START_ID"]], link[":TYPE"], names[link[":END_ID"]]) for link in links} == TRIPLES
    assert (json.loads(links[0]["evidence"]), links[0]["a_url"]) == (["r;0"], AWKWARD[0])
    assert (tmp_path / "neo4j" / "relationships.csv").read_bytes().count(b"\n") == len(links) + 1


def test_opennre_rows_read_as_python_and_as_our_own_input(run, tmp_path):
    export([run], "opennre", tmp_path / "train.jsonl")

    rows = [ast.literal_eval(line) for line in (tmp_path / "train.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [row["text"][slice(*row["h"]["pos"])] for row in rows] == AWKWARD
    assert [(row.instance.key, row.relations) for row in read_labelled(tmp_path / "train.jsonl")] == [
        (row.key, (RELATION,)) for row in ROWS
    ]


def test_predictions_join_the_graph_and_count_once(tmp_path):
    old = founded("Ada Lind", "Acme", id="old", ids=("Q1", None))
    run = write_run(tmp_path / "run", result("founder", [old]))
    new = [founded("Lind", "ACME", id="new", ids=("Q1", None), extra={"url": "u"}), old, founded("Bo", "Zed", id="bo")]
    write_matches(result("founder", new, keep=["url"]).matches, tmp_path / "week.csv")

    triples = exported(tmp_path, run, tmp_path / "week.csv")

    assert [[(match["id"], match["url"]) for match in triple["evidence"]] for triple in triples] == [
        [("old", None), ("new", "u")],
        [("bo", None)],
    ]
    assert len(exported(tmp_path, run, tmp_path / "week.csv", min_score=0.6)) == 1


def test_answers_override_the_matches_without_retraining(tmp_path):
    wrong, right, backwards, missed = (founded(name, "Acme") for name in ("Ada", "Bo", "Cy", "Di"))
    couple = founded("Ed", "Flo")
    run = write_run(
        tmp_path / "run",
        result("founder", [wrong, right, backwards], [missed]),
        result("spouse", [couple, couple.reversed()], symmetric=True),
    )
    labels = {wrong: "no", right: "yes", backwards: "swap", missed: "yes"}
    append_answers(run, [Answer("founder", *item) for item in labels.items()] + [Answer("spouse", couple, "no")])

    assert {(triple["head"], triple["tail"], triple["score"]) for triple in exported(tmp_path, run)} == {
        *(("Bo", "Acme", 1), ("Acme", "Cy", 1), ("Di", "Acme", 1))
    }


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_an_empty_graph_is_exported(tmp_path, format):
    run = write_run(tmp_path / "run", result("founder", []))

    assert export([run], format, tmp_path / "graph").startswith("Wrote 0 triples")
    assert (tmp_path / "graph").exists()


@pytest.mark.parametrize(
    ("format", "out", "message"),
    [
        ("xml", "graph.xml", "Choose from: csv"),
        ("csv", "..", "is a folder"),
    ],
)
def test_a_bad_format_or_target_is_refused(run, format, out, message):
    with pytest.raises(AdasreError, match=message):
        export([run], format, run / out)
