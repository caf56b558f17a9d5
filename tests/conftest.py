import os

import pytest

import adasre.distributed  # noqa: F401  (keeps Ray to this machine, and must come before any import of Ray)

TINY_MODEL = "google/bert_uncased_L-2_H-128_A-2"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test reads or fills the user's own cache, or joins a cluster of theirs."""
    folder = tmp_path_factory.mktemp("adasre")
    os.environ.update(ADASRE_CACHE=str(folder / "cache"), ADASRE_LOCAL=str(folder / "copies"))
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    os.environ.pop("RAY_ADDRESS", None)


@pytest.fixture(scope="session")
def local_ray(private_cache):
    """One private Ray with two CPUs for the whole session. Code under test joins it through `connect()`."""
    from adasre.distributed.local import connect

    with connect(num_cpus=2, num_gpus=0):
        yield
