"""A finished run: its results, its extractors on new text, and learning again from its answers."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from adasre.config import Settings, chosen, load_settings, validate
from adasre.core.errors import AdasreError
from adasre.core.instances import Instance
from adasre.core.progress import SILENT, Reporter
from adasre.encoding.devices import choose_device, choose_precision
from adasre.encoding.encode import stored_pairs
from adasre.matching import chain
from adasre.matching.matches import Matches
from adasre.methods.registry import method_class
from adasre.outputs.matches import best_first, concat_matches, matches_table
from adasre.pipeline.collect import fetcher, matches_among
from adasre.pipeline.job import Job
from adasre.pipeline.mining import Input, Mined, method_of, mine
from adasre.reading.prepare import Corpus
from adasre.relations.seeding import given_answers
from adasre.runs import files
from adasre.runs import folder as run_folder
from adasre.runs.answers.overriding import Overrides
from adasre.runs.current import CurrentTables
from adasre.runs.extractors import load_extractors
from adasre.runs.record import current_settings
from adasre.store import storage
from adasre.store.shards import Shards, write_instances

COLUMNS = ("text_column", "id_column", "keep")
KEPT_FOR_NEW_TEXT = ("model", "entities", "cache", "precision")


class Run:
    """What `adasre.run` and `adasre.load` return."""

    def __init__(self, location: storage.Location) -> None:
        self.location = storage.absolute(location)
        self.record = run_folder.read_record(self.location)
        self.extractors = load_extractors(self.location)
        stored = current_settings(self.location, self.record)
        if not storage.is_remote(stored["cache"]) and not storage.exists(stored["cache"]):
            del stored["cache"]  # the run came from another machine
        self.settings = validate(stored, storage.join(self.location, files.RECORD))
        self._tables = CurrentTables(self.location, self.extractors)

    def __repr__(self) -> str:
        return f"<Run of {', '.join(self.relations)} in {self.location}>"

    @property
    def relations(self) -> list[str]:
        return [matcher.relation.name for matcher in self.extractors]

    @property
    def failures(self) -> Mapping[str, str]:
        """Why a relation has no result."""
        return self.record["failures"]

    @property
    def matches(self) -> pa.Table:
        """Under the answers that now stand, as are the triples and predictions."""
        return self._tables.matches()

    @property
    def triples(self) -> pa.Table:
        return self._tables.triples()

    def predict(self, source: Any, reporter: Reporter = SILENT, **settings: Any) -> pa.Table:
        """The matches in `source`: a path, a list of dicts or a table, or a list or column of raw texts."""
        overrides = Overrides.of([self.location], self.extractors)
        with tempfile.TemporaryDirectory(prefix="adasre-") as folder:
            # Rows in memory are a few at a time, and would litter the cache with tiny files.
            scratch = {} if isinstance(source, str | os.PathLike) else {"cache": folder}
            job, corpus = self._read({"corpus": source, **scratch, **chosen(settings)}, reporter)
            corpus = job.with_all_pairs(corpus)
            for note in corpus.notes:
                reporter.note(note)
            answered = matches_among(corpus.pairs, overrides.subjects, job.settings.keep)
            matches = overrides.on(self._extract(job, corpus.pairs), answered)
        cut = np.float32(job.settings.min_score or 0)  # rounded as the scores are
        return best_first(matches.filter(pc.greater_equal(matches["score"], cut)), self.relations)

    def predict_instances(self, instances: Sequence[Instance], job: Job) -> pa.Table:
        """By the extractors as they are, to measure them. `job` is from `job_for`."""
        return self._extract(job, write_instances(job.settings.cache, instances))

    def job_for(self, given: Mapping[str, Any], reporter: Reporter = SILENT) -> Job:
        """A job on new text, whose vectors are those that the extractors were fitted on."""
        given = chosen(given)
        settings = load_settings({**self.settings.model_dump(include=set(KEPT_FOR_NEW_TEXT)), **given})
        encoder = self.extractors[0].encoder
        if "precision" not in given and choose_precision(choose_device(settings.device)) != encoder["precision"]:
            settings = settings.model_copy(update={"precision": _portable(settings)})
        job = Job(settings, reporter=reporter)
        if job.model.fingerprint != encoder["fingerprint"]:
            raise AdasreError(
                f'The extractors in {self.location} were fitted on other weights than "{settings.model}" has now, and '
                f"would give wrong matches. `adasre refit {self.location}` fits them again from their own seeds."
            )
        return job

    def refit(self, reporter: Reporter = SILENT, **changes: Any) -> Mined:
        """Learns again from the run's own seeds, with all its answers, and replaces its results."""
        settings = load_settings({**self.settings.record(), "device": "auto", "ray": False, **chosen(changes)})
        if settings.out != self.location:
            raise AdasreError(f"refit replaces the results in {self.location}. For {settings.out}, refit a copy there.")
        job = Job(settings, reporter=reporter)
        method, seeds = method_of(settings), run_folder.read_given_seeds(self.location)
        answers = given_answers(settings, seeds)
        corpus = Corpus.restore(settings.cache, self.record["corpus"])
        if corpus is None and settings.corpus is None:
            raise AdasreError(
                f"The corpus of {self.location} was given in Python, and the cache no longer holds it. "
                "Call adasre.run again with the same `out`: the answers are kept."
            )
        corpus = corpus or job.sampled(job.with_all_pairs(job.read_corpus()))
        moved = dict(zip(self.record["settings"]["seeds"], self.settings.seeds, strict=True))
        seed_files = {moved.get(path, path): content for path, content in self.record["inputs"]["seeds"].items()}
        return mine(job, method, Input(corpus, seeds, answers, seed_files))

    def _read(self, given: Mapping[str, Any], reporter: Reporter) -> tuple[Job, Corpus]:
        """New text usually has the columns of the run's corpus, but need not."""
        columns = self.settings.model_dump(include=set(COLUMNS), exclude_defaults=True)
        faults = []
        for inherited in [columns, {}] if columns else [{}]:
            job = self.job_for({**inherited, **given}, reporter)
            try:
                return job, job.read_corpus()
            except AdasreError as fault:
                faults.append(fault)
        raise faults[0]

    def _extract(self, job: Job, shards: Shards) -> pa.Table:
        keep = job.settings.keep
        if len(shards) == 0:
            return concat_matches([], keep)
        job.encode(shards)
        words = any(method_class(matcher.extractor.method).needs_words for matcher in self.extractors)
        pairs = stored_pairs(job.encoding, job.encoding.store(), shards, words)
        found = []
        for matcher in self.extractors:
            scores = chain.score(matcher, pairs)
            found.append(Matches.of(matcher, pairs, scores, chain.accepted(matcher, scores, job.settings.min_score)))
        fetch = fetcher(shards, (matches.rows for matches in found))
        tables = (matches_table(matcher, one, fetch, keep) for matcher, one in zip(self.extractors, found, strict=True))
        return concat_matches(tables, keep)


def _portable(settings: Settings) -> str:
    """On other hardware than the run's: the precision that the run asked for, else the one that all others round."""
    return "fp32" if settings.precision == "auto" else settings.precision
