"""Too few seeds are told before the corpus is read: each corpus here would be refused, were it read."""

import pytest

import adasre
from tests.conftest import TINY_MODEL
from tests.review.reviewing import CORPUS, SEEDS, save_sheet, small_run
from tests.support import write_rows

FLAGS = ["--corpus=corpus.jsonl", "--seeds=seeds.jsonl", f"--model={TINY_MODEL}", "--method=siamese"]


@pytest.mark.parametrize("name", ["run", "check"])
def test_a_single_seed(command, tmp_path, name):
    (tmp_path / "corpus.jsonl").write_text("{")
    write_rows(tmp_path / "seeds.jsonl", SEEDS[:1])

    status, output = command(name, *FLAGS)

    assert status == 1 and '"founder" has only one seed' in output


@pytest.mark.parametrize("arguments", [["run", *FLAGS], ["check", *FLAGS], ["refit", "run", "--cache=empty"]])
def test_answers_that_leave_a_single_seed(command, tmp_path, arguments):
    small_run("run", corpus=write_rows(tmp_path / "corpus.jsonl", CORPUS))
    write_rows(tmp_path / "seeds.jsonl", SEEDS)
    save_sheet("run", [{**seed, "label": "no"} for seed in SEEDS[1:]])
    (tmp_path / "corpus.jsonl").write_text("{")

    status, output = command(*arguments)

    assert status == 1 and 'After your answers, the relation "founder" has only one seed' in output


def test_answers_that_leave_the_default_method_no_seed(command, tmp_path):
    small_run("run", corpus=write_rows(tmp_path / "corpus.jsonl", CORPUS))
    write_rows(tmp_path / "seeds.jsonl", SEEDS)
    save_sheet("run", [{**seed, "label": "no"} for seed in SEEDS])
    (tmp_path / "corpus.jsonl").write_text("{")

    status, output = command("run", *FLAGS[:-1])

    assert status == 1 and '"founder" has only counter-examples. Give it a seed' in output


def test_one_short_relation_among_others_is_told_at_the_start(command, tmp_path):
    other = [{**seed, "relation": "other"} for seed in SEEDS[:2]]
    small_run("run", seeds=write_rows(tmp_path / "seeds.jsonl", SEEDS + other))
    save_sheet("run", [{**other[0], "label": "no"}])
    (tmp_path / "corpus.jsonl").write_text("{")

    assert '"other" has only one seed' in command("run", *FLAGS)[1]
    write_rows(tmp_path / "corpus.jsonl", CORPUS)
    assert '"other" has only one seed' in command("check", *FLAGS)[1]


def test_bare_pairs_under_sample_are_refused_before_entities_are_looked_for(tmp_path):
    (tmp_path / "names.txt").write_text("Ada\nAcme\n")
    pairs = [{"relation": "founder", "head": "Ada", "tail": "Acme"}]

    with pytest.raises(adasre.AdasreError, match="Leave out --sample"):
        small_run(
            tmp_path / "run", corpus=[{"text": "Nobody."}], seeds=pairs, entities=tmp_path / "names.txt", sample=5
        )
