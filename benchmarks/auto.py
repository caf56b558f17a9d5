"""What `adasre evaluate` does not measure of `auto`: absent relations, answers, denials, calibration and its parts."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import get_args

import numpy as np

from adasre.cli.running import run_job
from adasre.config import load_settings
from adasre.core.instances import Seed
from adasre.core.progress import SILENT
from adasre.encoding.model import load_model
from adasre.encoding.vectors import encoded
from adasre.evaluation.benchmark import DRAWS, Benchmark, Episode, by_relation, draw_episodes
from adasre.evaluation.evaluate import build_testbed
from adasre.evaluation.metrics import Outcome, paired_difference, summarise
from adasre.evaluation.protocols import PROTOCOLS
from adasre.evaluation.tables import Table, cell
from adasre.evaluation.testbed import Testbed, play_all
from adasre.matching import chain
from adasre.matching.learning import expand
from adasre.methods.auto.method import Auto, Part
from adasre.reading import read_labelled

ABSENT = ("P59", "P412", "P2094", "P177", "P413")
DENIALS = Path(__file__).parent.parent / "tests" / "data" / "denials.jsonl"
BANDS = np.array([0.1, 0.3, 0.5, 0.7, 0.9, 1])


class Measurements:
    def __init__(self, data: Path, model: str, precision: str, draws: int) -> None:
        self.model, self.settings, self.draws = load_model(model), load_settings({"precision": precision}), draws
        self.benchmark = cache(lambda name: PROTOCOLS[name](str(data / name)))
        self.testbed = cache(lambda name: self.build(self.five_seeds(self.benchmark(name))))

    def build(self, benchmark: Benchmark) -> Testbed:
        return build_testbed(benchmark, self.model, self.settings, [Auto()], SILENT)

    def five_seeds(self, benchmark: Benchmark) -> Benchmark:
        episodes = [episode for episode in benchmark.first_draws(self.draws).episodes if len(episode.seeds) == 5]
        return replace(benchmark, episodes=episodes, old_episodes=())

    def absent(self) -> Table:
        episodes = [one for one in self.five_seeds(self.benchmark("fewrel")).episodes if one.relation in ABSENT]
        testbed = self.build(replace(self.benchmark("docred"), episodes=episodes).without_types())
        outcomes = play_all(testbed, {"auto": Auto()})
        rows = [[name, [one.accepted for one in outcomes if one.relation == name]] for name in ABSENT]
        note = f"Median: {np.median([one.accepted for one in outcomes]):g}."
        return Table("Absent relations", note, ["Relation", "Matches in each draw"], rows)

    def answers(self) -> Table:
        testbed = self.testbed("docred")
        outcomes = [one for episode in testbed.episodes for one in self._answered(testbed, episode)]
        gain = paired_difference(outcomes, "after", "before", "others")
        rows = [[one.method, one.queries, one.mean_f1] for one in summarise(outcomes)]
        return Table("20 answers", f"Gain: {cell(gain.mean)} {cell(gain.interval)}.", ["", "Pairs", "`mean_f1`"], rows)

    def _answered(self, testbed: Testbed, episode: Episode) -> Iterator[Outcome]:
        task, truth = testbed.task(episode), testbed.truth["corpus"][episode.relation]
        reader = testbed.reader("corpus")
        before = expand(Auto(), task, reader)
        asked = before.questions.rows
        answers = [Seed(task.relation.name, testbed.benchmark.corpus[row].instance, truth[row]) for row in asked]
        relation = replace(task.relation, answers=answers)
        ahead, back, refused = (
            encoded(instances, self.model, precision=self.settings.precision)
            for instances in (
                relation.examples,
                [one.reversed() for one in relation.examples],
                relation.counter_examples,
            )
        )
        task = replace(task, relation=relation, seeds=ahead, reversed_seeds=back, counter_examples=refused)
        for label, expansion in (("before", before), ("after", expand(Auto(), task, reader))):
            for kind, left_out in (("others", asked), ("all", asked[:0])):
                rows, true = (np.setdiff1d(one, left_out) for one in (expansion.matches.rows, np.flatnonzero(truth)))
                yield Outcome(label, 5, kind, episode.relation, episode.draw, truth[rows].sum(), len(rows), len(true))

    def denials(self) -> Table:
        roles = [json.loads(line)["role"] for line in DENIALS.read_text(encoding="utf-8").splitlines()]
        parts = {role: [] for role in roles}
        for role, row in zip(roles, read_labelled(str(DENIALS)), strict=True):
            parts[role].append(row)
        episodes = draw_episodes(by_relation(parts.pop("seed")), [5], 1)
        testbed = self.build(Benchmark("denials", [*parts["affirmed"], *parts["denied"]], parts, episodes))
        rows = [
            [label, *(sum(one.correct for one in play_all(bed, {"": Auto()}) if one.queries == kind) for kind in parts)]
            for label, bed in (("default", testbed), ("none", replace(testbed, verifying=None)))
        ]
        return Table("Denials", "Accepted, of 100 each.", ["Verifier", *parts], rows)

    def reliability(self) -> Table:
        rows = []
        for name, kind in (("docred", "corpus"), ("fewrel", "open")):
            testbed, scores, truths = self.testbed(name), [], []
            for episode in testbed.episodes:
                matcher = testbed.learn(Auto(), episode)
                scores.append(chain.score(matcher, testbed.queries[kind], testbed.reader(kind)))
                truths.append(testbed.truth[kind][episode.relation])
            score, truth = np.concatenate(scores), np.concatenate(truths)
            count, stated, right = (np.histogram(score, BANDS, weights=w)[0] for w in (None, score, 1.0 * truth))
            bands = zip(count, 100 * stated / count.clip(1), 100 * right / count.clip(1), strict=True)
            rows.append([name, *(f"{said:.0f} / {found:.0f} ({pairs:,})" for pairs, said, found in bands)])
        columns = ["Set", *(f"{low:g} to {high:g}" for low, high in pairwise(BANDS))]
        return Table(
            "Reliability", "The mean score / the share that is right, in percent, and the pairs.", columns, rows
        )

    def parts(self) -> Table:
        variants = {"refitting": Auto(rounds=0), **{part: Auto(without=(part,)) for part in get_args(Part)}}
        testbeds = map(self.testbed, ("docred", "fewrel"))
        outcomes = [one for testbed in testbeds for one in play_all(testbed, {"all": Auto(), **variants})]
        gains = {
            part: [paired_difference(outcomes, "all", part, kind) for kind in ("corpus", "open")] for part in variants
        }
        rows = [[part, *map(cell, gains[part])] for part in variants]
        return Table(
            "What each part gives", "`mean_f1` with it less without it.", ["Part", "`docred`", "`fewrel` open"], rows
        )


def main(
    data: Path, model: str = "base", precision: str = "auto", draws: int = DRAWS, only: list[str] | None = None
) -> None:
    """DATA holds the folders docred and fewrel."""
    measurements = Measurements(data, model, precision, draws)
    for name in only or ("absent", "answers", "denials", "reliability", "parts"):
        print(getattr(measurements, name)().markdown(), flush=True)


if __name__ == "__main__":
    run_job(main)
