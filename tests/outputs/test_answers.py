import csv
from concurrent.futures import ThreadPoolExecutor

import pytest

from adasre.core.errors import AdasreError
from adasre.reading import read_seeds
from adasre.runs.answers.access import current_answers
from adasre.runs.answers.log import Answer, append_answers, read_log
from tests.outputs.runs import AWKWARD, founded, pair, result, write_run

ADA, BO = founded("Ada", "Acme", id="1"), founded("Bo", "Zed", id="2")


def decisions(run):
    return list(current_answers(run).decisions().values())


def said(run):
    return {(seed.relation, seed.instance.head_name): seed.positive for seed in decisions(run)}


def fill_in(run, *changes, delimiter=","):
    with open(run / "to-review.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row, change in zip(rows, changes, strict=False):
        row.update(change)
    with open(run / "to-review.csv", "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return rows


def test_the_later_answer_wins_and_undo_brings_back_the_earlier(tmp_path):
    logs = []
    for label, expected in [
        ("yes", {("founder", "Ada"): True}),
        ("swap", {("founder", "Ada"): False, ("founder", "Acme"): True}),
        ("undo", {("founder", "Ada"): True}),
        ("undo", {}),
        ("undo", {}),
    ]:
        append_answers(tmp_path, [Answer("founder", ADA, label)])
        logs.append((tmp_path / "answers.jsonl").read_bytes())
        assert said(tmp_path) == expected
    assert all(logs[-1].startswith(log) for log in logs)


def test_a_pair_has_an_answer_for_each_relation(tmp_path):
    append_answers(tmp_path, [Answer("founder", ADA, "yes"), Answer("Founder", ADA, "no")])

    assert said(tmp_path) == {("founder", "Ada"): True, ("Founder", "Ada"): False}


def test_a_new_folder_has_no_answers_and_is_not_created(tmp_path):
    assert decisions(tmp_path / "new") == []
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("cut", "left"), [(1, ["Ada", "Bo", "Cy"]), (30, ["Ada", "Cy"])])
def test_a_last_line_cut_short_spoils_no_other(tmp_path, cut, left):
    append_answers(tmp_path, [Answer("founder", ADA, "yes"), Answer("founder", BO, "yes")])
    log = tmp_path / "answers.jsonl"
    log.write_bytes(log.read_bytes()[:-cut])

    append_answers(tmp_path, [Answer("founder", founded("Cy", "Yon"), "no")])

    assert [answer.instance.head_name for answer in read_log(tmp_path)] == left


def test_a_damaged_line_is_named(tmp_path):
    append_answers(tmp_path, [Answer("founder", ADA, "yes"), Answer("founder", BO, "maybe")])

    with pytest.raises(AdasreError, match=r"answers\.jsonl, line 2"):
        decisions(tmp_path)


def test_writers_at_once_lose_nothing(tmp_path):
    answers = [[Answer("founder", founded(f"P{number}", "Acme"), "yes")] for number in range(24)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append_answers, [tmp_path] * 24, answers))

    assert len(said(tmp_path)) == 24


@pytest.mark.parametrize("delimiter", ",;")
def test_the_sheet_holds_no_formula_and_reads_back_exactly(tmp_path, delimiter):
    questions = [founded(name, "=Acme", id=str(number)) for number, name in enumerate(AWKWARD)]
    write_run(tmp_path, result("=founder", [], questions))
    assert decisions(tmp_path) == []

    rows = fill_in(tmp_path, *[{"label": "Yes"}] * len(questions), delimiter=delimiter)

    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]
    assert [(seed.relation, seed.instance) for seed in decisions(tmp_path)] == [("=founder", q) for q in questions]
    assert [seed.instance.key for seed in read_seeds(tmp_path / "to-review.csv").seeds] == [q.key for q in questions]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"label": ""}, []),
        ({"label": "FALSE"}, [("Ada Lind", "1,200.50", False)]),
        ({"label": "yes", "tail": "1200.5"}, [("Ada Lind", "1,200.50", True)]),
        ({"label": "yes", "tail": "1200.5", "tail_start": "14.0"}, [("Ada Lind", "1,200.50", True)]),
        ({"label": "yes", "head": "Ada"}, [("Ada", "1,200.50", True)]),
        ({"label": "yes", "tail": "1984", "tail_start": ""}, [("Ada Lind", "1984", True)]),
        (
            {"label": "yes", "head": "1,200.50", "tail": "Ada Lind"},
            [("Ada Lind", "1,200.50", False), ("1,200.50", "Ada Lind", True)],
        ),
    ],
)
def test_a_row_may_be_respelled_corrected_or_swapped(tmp_path, change, expected):
    write_run(tmp_path, result("paid", [], [pair("Ada Lind paid 1,200.50 in 1984.", "Ada Lind", "1,200.50")]))
    fill_in(tmp_path, change)

    assert [(s.instance.head_name, s.instance.tail_name, s.positive) for s in decisions(tmp_path)] == expected


def test_a_row_read_again_does_not_override_the_page(tmp_path):
    write_run(tmp_path, result("founder", [], [ADA, BO]))
    fill_in(tmp_path, {"label": "yes"})
    decisions(tmp_path)
    append_answers(tmp_path, [Answer("founder", ADA, "no")])
    fill_in(tmp_path, {}, {"label": "yes"})

    assert said(tmp_path) == {("founder", "Ada"): False, ("founder", "Bo"): True}
    assert len(read_log(tmp_path)) == 3


def test_every_bad_row_of_the_sheet_is_named(tmp_path):
    write_run(tmp_path, result("founder", [], [ADA, BO]))
    fill_in(tmp_path, {"label": "perhaps so"}, {"label": "yes", "head": "Nobody"})

    with pytest.raises(AdasreError, match=r"(?s)2 faults.*to-review\.csv, row 2.*row 3.*Nobody"):
        decisions(tmp_path)
