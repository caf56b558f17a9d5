"""What `adasre evaluate` does not measure of `auto`: absent relations, answers, denials, calibration and its parts."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np

from adasre.cli.running import run_job
from adasre.encoding.model import load_model
from adasre.encoding.vectors import encoded
from adasre.evaluation.benchmark import DRAWS, Benchmark, Episode, by_relation, draw_episodes
from adasre.evaluation.metrics import Outcome, paired_difference, summarise
from adasre.evaluation.protocols import PROTOCOLS
from adasre.evaluation.tables import Table, cell
from adasre.evaluation.testbed import Testbed, play_all
from adasre.matching import chain
from adasre.methods.auto.method import Auto, Part
from adasre.reading import read_labelled

ABSENT = ("P59", "P412", "P2094", "P177", "P413")
DENIALS = Path(__file__).parent.parent / "tests" / "data" / "denials.jsonl"
FOLDERS = {"trex": "", "semeval": "semeval2010"}
SCORE_BINS = np.linspace(0.1, 1, 10)


class Measurements:
    def __init__(self, data: Path, model: str, out: Path) -> None:
        self.data, self.model, self.out = data, load_model(model), out
        self.benchmark = cache(lambda name: PROTOCOLS[name](str(data / FOLDERS.get(name, name))))
        self.testbed = cache(lambda name: self.build_testbed(self.benchmark(name)))

    def encoded(self, instances):
        return encoded(instances, self.model)

    def build_testbed(self, benchmark: Benchmark) -> Testbed:
        return Testbed.of(benchmark, self.encoded, self.model.prior)

    def absent(self) -> Table:
        episodes = [one for one in five_seeds(self.benchmark("fewrel").episodes) if one.relation in ABSENT]
        testbed = self.build_testbed(replace(self.benchmark("docred"), episodes=episodes).without_types())
        outcomes = play_all(testbed, {"auto": Auto()})
        rows = [[name, [one.accepted for one in outcomes if one.relation == name]] for name in ABSENT]
        note = f"Median: {np.median([one.accepted for one in outcomes]):g}."
        return Table("Absent relations", note, ["Relation", "Matches in each draw"], rows)

    def answers(self) -> Table:
        testbed, corpus = self.testbed("docred"), [row.instance for row in self.benchmark("docred").corpus]
        outcomes = [one for episode in five_seeds(testbed.episodes) for one in self._answered(testbed, corpus, episode)]
        gain = paired_difference(outcomes, "after", "before", "others")
        rows = [[one.method, one.queries, one.mean_f1] for one in summarise(outcomes)]
        return Table("20 answers", f"Gain: {cell(gain.mean)} {cell(gain.interval)}.", ["", "Pairs", "`mean_f1`"], rows)

    def _answered(self, testbed: Testbed, corpus: list, episode: Episode) -> Iterator[Outcome]:
        task, truth = testbed.task(episode), testbed.truth["corpus"][episode.relation]
        before = chain.expand(Auto(), task)
        asked = before.questions.rows
        seeds = [*episode.seeds, *(corpus[row] for row in asked[truth[asked]])]
        both_ways = self.encoded([*seeds, *(seed.reversed() for seed in seeds)])
        ahead, back = map(both_ways.select, np.arange(2 * len(seeds)).reshape(2, -1))
        refused, reviewed = task.corpus.select(asked[~truth[asked]]), len(seeds) - len(episode.seeds)
        task = replace(task, seeds=ahead, reversed_seeds=back, counter_examples=refused, reviewed=reviewed)
        for label, expansion in (("before", before), ("after", chain.expand(Auto(), task))):
            for kind, left_out in (("others", asked), ("all", asked[:0])):
                rows, true = (np.setdiff1d(one, left_out) for one in (expansion.matches.rows, np.flatnonzero(truth)))
                yield Outcome(label, 5, kind, episode.relation, episode.draw, truth[rows].sum(), len(rows), len(true))

    def denials(self) -> Table:
        roles = [json.loads(line)["role"] for line in DENIALS.read_text(encoding="utf-8").splitlines()]
        parts = {role: [] for role in roles}
        for role, row in zip(roles, read_labelled(str(DENIALS)), strict=True):
            parts[role].append(row)
        episodes = draw_episodes(by_relation(parts.pop("seed")), [5], 1)
        testbed = self.build_testbed(Benchmark("denials", [*parts["affirmed"], *parts["denied"]], parts, episodes))
        outcomes = play_all(testbed, {"`auto`": Auto(), "without the denial signal": Auto(without=("denials",))})
        rows = [
            [label, *(sum(one.correct for one in outcomes if (one.method, one.queries) == (label, k)) for k in parts)]
            for label in dict.fromkeys(one.method for one in outcomes)
        ]
        return Table("Denials", "Accepted, of 100 each.", ["Method", *parts], rows)

    def reliability(self) -> Table:
        from matplotlib.figure import Figure

        figure, rows = Figure(figsize=(4.6, 4.2), layout="constrained"), []
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
        for name in ("docred", "fewrel", "trex", "semeval"):
            testbed, scores, truths = self.testbed(name), [], []
            for episode in five_seeds(testbed.episodes, 2):
                task = testbed.task(episode)
                others = ~np.isin(task.corpus.key, task.seeds.key)
                scores.append(chain.score(chain.learn(Auto(), task), task.corpus)[others])
                truths.append(testbed.truth["corpus"][episode.relation][others])
            score, truth = np.concatenate(scores), np.concatenate(truths)
            count, stated, right = (np.histogram(score, SCORE_BINS, weights=w)[0] for w in (None, score, 1.0 * truth))
            shown = count >= 20
            axes.plot(stated[shown] / count[shown], right[shown] / count[shown], marker="o", label=name)
            rows.append([name, int(count.sum()), float(100 * np.abs(stated - right).sum() / count.sum())])
        axes.set(xlabel="Score", ylabel="Share that is right", xlim=(0, 1), ylim=(0, 1))
        axes.legend(frameon=False)
        figure.savefig(self.out / "reliability.png", dpi=110)
        return Table("Reliability", "Corpus pairs scored 0.1 or more.", ["Set", "Pairs", "Mean gap, points"], rows)

    def rounds(self) -> Table:
        rows = []
        for name in ("trex", "semeval"):
            testbed = replace(self.testbed(name), episodes=five_seeds(self.testbed(name).episodes, 2))
            gain = paired_difference(play_all(testbed, {"all": Auto(), "none": Auto(rounds=0)}), "all", "none", "open")
            rows.append([name, f"{gain.mean:+.1f} {cell(gain.interval)}"])
        return Table("Self-training elsewhere", "As for the parts.", ["Set", "Gain on the open queries"], rows)

    def parts(self) -> Table:
        variants = {
            "self-training": Auto(rounds=0),
            "the adapted cut": Auto(cut=0.5),
            **{part: Auto(without=(part,)) for part in get_args(Part)},
        }
        testbeds = [
            replace(one, episodes=five_seeds(one.episodes, 2)) for one in map(self.testbed, ("docred", "fewrel"))
        ]
        outcomes = [one for testbed in testbeds for one in play_all(testbed, {"all": Auto(), **variants})]
        kinds = ("corpus", "closed", "open")
        gains = {part: [paired_difference(outcomes, "all", part, kind) for kind in kinds] for part in variants}
        rows = [[part, *(f"{gain.mean:+.1f} {cell(gain.interval)}" for gain in gains[part])] for part in variants]
        columns = ["Part", "`docred`", "`fewrel` closed", "`fewrel` open"]
        return Table("What each part gives", "`mean_f1` with it less without it, over two draws.", columns, rows)


def five_seeds(episodes, draws: int = DRAWS) -> list[Episode]:
    return [episode for episode in episodes if len(episode.seeds) == 5 and episode.draw < draws]


def main(data: Path, model: str = "base", only: list[str] | None = None, out: Path = Path()) -> None:
    """DATA holds the folders docred, fewrel and semeval2010, and trex.jsonl.gz. The plot goes to --out."""
    measurements = Measurements(data, model, out)
    for name in only or ("absent", "answers", "denials", "reliability", "parts", "rounds"):
        print(getattr(measurements, name)().markdown(), flush=True)


if __name__ == "__main__":
    run_job(main)
