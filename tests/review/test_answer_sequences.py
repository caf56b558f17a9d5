"""Random sequences of all that a person can do to a run's answers, against a simple model of the rule."""

import random
import shutil

import pytest

import adasre
from adasre.outputs.tables import read_matches
from tests.review.reviewing import PAIRS, Page, everywhere, exported, save_sheet, scores, sheet_rows, small_run

STEPS = 40
BUSY = [("Ada", "Acme"), ("Acme", "Ada"), ("Eva", "Fiat"), ("Fiat", "Eva")]  # few pairs, so that answers collide


class Model:
    def __init__(self):
        self.answers = []  # standing, oldest first: names, label, and the sheet's row or None
        self.sheet, self.seen = {}, {}  # the labels by row, now and when a command last ran
        self.sheets = 0
        self.alone = {}  # each pair's score when the extractor last knew no answer about it

    def look_at_sheet(self):
        for names, label in self.sheet.items():
            if label != self.seen.get(names):
                row = self.sheets, names
                self.answers = [answer for answer in self.answers if answer[2] != row]
                self.answers += [(names, label, row)] if label else []
        self.seen = dict(self.sheet)

    def answer(self, names, label):
        self.look_at_sheet()
        if label != "undo":
            self.answers.append((names, label, None))
        elif about := [place for place, answer in enumerate(self.answers) if answer[0] == names]:
            del self.answers[about[-1]]

    def decisions(self):
        self.look_at_sheet()
        decisions = {}
        for names, label, _ in self.answers:
            decisions |= {names: False, names[::-1]: True} if label == "swap" else {names: label == "yes"}
        return decisions

    def trained(self, stored):
        self.alone |= {names: stored.get(names) for names in PAIRS.keys() - self.decisions().keys()}
        self.sheet, self.seen, self.sheets = {}, {}, self.sheets + 1

    def graph(self):
        answered = {names: "answer" if positive else None for names, positive in self.decisions().items()}
        return {names: score for names, score in (self.alone | answered).items() if score}


def edit_sheet(run, model, chance):
    """Of a busy sentence's row, which is added if the sheet has none. A swap exchanges its head and tail."""
    rows, names = sheet_rows(run), chance.choice(BUSY)
    asked = PAIRS[names]
    if not (found := [row for row in rows if row["sentence"] == asked.text]):
        rows.append(row := {"relation": "founder", "sentence": asked.text, "head": names[0], "tail": names[1]})
    else:
        [row] = found
    is_question = bool(row.get("score"))
    if is_question:
        names = next(
            names
            for names in BUSY
            if PAIRS[names].text == asked.text and str(PAIRS[names].head.start) == row["head_start"]
        )
    else:
        names = row["head"], row["tail"]
    label = chance.choice(["yes", "no", "?", *(["swap", ""] if is_question else [])])
    row["head"], row["tail"], row["label"] = (*names[::-1], "yes") if label == "swap" else (*names, label)
    chance.shuffle(rows)
    save_sheet(run, rows)
    model.sheet[names] = label if label not in ("?", "") else None


@pytest.mark.parametrize("seed", range(6))
def test_the_latest_answer_wins_after_any_sequence(tmp_path, seed):
    chance, model, run = random.Random(seed), Model(), tmp_path / "run"
    small_run(run)
    model.trained(scores(read_matches(run)))
    page, done = Page(run), []

    for step in range(STEPS):
        done += chance.choices(["yes", "no", "swap", "undo", "sheet", "copy", "retrain"], [2, 2, 2, 6, 8, 1, 3])
        if done[-1] == "sheet":
            edit_sheet(run, model, chance)
        elif done[-1] == "copy":
            run = shutil.copytree(run, tmp_path / f"copy-{step}", copy_function=shutil.copy)
            page = Page(run)
        elif done[-1] == "retrain":
            assert page.send("retrain")["unlearned"] == 0, done
            [saved] = adasre.load(run).extractors
            assert {
                (one.instance.head_name, one.instance.tail_name): one.positive for one in saved.relation.answers
            } == model.decisions(), done
            model.trained(scores(read_matches(run)))
        else:
            names = chance.choice(BUSY)
            page.answer(names, done[-1])
            model.answer(names, done[-1])
        if chance.random() < 0.6:  # not always, as a command takes the sheet into the log
            assert (everywhere(run) if step % 5 == 0 else exported(run)) == model.graph(), done
            assert page.history() == {names: label for names, label, _ in model.answers}, done
