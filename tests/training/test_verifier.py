import subprocess
import sys
from random import Random

import numpy as np

from adasre.training.statements import statement
from adasre.verifying.entailment import Entailment
from adasre.verifying.model import load_verifier
from tests.conftest import SMALL_VERIFIER, TINY_MODEL
from tests.support import ROOT
from tests.training.labelled import write_labelled

NAMES = ["Ana", "Boris", "Carla", "Dmitri", "Elena", "Farid", "Greta", "Hugo"]


def test_the_job_writes_a_verifier_that_reads_better(tmp_path):
    flags = ["--data", write_labelled(tmp_path / "rows.jsonl"), "--out", tmp_path / "verifier", "--model", TINY_MODEL]
    command = [sys.executable, ROOT / "jobs/train_verifier.py", *flags, "--verifier", SMALL_VERIFIER]
    done = subprocess.run([*command, "--steps=20", "--workers=1"], capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr
    random = Random(0)
    readings = [statement(random, NAMES, any_relation=False) for _ in range(120)]
    signs = np.array([1 if is_stated else -1 for _, _, is_stated in readings])

    def loss(name):
        verdicts = Entailment(load_verifier(name), "cpu", "fp32").verdicts([reading[:2] for reading in readings])
        return np.logaddexp(0, -signs * verdicts).mean()

    assert 0.3 < (signs > 0).mean() < 0.7
    assert loss(str(tmp_path / "verifier")) < 0.95 * loss(SMALL_VERIFIER)
