"""`adasre evaluate`, with a real small model."""

import json

import pytest
from typer.testing import CliRunner

from adasre.cli.main import app
from adasre.core.errors import AdasreError
from adasre.methods.registry import METHODS
from adasre.reading import read_labelled
from tests.conftest import TINY_MODEL
from tests.evaluation.sentences import write_fewrel
from tests.evaluation.test_protocols import write_tacred


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_fewrel(tmp_path_factory.mktemp("fewrel"), ["river", "team"], ["owner", "spouse", "author"])


def evaluate(data, out, *flags, name="fewrel"):
    given = ["evaluate", name, "--data", data, "--out", out, "--model", TINY_MODEL, "--draws", "1", *flags]
    CliRunner().invoke(app, list(map(str, given)), catch_exceptions=False)
    return json.loads((out / "results.json").read_text())


def test_every_method_is_measured_on_both_kinds_of_query(data, tmp_path):
    results = evaluate(data, tmp_path, "--preset", "paper")  # the tuned values suit `base`, not this tiny model
    cells = {(one["method"], one["seeds"], one["queries"]): one for one in results}
    assert cells.keys() == {(name, n, kind) for name in METHODS for n in (5, 10, 15) for kind in ("closed", "open")}
    figures = ["precision", "recall", "f1", "mean_f1", "mean_f1_interval", "f1_by_draw"]
    assert list(results[0]) == ["method", "seeds", "queries", *figures]
    [[river], [team]] = results[0]["f1_by_draw"].values()
    assert (river + team) / 2 == pytest.approx(results[0]["mean_f1"], abs=0.01)
    for name in METHODS:
        closed, opened = cells[name, 15, "closed"], cells[name, 15, "open"]
        assert closed["recall"] == opened["recall"]
        assert opened["f1"] > 45, name  # accepting everything gives 33
        assert opened["mean_f1_interval"][0] <= opened["mean_f1"] <= opened["mean_f1_interval"][1]


def test_earlier_outcomes_are_kept_and_reused_only_for_the_same_settings(data, tmp_path):
    first = evaluate(data, tmp_path, "--method", "finetune")
    [kept] = tmp_path.glob("episodes/*.json")
    written = kept.stat().st_mtime_ns
    (tmp_path / "strict.yaml").write_text("method: finetune\nmethod_settings: {cut: 1}")
    assert evaluate(data, tmp_path, "--config", tmp_path / "strict.yaml") != first
    assert evaluate(data, tmp_path, "--method", "finetune") == first
    assert kept.stat().st_mtime_ns == written
    kept.write_text("{")
    with pytest.raises(AdasreError, match="is damaged"):
        evaluate(data, tmp_path, "--method", "finetune")
    assert json.loads((tmp_path / "results.json").read_text()) == first


def test_ray_gives_the_same_results(data, tmp_path, local_ray):
    flags = ["--method", "adasre-hard", "--method", "breds"]
    spread = evaluate(data, tmp_path / "ray", *flags, "--ray")
    assert spread == evaluate(data, tmp_path / "here", *flags)
    assert {one["method"] for one in spread if 0 < one["f1"] < 100} == {"adasre-hard", "breds"}


def test_paper_writes_every_table_and_figure(data, tmp_path):
    results = evaluate(data, tmp_path, "--paper", "--method", "snowball")
    paper = json.loads((tmp_path / "paper.json").read_text())
    assert paper.keys() == {"table1", "table3", "table4", "table5", "figure2", "figure4", "planted", "claims"}
    first = paper["table1"]["rows"][0]
    assert min(first["Tuned, closed"]) > 0 and first["Paper's values, open"] != first["Tuned, open"]
    assert first["Published"] == [56.87, 40.43, 47.26]
    assert first["Tuned, closed"] == [results[0][figure] for figure in ("precision", "recall", "f1")]
    assert paper["table4"]["rows"][0]["Paper's values, open"] == [
        row["Paper's values, open"][2] for row in paper["table1"]["rows"]
    ]
    tuned_course = next(
        row for row in paper["figure4"]["rows"] if (row["Method"], row["Settings"]) == ("snowball", "Tuned")
    )
    assert [tuned_course[figure][-1] for figure in ("Precision", "Recall")] == first["Tuned, open"][:2]
    assert all(f"## {table['title']}" in (tmp_path / "paper.md").read_text() for table in paper.values())
    assert all((tmp_path / f"figure{n}.png").read_bytes().startswith(b"\x89PNG") for n in (2, 4))


def test_retacred_gives_table_2_and_the_rows_to_train_on(tmp_path):
    data = write_tacred(tmp_path, ["no_relation", *(f"per:r{n}" for n in range(11))])
    evaluate(data, tmp_path / "out", "--paper", "--method", "finetune", name="retacred")
    assert "43.7 / 33.0 / 37.6" in (tmp_path / "out" / "paper.md").read_text()
    rows = list(read_labelled(str(tmp_path / "out" / "tuning.jsonl")))
    assert (len(rows), len({row.relations for row in rows}), rows[0].instance.head.type) == (500, 5, "PERSON")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fewrell", "--data", "."], 'no benchmark "fewrell"'),
        (["trex"], "trex can't be downloaded"),
        (["semeval", "--data", ".", "--trial"], "no fair trial on semeval"),
        (["fewrel", "--data", ".", "--trial", "--draws", "1"], "--draws 2 or more"),
        (["fewrel", "--data", ".", "--trial", "--method", "snowball"], "sets its own methods"),
        (["fewrel", "--data", ".", "--trial", "--verifier", "none"], "Leave out --verifier none"),
        (["trex", "--data", ".", "--paper"], "no experiment on trex"),
        (["fewrel", "--data", ".", "--method", "snowbal"], 'Did you mean "snowball"'),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(tmp_path, arguments, message):
    with pytest.raises(AdasreError, match=message):
        CliRunner().invoke(app, ["evaluate", *arguments, "--out", str(tmp_path / "out")], catch_exceptions=False)
    assert not (tmp_path / "out").exists()
