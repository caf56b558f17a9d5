import json
import os
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from adasre.core.errors import AdasreError
from adasre.core.progress import SILENT
from adasre.encoding.encoder import Encoder
from adasre.encoding.model import load_model
from adasre.training.pretrain import Pretraining, Recipe
from tests.conftest import TINY_MODEL
from tests.encoding.samples import example_instances
from tests.support import ROOT, mine, wait_for
from tests.training.labelled import write_labelled

STEPS = 120


def losses(folder):
    events = EventAccumulator(str(folder))
    events.Reload()
    return {event.step: event.value for event in events.Scalars("loss")}


def has_checkpoint(out):
    """One counts only once Ray Train has listed it."""
    return any(
        "checkpoint_2" in path.read_text() for path in out.glob("checkpoints/*/checkpoint_manager_snapshot.json")
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The job, on two workers, killed with all its processes after a checkpoint and then run again."""
    folder = tmp_path_factory.mktemp("pretrain")
    flags = ["--data", write_labelled(folder / "rows.jsonl"), "--out", folder / "model", "--model", TINY_MODEL]
    command = [sys.executable, ROOT / "jobs/pretrain.py", *flags, "--finetune", f"--steps={STEPS}", "--workers=2"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
        wait_for(lambda: first.poll() is not None or has_checkpoint(folder / "model"))
        for process in [psutil.Process(first.pid), *psutil.Process(first.pid).children(recursive=True)]:
            os.kill(process.pid, signal.SIGKILL)
    assert not (folder / "model" / "model.json").exists()
    second = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert second.returncode == 0, second.stderr
    return folder / "model", second.stdout + second.stderr


def test_two_workers_train_and_the_loss_falls(trained):
    out, _ = trained
    [stage] = out.glob("tensorboard/finetune-*")
    curve = losses(stage)

    assert json.loads((out / "model.json").read_text())["training"]["workers"] == 2
    assert sorted(curve) == list(range(1, STEPS + 1))
    assert np.mean(list(curve.values())[-8:]) < 0.8 * np.mean(list(curve.values())[4:12])


def test_a_killed_training_resumes_from_its_checkpoint(trained):
    _, log = trained

    assert f"step {STEPS} of {STEPS}" in log
    assert f"step {STEPS // 4} of {STEPS}" not in log


def test_a_private_ray_trains_without_a_dashboard_and_without_complaint(trained):
    _, log = trained

    assert "Traceback" not in log and "PlacementGroupCleaner" not in log


def test_the_folder_is_a_model_with_its_own_vectors_heads_and_threshold(trained, tmp_path):
    model, instances = load_model(str(trained[0])), example_instances(5)
    tuned, plain = (Encoder(one, "cpu", "fp32").states(instances) for one in (model, load_model(TINY_MODEL)))

    assert (tuned - plain).abs().max() > 0.05
    assert {"siamese.weights", "classifier.start", "threshold.adasre-soft", "bank"} <= set(model.prior)
    assert len(mine(tmp_path, model=str(trained[0])).matches) > 0


def test_a_finished_model_is_never_overwritten(trained):
    with pytest.raises(AdasreError, match="already holds a finished model"):
        Pretraining(Recipe(["rows.jsonl"], TINY_MODEL), trained[0], None, SILENT)


def test_too_few_relations_are_refused_before_any_work(tmp_path):
    rows = write_labelled(tmp_path / "rows.jsonl", relations=3)

    with pytest.raises(AdasreError, match="has 3 relations with 20 rows or more"):
        Pretraining(Recipe([str(rows)], TINY_MODEL), tmp_path / "model", None, SILENT)
    assert not (tmp_path / "model").exists()
