import csv
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

import adasre
from adasre.matching import expand as expand_step
from adasre.matching.learning import learn
from adasre.pipeline import mining
from tests.support import (
    CORPUS,
    RELATIONS,
    ROWS,
    SEED_PAIRS,
    SEEDS,
    SMALL_UNITS_COMMAND,
    assert_same_matches,
    can_mount,
    flags_in,
    mine,
    pairs_in,
    segments_in,
    wait_for,
    write_rows,
)


def start(folder, **changes):
    command = [*SMALL_UNITS_COMMAND, "run", *flags_in(folder, **changes)]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes_to_the_same_matches(tmp_path, clean_run, small_units, stop, status):
    process = start(tmp_path)
    wait_for(lambda: segments_in(tmp_path / "cache"))
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[0] and process.returncode == status
    kept = pairs_in(tmp_path / "cache")
    assert 0 < kept < len(ROWS)
    resumed = mine(tmp_path)
    assert resumed.record["pairs"]["encoded"] == clean_run.record["pairs"]["encoded"] - kept
    assert_same_matches(resumed.location, clean_run.matches)


def test_a_run_of_the_default_method_that_is_killed_while_it_verifies_reads_only_the_rest(tmp_path, example_run):
    def readings(cache):
        return sum(path.stat().st_size for path in cache.glob("verdicts/*.verdicts")) // 12

    # Rounding depends on the batch, so the undisturbed run must not find verdicts that other tests left.
    cache, spare = tmp_path / "cache", tmp_path / "spare"
    for copy in (cache, spare):
        shutil.copytree(example_run.settings.cache, copy, ignore=shutil.ignore_patterns("verdicts", "expansions"))
    seeds = [
        row
        for row in csv.DictReader(SEEDS.read_text(encoding="utf-8-sig").splitlines())
        if row["relation"] == "acquired"
    ]
    flags = ["--corpus", CORPUS, "--seeds", write_rows(tmp_path / "seeds.jsonl", seeds), "--cache", cache]
    command = [sys.executable, "-m", "adasre", "run", *flags]
    with subprocess.Popen(command, cwd=tmp_path) as first:
        wait_for(lambda: readings(cache) > 50)
        first.kill()
    kept = readings(cache)

    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr

    reported = sum(map(int, re.findall(r"^Verifying.*: (\d+) pairs? in ", log, re.MULTILINE)))
    assert reported == readings(cache) - kept > 0
    undisturbed = adasre.run(CORPUS, tmp_path / "seeds.jsonl", tmp_path / "undisturbed", cache=spare, quiet=True)
    assert_same_matches(tmp_path / "run", undisturbed.matches)


def test_two_runs_share_a_cache_at_the_same_time(tmp_path, clean_run):
    processes = [start(tmp_path, out=tmp_path / name) for name in "ab"]
    for name, process in zip("ab", processes, strict=True):
        output = process.communicate()[0]
        assert process.returncode == 0, output
        assert_same_matches(tmp_path / name, clean_run.matches)


@pytest.mark.parametrize(
    "pattern", ["vectors/*/*.vectors", "vectors/*/*.keys", "shards/*", "corpora/*", "expansions/*"]
)
def test_a_truncated_cache_file_is_made_again(tmp_path, clean_run, small_units, pattern):
    shutil.copytree(clean_run.settings.cache, tmp_path / "cache")
    damaged = sorted((tmp_path / "cache").glob(pattern))[:3]
    assert damaged
    for path in damaged:
        os.truncate(path, path.stat().st_size // 2)
    run = mine(tmp_path)
    assert run.matches.equals(clean_run.matches)
    assert (run.record["pairs"]["encoded"] > 0) == pattern.startswith("vectors")
    assert run.record["pairs"]["encoded"] <= 33


@pytest.mark.skipif(not can_mount(), reason="needs a mount namespace, for a small disk of its own")
def test_a_full_disk_is_told_and_the_run_resumes_once_there_is_room(tmp_path, clean_run):
    (tmp_path / "cache").mkdir()
    script = """
        mount -t tmpfs -o size=500k tmpfs cache
        "$@"; echo "status $?"
        mount -o remount,size=50m cache
        "$@"
    """
    command = ["unshare", "-rm", "bash", "-c", script, "-", *SMALL_UNITS_COMMAND, "run", *flags_in(tmp_path)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "status 1" in done.stdout and "Traceback" not in done.stderr
    assert f"Error: {tmp_path / 'cache'}" in done.stderr and "No space left on device. Free some" in done.stderr
    assert 0 < adasre.load(tmp_path / "run").record["pairs"]["encoded"] < len(ROWS) + SEED_PAIRS - 100
    assert_same_matches(tmp_path / "run", clean_run.matches)


def test_a_run_that_fails_while_writing_leaves_the_last_result(tmp_path, clean_run, monkeypatch):
    shutil.copytree(clean_run.settings.cache, tmp_path / "cache")
    mine(tmp_path)
    before, real = contents(tmp_path / "run"), mining.write_outputs

    def write_and_fail(*arguments):
        real(*arguments)
        raise OSError("the disk is gone")

    monkeypatch.setattr(mining, "write_outputs", write_and_fail)
    with pytest.raises(OSError, match="the disk is gone"):
        mine(tmp_path, min_score=0.9)
    assert contents(tmp_path / "run") == before


def test_one_failing_relation_spares_the_others_and_the_last_complete_result(tmp_path, clean_run, monkeypatch, command):
    def fragile(method, task, *others):
        if task.relation.symmetric:
            raise FloatingPointError("overflow")
        return learn(method, task, *others)

    shutil.copytree(clean_run.settings.cache, tmp_path / "cache")
    mine(tmp_path)
    monkeypatch.setattr(expand_step, "learn", fragile)
    (tmp_path / "adasre.yaml").write_text("relations: {acquired: {symmetric: true}}")
    status, output = command("run", *flags_in(tmp_path))
    assert status == 1 and '"acquired" failed. FloatingPointError: overflow' in output
    run = adasre.load(tmp_path / "run")
    assert run.relations == RELATIONS[:2] and list(run.failures) == ["acquired"]
    assert adasre.load(tmp_path / "run/last-good").matches.equals(clean_run.matches)

    before = contents(tmp_path / "run")
    with pytest.raises(adasre.AdasreError, match="No relation could be learned"):
        mine(tmp_path, relations={name: {"symmetric": True} for name in RELATIONS})
    assert contents(tmp_path / "run") == before
    assert not mine(tmp_path).failures and not (tmp_path / "run/last-good").exists()


@pytest.mark.parametrize("name", ["thesis.tex", "run.json"])
def test_a_folder_that_is_not_a_runs_is_left_alone(tmp_path, name):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / name).write_text('{"format_version": 1}')
    with pytest.raises(adasre.AdasreError, match="not a run's"):
        mine(tmp_path)
    assert [path.name for path in (tmp_path / "run").iterdir()] == [name]
