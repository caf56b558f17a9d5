"""What finding the mentions costs: `docred` from its raw sentences, beside the same episodes with given mentions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from adasre.cli.running import run_job
from adasre.config import load_settings
from adasre.core.instances import Instance, Labelled, Seed
from adasre.core.progress import SILENT
from adasre.encoding.model import load_model
from adasre.entities import EntityFinder
from adasre.evaluation.benchmark import DRAWS, Benchmark
from adasre.evaluation.evaluate import build_testbed
from adasre.evaluation.metrics import Outcome, summarise
from adasre.evaluation.protocols import docred
from adasre.evaluation.testbed import Testbed, play_all
from adasre.matching import chain
from adasre.methods.interface import Method
from adasre.methods.registry import configure
from adasre.reading import Document


def main(data: str, model: str = "base", method: str = "auto", draws: int = DRAWS) -> None:
    """DATA is the folder of docred's files."""
    given = docred(data).first_draws(draws)
    raw = from_raw_text(given, EntityFinder())
    matched = overlapping([row.instance for row in raw.corpus], given.corpus)
    related = {number for number, row in enumerate(given.corpus) if row.relations}
    print(f"{len(raw.corpus):,} pairs found, {len(given.corpus):,} given.")
    print(f"{len(related & set().union(*matched)) / len(related):.1%} of the pairs with a relation are found.")

    loaded, learner = load_model(model), configure(method)
    as_given, as_found = (build_testbed(one, loaded, load_settings({}), [learner], SILENT) for one in (given, raw))
    with_given = summarise(play_all(as_given, {method: learner}))
    from_raw = summarise(play_by_overlap(as_found, learner, given.corpus, matched))
    print("seeds  given    raw  share")
    for one, other in zip(with_given, from_raw, strict=True):
        print(f"{one.seeds:5} {one.mean_f1:6.1f} {other.mean_f1:6.1f} {other.mean_f1 / one.mean_f1:6.0%}")


def from_raw_text(given: Benchmark, finder: EntityFinder) -> Benchmark:
    """The finder's pairs as the corpus, and seeds with its types, as in a run."""
    texts = dict.fromkeys(row.instance.text for row in given.corpus)
    pairs, _ = finder.candidates(Document(text, text) for text in texts)
    seeds = list(dict.fromkeys(seed for episode in given.episodes for seed in episode.seeds))
    typed, _ = finder.type_seeds([Seed("", seed) for seed in seeds], [""] * len(seeds))
    retyped = {seed: one.instance for seed, one in zip(seeds, typed, strict=True)}
    episodes = [replace(episode, seeds=tuple(retyped[seed] for seed in episode.seeds)) for episode in given.episodes]
    return Benchmark("docred-raw", [Labelled(pair, ()) for pair in pairs], {}, episodes)


def overlapping(found: Sequence[Instance], gold: Sequence[Labelled]) -> list[set[int]]:
    """For each found pair, the gold rows whose head and tail it overlaps. Its document is named by its text."""
    rows = defaultdict(list)
    for number, row in enumerate(gold):
        rows[row.instance.text].append(number)

    def overlaps(pair: Instance, true: Instance) -> bool:
        offset = pair.document_offset or 0
        ends = ((pair.head, true.head), (pair.tail, true.tail))
        return all(ours.start + offset < theirs.end and theirs.start < ours.end + offset for ours, theirs in ends)

    return [{number for number in rows[str(pair.document)] if overlaps(pair, gold[number].instance)} for pair in found]


def play_by_overlap(
    testbed: Testbed, method: Method, gold: Sequence[Labelled], matched: Sequence[set[int]]
) -> Iterator[Outcome]:
    """A true pair counts once however many matches overlap it, and so does a match."""
    for episode in testbed.episodes:
        matcher = testbed.learn(method, episode)
        scores = chain.score(matcher, testbed.corpus, testbed.reader(method, "corpus"))
        true = {number for number, row in enumerate(gold) if episode.relation in row.relations}
        hits = [matched[row] & true for row in chain.accepted(matcher, scores)]
        correct = min(sum(map(bool, hits)), len(set().union(*hits)))
        cell = method.name, len(episode.seeds), "corpus", episode.relation, episode.draw
        yield Outcome(*cell, correct, len(hits), len(true))


if __name__ == "__main__":
    run_job(main)
