"""`adasre check`."""

from typing import TYPE_CHECKING

from adasre.cli.flags import FLAGS, Given, settings_of, with_flags

if TYPE_CHECKING:
    from adasre.pipeline.inspection import CorpusView, SeedsView
    from adasre.pipeline.job import Job


@with_flags(*(name for name in FLAGS if name not in ("ray", "sample")))
def check(given: Given) -> None:
    """Check the input, and estimate how long a run will take."""
    from adasre.cli.printing import say
    from adasre.core.progress import TerminalReporter
    from adasre.pipeline.inspection import inspect_corpus, inspect_given, inspect_seeds
    from adasre.pipeline.job import Job

    job = Job(settings_of(given), reporter=TerminalReporter())
    examples = inspect_given(job)
    corpus = job.read_corpus()
    examples = examples and (job.typed(examples[0], corpus), examples[1])
    found = inspect_corpus(job, corpus)
    say(*_corpus(found), *found.corpus.notes, "")
    seeds = inspect_seeds(job, found, *examples) if examples else None
    say(*_seeds(seeds) if seeds else ["No seeds were given to check."], "")
    say(*_time(found, len(seeds.relations) if seeds else 0, job))


def _corpus(found: "CorpusView") -> list[str]:
    from adasre.cli.printing import marked_up
    from adasre.core.progress import counted

    formats = ", ".join(f"{name} ({counted(count, 'files')})" for name, count in found.corpus.formats.items())
    pairs = f"{found.pairs:,} pairs"
    if found.share < 1:
        pairs = f"about {pairs}, judging by {found.share:.1%} of the text"
    return [f"Corpus: {pairs}. Read as: {formats}.", *(f"  {marked_up(row)}" for row in found.rows)]


def _seeds(found: "SeedsView") -> list[str]:
    from adasre.cli.printing import marked_up

    lines = []
    for relation in found.relations:
        examples, against = relation.examples, relation.counter_examples
        counts = {"seeds": len(examples), "counter-examples": len(against), "of them answers": len(relation.answers)}
        counted = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        lines.append(f'"{relation.name}": {counted or "no seeds"}')
        if claim := found.claims.get(relation.name):
            lines += [f"  Claim: {claim.text}", *([f"  {claim.doubt}"] if claim.doubt else [])]
        lines += [f"  {marked_up(example)}" for example in examples[:2]]
    if found.pending:
        lines.append(f"{len(found.pending):,} pairs of names will be looked up once all entities are found.")
    return [*lines, *found.notes]


def _time(found: "CorpusView", relations: int, job: "Job") -> list[str]:
    from adasre.core.progress import duration
    from adasre.encoding.encode import faster_model
    from adasre.pipeline.inspection import encode_seconds, verify_seconds

    hardware, encoding = job.encoding.hardware, encode_seconds(job, found)
    steps = {"to find entities": found.entity_seconds, "to encode": encoding}
    if relations:
        steps["to verify, and more if matches are many"] = relations * verify_seconds(job, found)
    times = ", ".join(f"about {duration(seconds)} {step}" for step, seconds in steps.items() if seconds)
    line = f"Time with {job.settings.model} on {hardware.device} in {hardware.precision}: "
    hint = faster_model(job.encoding, encoding)
    return [f"{line}{times or 'seconds, as the corpus is in the cache'}.", *([hint] if hint else [])]
