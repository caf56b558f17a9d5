"""One trial of a sweep: rerun Algorithm 1, then play episodes of the held-out relations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import yaml

from adasre.config import Settings
from adasre.core.progress import Reporter
from adasre.encoding.model import load_model
from adasre.evaluation.benchmark import shuffled
from adasre.evaluation.evaluate import build_testbed, identify
from adasre.evaluation.testbed import Testbed
from adasre.evaluation.tuning import tuning_benchmark
from adasre.methods.classifier import classifier_base
from adasre.methods.interface import Method
from adasre.methods.registry import configure
from adasre.methods.similarity import similarity_of
from adasre.methods.snowball.adaptive import AdaSRE
from adasre.store.cache import code_version, entry_name
from adasre.training.data import TrainingData, read_training_rows
from adasre.training.sweep_space import Space, method_of
from adasre.training.threshold import draw_episodes, meta_learn

EPISODES_IN_REPORT = 16
METRIC = "mean_f1"


@dataclass(frozen=True)
class Sweep:
    """What all trials share."""

    name: str  # changes with all that decides the result, so that only the same sweep is resumed
    testbed: Testbed
    old_rows: np.ndarray  # of the corpus: those of the relations that are not held out, for Algorithm 1
    old_relations: np.ndarray

    @classmethod
    def prepare(
        cls,
        data: Sequence[str],
        relations: Sequence[str],
        space: Space,
        samples: int,
        draws: int,
        settings: Settings,
        reporter: Reporter,
    ) -> "Sweep":
        """Without `relations`, scores on those that pre-training holds out of the same data."""
        model = load_model(settings.model)
        rows = [row for location in data for row in read_training_rows(location)]
        held_out = relations or TrainingData.split(rows, ", ".join(data)).held_out
        benchmark = tuning_benchmark(rows, held_out, draws)
        benchmark = replace(benchmark, episodes=shuffled(benchmark.episodes, "sweep"))  # so each report has every kind
        old = {
            place: row.relations[0]
            for place, row in enumerate(benchmark.corpus)
            if row.relations and set(row.relations).isdisjoint(held_out)
        }
        testbed = build_testbed(benchmark, model, settings, list(map(configure, space.methods)), reporter)
        identity = entry_name(identify(testbed, model, settings), code_version("training/threshold"), space, samples)
        sweep = cls(
            f"{'+'.join(space.methods)}-{identity[:10]}",
            testbed,
            np.array(list(old), np.int64),
            np.unique(list(old.values()), return_inverse=True)[1],
        )
        for name in space.methods:  # data too small for Algorithm 1 is refused here, and not by every trial
            sweep.with_threshold(configure(name))
        return sweep

    def reports(self, trial: Mapping[str, Any]) -> Iterator[dict[str, float]]:
        """The mean F1 so far, over the closed and the open queries, after every few episodes."""
        method = self.with_threshold(method_of(trial))
        learned = {"learned_threshold": vars(method)["threshold"]} if isinstance(method, AdaSRE) else {}
        outcomes, episodes = [], self.testbed.episodes
        for done, episode in enumerate(episodes, 1):
            outcomes += self.testbed.play(method.name, method, episode)
            if done % EPISODES_IN_REPORT == 0 or done == len(episodes):
                by_kind = {
                    f"{kind}_f1": float(np.mean([one.f1 for one in outcomes if one.queries == kind]))
                    for kind in self.testbed.queries
                }
                yield {METRIC: float(np.mean(list(by_kind.values()))), **by_kind, **learned, "episodes": done}

    def with_threshold(self, method: Method) -> Method:
        if not isinstance(method, AdaSRE):
            return method
        task, old = self.testbed.task(self.testbed.episodes[0]), self.testbed.corpus.select(self.old_rows)
        episodes = draw_episodes(method, classifier_base(task), similarity_of(task), old, self.old_relations)
        return replace(method, threshold=meta_learn(method, episodes))


def best_settings(trial: Mapping[str, Any], report: Mapping[str, Any], model: str) -> bytes:
    """A settings file for `adasre run --config`. It lists every setting, so later defaults don't change it."""
    method = method_of(trial)
    values = vars(method) | ({"threshold": report["learned_threshold"]} if isinstance(method, AdaSRE) else {})
    settings = {"model": model, "method": method.name, "preset": "tuned", "method_settings": values}
    heading = (
        f"# The best trial of a sweep: mean F1 {report[METRIC]:.1f} over {report['episodes']} held-out episodes.\n"
    )
    return (heading + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)).encode()
