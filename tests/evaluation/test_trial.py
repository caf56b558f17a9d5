"""The fair trial, on scripted episodes, and through the command with real small models."""

import json
from dataclasses import replace

import numpy as np
import pytest

from adasre.evaluation.benchmark import Episode
from adasre.evaluation.metrics import Outcome
from adasre.evaluation.trial import design, report
from adasre.evaluation.trial.arms import Played, Selection
from adasre.outputs.signatures import EVALUATION, kind_of
from tests.conftest import SMALL_VERIFIER, TINY_MODEL
from tests.evaluation.sentences import write_fewrel

RELATIONS = {f"tight {n}": 0.72 for n in range(3)} | {f"loose {n}": 0.55 for n in range(5)}  # each one's best α


class Scripted:
    """Stands for the episodes. F1 falls with α's distance from the relation's own, and only Eq. 3 with P = 2 helps."""

    def __init__(self):
        self.testbed = self
        self.episodes = [Episode(name, draw, (None,) * 5, None) for name in RELATIONS for draw in range(3)]

    def gather(self, title, works):
        return [(arm, [self.play(arm, one) for one in episodes]) for arm, (_, episodes) in works.items()]

    def play(self, arm, episode):
        method = arm.method
        f1 = 80 - round(100 * abs(method.threshold - RELATIONS[episode.relation]))
        f1 += 5 * arm.knows_labels + 3 * (getattr(method, "places", 0) == 2) - 2 * method.weighted
        f1 += 15 * (episode.draw == 0 and method.threshold == 0.6)  # luck, which no other draw has
        right = Selection(episode.relation, 1, np.array([True, True, False]), np.array([1.2, 1.2, 0.6]), -1, False, 0)
        wrong = replace(right, phase=2, is_right=np.array([False]), weights=np.ones(1), loss_change=1, is_capped=True)
        return Played(Outcome("", 5, "open", episode.relation, episode.draw, f1, 100, 100), [right, wrong])


@pytest.fixture(scope="module")
def tables():
    return {name: table.rows for name, table in report.tables("made up", design.FairTrial(Scripted()).run()).items()}


def test_the_oracle_knows_each_relations_threshold_and_not_an_episodes_luck(tables):
    mean_f1 = {arm: figure for arm, figure, _ in tables["bounds"]}
    assert mean_f1["best single α"] == pytest.approx(80 - (5 * 5 + 12 * 3) / 8 + 15 / 3)
    # The lucky draw misleads the loose relations' other two into α = 0.6, which costs them 5 points.
    assert mean_f1["oracle's α"] == pytest.approx(80 - 5 * 5 / 8 * 2 / 3)
    assert mean_f1["oracle's weights"] == pytest.approx(mean_f1["best single α"] + 5)
    assert mean_f1["both oracles"] == pytest.approx(mean_f1["oracle's α"] + 5)


def test_each_claim_gets_the_verdict_of_its_best_arm(tables):
    verdicts = {difference: first_feedback for _, difference, first_feedback, *_ in tables["claims"]}
    assert verdicts["Eq. 3 − best single α"] == "**held**: +3.0 [3.0, 3.0]"
    assert verdicts["Eq. 2 − best single α"] == "not shown: +0.0 [0.0, 0.0]"
    assert verdicts["Eq. 3 and 6 − best single α"] == "**held**: +1.0 [1.0, 1.0]"
    assert verdicts["Eq. 6 at the loose α − loose α"] == "**reversed**: -2.0 [-2.0, -2.0]"
    assert verdicts["P = 1 − P = 2"] == "**reversed**: -3.0 [-3.0, -3.0]"


def test_headroom_is_counted_from_the_arm_that_a_mechanism_has_to_beat(tables):
    headroom = {difference: gain for _, difference, *_, gain in tables["claims"]}
    assert headroom["Eq. 6 at the loose α − loose α"] == headroom["Eq. 6 − best single α"] == "+5.0 [5.0, 5.0]"


def test_feedback_that_always_tells_right_from_wrong_gets_full_marks(tables):
    perfect = "100.0 [100.0, 100.0]"
    assert tables["feedback"][1] == ["One seed, even", 100, 0, 75, [24, 24], [0, 100], perfect, perfect]


def test_the_command_plays_every_arm(command, tmp_path, monkeypatch):
    for name, values in {"THRESHOLDS": (0.6, 0.9), "RATES": (1.0,), "TEMPERATURES": (1.0,)}.items():
        monkeypatch.setattr(design, name, values)
    write_fewrel(tmp_path / "data", ["river", "team"], ["owner", "spouse"])
    flags = "--data", "data", "--out", "out", "--draws", 2, "--model", TINY_MODEL, "--verifier", SMALL_VERIFIER
    status, said = command("evaluate", "fewrel", "--trial", *flags)
    assert status == 0 and "Oracle's headroom" in said
    found = json.loads((tmp_path / "out/trial.json").read_bytes())
    mean_f1 = {row["Arm"]: row["`mean_f1`"] for row in found["bounds"]["rows"]}
    assert min(mean_f1["oracle's weights"], mean_f1["best single α"]) > mean_f1["seeds alone"] > 0
    capped = {row["Feedback"]: row["Cap binds"] for row in found["feedback"]["rows"]}
    assert capped["Paper's values"] > 50 and capped["Verdicts, even"] == 0
    assert {kind_of(tmp_path / "out" / name) for name in ("trial.json", "trial.md")} == {EVALUATION}  # may be replaced
