"""On the session's own Ray, which has two CPUs and no GPU."""

import gzip
import os
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import adasre
from adasre.core.errors import AdasreError
from adasre.core.progress import SILENT
from adasre.core.runner import Failure
from adasre.distributed.actors import ActorPool
from adasre.distributed.runner import RayRunner
from adasre.entities.pairing import Pairing
from adasre.matching.expand import Expanding
from adasre.pipeline.in_process import InProcess
from adasre.reading import ReadOptions, parsing, prepare
from tests.distributed.conftest import encoders_under
from tests.documents import column, pdf
from tests.support import (
    ROWS,
    SEEDS,
    assert_same_matches,
    mine,
    pairs_in,
    segments_in,
    wait_for,
    write_articles,
    write_rows,
)

pytestmark = pytest.mark.usefixtures("local_ray")

ENDINGS = ("vik", "der", "stead", "holm", "mont", "ford", "gate", "line", "ware", "tech")
FOUNDERS = [f"{first} {last}" for first in ("Anna", "Omar", "Li", "Eva") for last in ("Berg", "Khan", "Roy", "Diaz")]


def founding(firm, founder):
    return {"text": f"{firm} was founded by {founder}.", "h": {"name": firm}, "t": {"name": founder}}


def test_a_run_outlives_its_killed_encoders(tmp_path, clean_run, small_units):
    def kill_encoders():
        wait_for(lambda: segments_in(tmp_path / "cache"))
        encoders = encoders_under(os.getpid())
        for encoder in encoders:
            encoder.kill()
        return len(encoders), pairs_in(tmp_path / "cache")

    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(kill_encoders)
        run = mine(tmp_path, ray=True)
    killed, encoded_by_then = killing.result()
    assert killed > 0 and encoded_by_then < len(ROWS)
    assert_same_matches(run.location, clean_run.matches)


def test_raw_text_gives_the_same_matches_on_ray(tmp_path, monkeypatch):
    monkeypatch.setattr(prepare, "DOCUMENT_CHARACTERS", 2000)
    articles = write_articles(tmp_path)
    (articles["corpus"] / "0.pdf.gz").write_bytes(gzip.compress(pdf(column("Siemens has its head office in Munich."))))
    (articles["corpus"] / "1.pdf").write_bytes(pdf(column("Nokia has its head office in Espoo.")))
    spread = mine(tmp_path / "ray", **articles, ray=True)
    pages = {(match["document"], match["document_page"]) for match in spread.matches.to_pylist()}
    assert {("0.pdf.gz", 1), ("1.pdf", 1)} <= pages
    assert len(spread.matches) > 10 and len(spread.record["corpus"]["documents"]) > 3
    assert_same_matches(spread.location, mine(tmp_path / "alone", **articles).matches)


def test_an_item_that_fails_or_kills_its_actor_spares_the_others(tmp_path):
    def step(_, item):
        if item == "raises":
            raise AdasreError("It cannot be done.")
        if item == "always dies" or (item == "dies once" and not (tmp_path / "died").exists()):
            (tmp_path / ("died" if item == "dies once" else "doomed")).touch()
            os._exit(1)
        return item.upper()

    with RayRunner().pool(None) as pool:
        outcomes = dict(pool.each(step, ["dies once", "raises", "always dies", "fine"]))
    assert (outcomes[0], outcomes[1], outcomes[3]) == ("DIES ONCE", Failure("It cannot be done."), "FINE")
    assert "died 3 times" in outcomes[2].reason


def test_a_workers_error_arrives_as_itself():
    def step(unit):
        raise OSError(28, "No space left on device", "somewhere")

    with pytest.raises(OSError) as raised:
        list(RayRunner().spread(step, [1]))
    assert (raised.value.errno, raised.value.filename) == (28, "somewhere")


def test_a_gpu_that_will_never_come_is_not_waited_for():
    with pytest.raises(AdasreError, match="no GPU"):
        RayRunner("cuda").pool(None)


def test_all_workers_read_the_shortlist_of_one_relation(tmp_path, monkeypatch):
    seeds = tmp_path / "seeds.csv"
    header, *rows = SEEDS.read_text(encoding="utf-8").splitlines()
    seeds.write_text("\n".join([header, *rows[:5]]), encoding="utf-8")
    names = [f"{first}{last}" for first in ("Nor", "Cal", "Elm", "Tor", "Bel", "Ash") for last in ENDINGS]
    corpus = [founding(firm, founder) for firm in names for founder in FOUNDERS]
    readers, each = Counter(), ActorPool.each

    def in_company(step, shared, item):
        """A reader waits for a second one, or a quick machine would be done before that has started."""
        if step is Expanding.read:
            (tmp_path / f"reader-{os.getpid()}").touch()
            wait_for(lambda: len(list(tmp_path.glob("reader-*"))) > 1, seconds=60)
        return os.getpid(), step(shared, item)

    def noting_the_worker(pool, step, items):
        for place, (pid, outcome) in each(pool, partial(in_company, step), items):
            readers[pid] += step is Expanding.read
            yield place, outcome

    monkeypatch.setattr(ActorPool, "each", noting_the_worker)
    run = adasre.run(corpus, seeds, tmp_path / "run", model="fast", ray=True, quiet=True)

    assert len(run.matches) > 0.9 * len(corpus)  # though the corpus has nothing else to compare them with
    assert len(readers) == 2 and min(readers.values()) >= 1


def test_workers_parse_a_large_corpus_into_the_same_shards_and_faults(tmp_path, monkeypatch):
    def read(rows, runner, cache):
        source = str(write_rows(tmp_path / "corpus.jsonl", rows))
        return prepare.prepare(source, ReadOptions(), Pairing(), str(tmp_path / cache), runner, SILENT).record()

    monkeypatch.setattr(parsing, "CHUNK_RECORDS", 32)
    assert read(ROWS, RayRunner(), "spread") == read(ROWS, InProcess(), "alone")
    faulty = [{**row, "h": None} if number % 60 == 59 else row for number, row in enumerate(ROWS)]
    with pytest.raises(AdasreError, match="has 13 faults") as raised:
        read(faulty, RayRunner(), "spread")
    assert re.findall(r"line (\d+):", str(raised.value)) == [str(60 * number) for number in range(1, 11)]
