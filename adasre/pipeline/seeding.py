"""The user's seeds and answers, read, checked and made like the corpus's own rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from adasre.cache import entry_name
from adasre.config import Settings
from adasre.entities import EntityFinder, look_up
from adasre.errors import AdasreError
from adasre.instances import Seed
from adasre.outputs import current_answers
from adasre.outputs.records import seed_from, seed_record
from adasre.outputs.renames import Renames, next_renames
from adasre.pipeline.entries import read_entry, write_entry
from adasre.pipeline.job import Job
from adasre.pipeline.prepare import Corpus, read_options
from adasre.pipeline.relations import checked, labels_by_relation, listed, relations_of, shortages
from adasre.pipeline.seed_types import check_declared_types, typed_from_corpus
from adasre.reading import BarePair, SeedSet, read_seeds


@dataclass(frozen=True)
class GivenAnswers:
    verdicts: Sequence[Seed]
    renames: Renames  # that they followed
    shortages: Mapping[str, str]  # as far as they show before bare pairs are looked up


def given_seeds(settings: Settings) -> SeedSet:
    sources = settings.seeds
    if len(sources) > 1 and not all(isinstance(source, str) for source in sources):
        raise AdasreError("Give the seeds as paths, or as one list or table of rows, not as a mixture.")
    return checked(read_seeds(sources if len(sources) > 1 else sources[0], read_options(settings)), settings.relations)


def given_answers(settings: Settings, seeds: Sequence[Seed], pairs: Sequence[BarePair] = ()) -> GivenAnswers:
    """Those that stand in `out`, for the relations of these seeds. Refuses if they leave none to learn."""
    declared = settings.relations
    labels = labels_by_relation([*(seed.relation for seed in seeds), *(pair.relation for pair in pairs)], declared)
    renames = next_renames(settings.out, labels)
    verdicts = list(current_answers(settings.out, renames=renames).verdicts(settings.symmetric).values())
    open_ended = labels_by_relation((pair.relation for pair in pairs if pair.positive), declared)
    short = shortages(one for one in relations_of(seeds, verdicts, declared) if one.name not in open_ended)
    if short.keys() == labels.keys():
        raise AdasreError(f"No relation can be learned, and {settings.out} is as it was.\n{listed(short)}")
    return GivenAnswers(verdicts, renames, short)


def check_searchable(given: SeedSet, corpus: Corpus, settings: Settings) -> None:
    if given.pairs and settings.sample and len(corpus.documents):
        raise AdasreError(
            "Seeds without a sentence are looked up in all of the raw text, of which --sample reads only a part. "
            "Leave out --sample, or give each seed a sentence."
        )


def ground_seeds(given: SeedSet, corpus: Corpus, job: Job, whole: bool) -> SeedSet:
    """Bare pairs become the corpus's sentences, and mentions get their types from where the corpus got its own.

    The corpus is not `whole` if entities were found in only a sample of its text.
    """
    if given.pairs:
        given = checked(look_up(given, corpus.pairs.tables()), job.settings.relations)
    if len(corpus.documents):
        given = _typed_by_finder(given, job)
    elif job.settings.entities:
        given = replace(given, notes=(*given.notes, "The corpus marks its own mentions, so --entities is not used."))
    notes = check_declared_types(job.settings.relations, corpus.pairs, whole)
    return replace(given, seeds=tuple(typed_from_corpus(given.seeds, corpus.pairs)), notes=(*given.notes, *notes))


def _typed_by_finder(given: SeedSet, job: Job) -> SeedSet:
    """Cached, as loading a NER model would be most of a repeated run."""
    settings = job.settings
    name = entry_name(job.finding.fingerprint, list(map(seed_record, given.seeds)), given.origins)
    entry = read_entry(settings.cache, "entities", name)
    if entry is None:
        finder = EntityFinder(settings.entities) if settings.ray else job.finding.finder  # a driver may have no GPU
        seeds, missed = finder.type_seeds(given.seeds, given.origins)
        entry = {"seeds": list(map(seed_record, seeds)), "missed": missed}
        write_entry(settings.cache, "entities", name, entry)
    return replace(given, seeds=tuple(map(seed_from, entry["seeds"])), notes=(*given.notes, *entry["missed"]))
