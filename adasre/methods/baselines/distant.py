"""Distant supervision: the classifier on the seeds and every corpus instance with a seed's entity pair."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from adasre.methods.baselines.finetune import Finetune
from adasre.methods.corpus import selectable, sharing_a_pair
from adasre.methods.fitting import Learner
from adasre.methods.interface import Learned, Task
from adasre.methods.tracing import plain_step


@dataclass(frozen=True)
class Distant(Finetune):
    name: ClassVar[str] = "distant"

    def learn(self, task: Task) -> Learned:
        learner, rows = Learner(self, task), sharing_a_pair(task, task.seeds)
        rows = rows[selectable(task)[rows]]
        classifier = learner.fit(np.concatenate([learner.seeds, learner.inputs(rows)]))
        return Learned(learner.extractor(classifier), [plain_step(1, 1, 0.0, rows, np.ones(len(rows)))])
