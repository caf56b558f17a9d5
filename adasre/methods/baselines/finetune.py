"""The classifier on the seeds alone."""

from dataclasses import dataclass
from typing import ClassVar

from adasre.methods.fitting import ClassifierMethod, Learner
from adasre.methods.interface import Learned, Task
from adasre.methods.settings import Positive, Rate, Share, Size


@dataclass(frozen=True)
class Finetune(ClassifierMethod):
    name: ClassVar[str] = "finetune"

    epochs: Size = 50
    learning_rate: Positive = 0.003
    negative_weight: Positive = 10.0
    decay: Rate = 0.1
    cut: Share = 0.5

    def learn(self, task: Task) -> Learned:
        learner = Learner(self, task)
        return Learned(learner.extractor(learner.fit(learner.seeds)))
