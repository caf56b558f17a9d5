"""`adasre.run` and `adasre.load`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from adasre.config import Settings, load_settings
from adasre.core.progress import SILENT, Reporter, TerminalReporter
from adasre.pipeline import mining
from adasre.pipeline.job import Job
from adasre.pipeline.stored_run import Run
from adasre.relations.gathering import listed
from adasre.store import storage


def run(
    corpus: Any = None,
    seeds: Any = None,
    out: storage.Location | None = None,
    *,
    config: storage.Location | None = None,
    quiet: bool = False,
    **settings: Any,
) -> Run:
    """Mines `corpus` for the relations of `seeds`, and writes the results to the folder `out`.

    `corpus` and `seeds` are paths, lists of dicts, or Arrow or pandas tables. `settings` are those of adasre.yaml,
    and override the file `config`. Bad input raises `AdasreError`. If only some relations fail, the others are
    returned, and `failures` says why.
    """
    chosen = load_settings({"corpus": corpus, "seeds": seeds, "out": out, **settings}, config)
    chosen.require("corpus", "seeds")
    reporter = SILENT if quiet else TerminalReporter()
    with open_job(chosen, reporter, chosen.out) as job:
        outcome = mining.run(job)
    for remark in outcome.remarks():
        reporter.note(remark)
    if outcome.failures:
        TerminalReporter().note(listed(outcome.failures))
    return Run(chosen.out)


def load(run: storage.Location) -> Run:
    """The finished run in that folder."""
    return Run(run)


@contextmanager
def open_job(settings: Settings, reporter: Reporter, *written: str) -> Iterator[Job]:
    """In this process or, under `ray`, on the cluster. `written` are the job's outputs beside the cache."""
    if not settings.ray:
        yield Job(settings, reporter=reporter)
        return
    from adasre.distributed.runner import ray_runner

    with ray_runner(settings.device, [settings.cache, *written], reporter) as runner:
        yield Job(settings, runner, reporter)
