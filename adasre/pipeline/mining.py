"""A whole run: prepare, encode, expand, collect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from adasre import storage
from adasre.config import Settings
from adasre.errors import AdasreError
from adasre.instances import Seed
from adasre.methods.interface import Method
from adasre.methods.registry import configure
from adasre.outputs import RelationResult, RunSummary, collect_answers, write_outputs
from adasre.pipeline import run_folder
from adasre.pipeline.collect import collect
from adasre.pipeline.expand import Expanded, Expanding, write_examples
from adasre.pipeline.job import Job
from adasre.pipeline.prepare import Corpus, fingerprint_files
from adasre.pipeline.relations import relations_of, shortage
from adasre.pipeline.runner import Failure
from adasre.pipeline.seed_types import typed_from_corpus
from adasre.pipeline.seeding import given_seeds, ground_seeds


@dataclass(frozen=True)
class Outcome:
    results: Sequence[RelationResult]
    failures: Mapping[str, str]  # why a relation has no result
    notes: Sequence[str]
    record: Mapping[str, Any]  # what run.json holds

    def remarks(self) -> list[str]:
        """What the user should hear when the run ends."""
        pairs = self.record["pairs"]["corpus"]
        return [*self.notes, *(remark for result in self.results for remark in result.remarks(pairs))]


def run(job: Job) -> Outcome:
    settings = job.settings
    settings.require("corpus", "seeds")
    run_folder.check_owned(settings.out)
    method, given = method_of(settings), given_seeds(settings)
    answers = collect_answers(settings.out)
    corpus = job.read_corpus()
    job.model.check_readable(seed.instance.text for seed in given.seeds)
    run_folder.claim(settings.out)

    corpus = job.with_all_pairs(corpus)
    with job.timed("seeds"):
        grounded = ground_seeds(given, corpus, job)
    for note in grounded.notes:
        job.reporter.note(note)
    inputs = {source: fingerprint_files(source) for source in settings.seeds if isinstance(source, str)}
    return mine(job, method, job.sampled(corpus), grounded.seeds, answers, inputs, grounded.notes)


def method_of(settings: Settings) -> Method:
    return configure(settings.method, settings.method_settings, settings.preset)


def mine(
    job: Job,
    method: Method,
    corpus: Corpus,
    seeds: Sequence[Seed],
    answers: Sequence[Seed],
    seed_files: Mapping[str, str],
    seed_notes: Sequence[str] = (),
) -> Outcome:
    """Everything after the input has been read."""
    settings = job.settings
    relations = relations_of(seeds, typed_from_corpus(answers, corpus.pairs), settings.relations)
    failures = {one.name: f"After your answers, {why}" for one in relations if (why := shortage(one))}
    relations = [relation for relation in relations if relation.name not in failures]
    examples, lessons = write_examples(relations, settings.cache)
    encoded = job.encode(corpus.pairs, examples)

    with job.timed("expand"):
        expanding = Expanding(job.encoding, corpus.pairs, examples, lessons, method, settings.min_score)
        outcomes = list(zip(relations, expanding.results(job.runner, job.reporter), strict=True))
    failures |= {relation.name: outcome.reason for relation, outcome in outcomes if isinstance(outcome, Failure)}
    learned = [(relation, outcome) for relation, outcome in outcomes if isinstance(outcome, Expanded)]
    if not learned:
        raise AdasreError(f"No relation could be learned, and {settings.out} is as it was.\n{listed(failures)}")

    notes = list(corpus.notes)
    with run_folder.staging(settings.out) as staged:
        with job.timed("collect"):
            results = collect(learned, corpus.pairs, job.encoding, settings.keep)
            name = settings.corpus if isinstance(settings.corpus, str) else ""
            summary = RunSummary(method.name, settings.model, len(corpus.pairs), name, [*notes, *seed_notes], failures)
            write_outputs(staged, results, summary)
        pairs = {"corpus": len(corpus.pairs), "examples": len(examples), "encoded": encoded}
        record = {
            **_provenance(job, method),
            "inputs": {"corpus": corpus.fingerprint, "seeds": seed_files},
            "pairs": {**pairs, "reused": len(corpus.pairs) + len(examples) - encoded},
            "timings": job.timings,
            "relations": {
                result.relation: {
                    "matches": len(result.matches),
                    "seconds": round(one.seconds, 3),
                    "worker": one.worker,
                }
                for result, (_, one) in zip(results, learned, strict=True)
            },
            "failures": failures,
            "corpus": corpus.record(),
        }
        run_folder.write_record(staged, record, seeds)
        if len(collect_answers(settings.out)) > len(answers):  # the old to-review.csv is about to be replaced
            notes.append("Answers given during the run are kept, and the next run will learn from them.")
        if run_folder.publish(staged, settings.out, complete=not failures):
            notes.append(f"The last complete result is in {storage.join(settings.out, run_folder.LAST_GOOD)}.")
    return Outcome(results, failures, notes, record)


def listed(failures: Mapping[str, str]) -> str:
    return "\n".join(f'"{relation}" failed. {reason}' for relation, reason in failures.items())


def _provenance(job: Job, method: Method) -> dict[str, Any]:
    model, hardware = job.model, job.encoding.hardware
    return {
        "adasre": version("adasre"),
        "settings": job.settings.record(),
        "method": {"name": method.name, "settings": repr(method)},
        "model": {
            "name": model.name,
            "backbone": model.backbone,
            "revision": model.revision,
            "fingerprint": model.fingerprint,
        },
        "hardware": {"device": hardware.device, "precision": hardware.precision, "workers": hardware.workers},
    }
