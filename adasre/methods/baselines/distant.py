"""Distant supervision: the classifier on the seeds and every corpus instance with a seed's entity pair."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from adasre.methods.corpus import selectable, sharing_a_pair
from adasre.methods.fitting import ClassifierMethod, Learner
from adasre.methods.interface import Learned, Task
from adasre.methods.settings import Positive, Rate, Share, Size
from adasre.methods.tracing import plain_step


@dataclass(frozen=True)
class Distant(ClassifierMethod):
    name: ClassVar[str] = "distant"

    epochs: Size = 50
    learning_rate: Positive = 0.003
    negative_weight: Positive = 10.0
    decay: Rate = 0.1
    cut: Share = 0.5

    def learn(self, task: Task) -> Learned:
        learner, rows = Learner(self, task), sharing_a_pair(task, task.seeds)
        rows = rows[selectable(task)[rows]]
        classifier = learner.fit(np.concatenate([learner.seeds, learner.inputs(rows)]))
        return Learned(learner.extractor(classifier), [plain_step(1, 1, 0.0, rows, np.ones(len(rows)))])
