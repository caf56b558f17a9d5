"""Joins the job's Ray cluster, or starts a private one that listens and talks on this machine alone."""

import logging
import os
import secrets
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ray

from adasre.core.errors import AdasreError
from adasre.distributed import FIXED_LABEL, PRIVATE_SETTINGS
from adasre.store.cache import default_cache, local_folder


@contextmanager
def connect(**resources: Any) -> Iterator[None]:
    """`resources`, such as `num_cpus`, size a private Ray. A Ray that this process already uses is left as it is."""
    if ray.is_initialized():
        yield
        return
    # Ray's core prints a harmless line as an error whenever Ray Data starts an actor. Real errors arrive as exceptions.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if joins_a_cluster():
        with ray.init(logging_level=logging.WARNING):
            yield
    else:
        with private_home() as home:
            with private_environment(home):
                settings: dict[str, Any] = {"include_dashboard": False, "labels": {FIXED_LABEL: "yes"}, **resources}
                context = ray.init("local", logging_level=logging.WARNING, **settings)
            with context:
                yield


def joins_a_cluster() -> bool:
    return bool(os.environ.get("RAY_ADDRESS"))  # `ray job submit` sets it


@contextmanager
def private_home() -> Iterator[Path]:
    """A home for Ray's processes. Without this file in it, they ask cloud metadata addresses where they are."""
    with tempfile.TemporaryDirectory(prefix="adasre-ray-") as folder:
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}\n")
        yield Path(folder)


@contextmanager
def private_environment(home: Path) -> Iterator[None]:
    """Start Ray's processes inside this block; `home` must outlive them."""
    from ray._private import ray_constants

    if ray_constants.ENABLE_RAY_CLUSTER:
        raise AdasreError(
            "Ray was imported before adasre could keep it to this machine. "
            "Import adasre.distributed first, or call ray.init() yourself."
        )
    before = dict(os.environ)
    os.environ.update({**_paths_in_real_home(), **before, **PRIVATE_SETTINGS, "HOME": str(home)})
    added = os.environ.keys() - before.keys()
    try:
        yield
    finally:
        for name in added | {"HOME"}:
            del os.environ[name]
        os.environ.update(before)


def _paths_in_real_home() -> dict[str, str]:
    home = Path.home()
    user_cache = Path(os.environ.get("XDG_CACHE_HOME", home / ".cache"))
    return {
        "XDG_CACHE_HOME": str(user_cache),
        "HF_HOME": str(user_cache / "huggingface"),
        "ADASRE_CACHE": default_cache(),
        "ADASRE_LOCAL": str(local_folder()),
        "ADASRE_HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),
        "AWS_CONFIG_FILE": str(home / ".aws" / "config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(home / ".aws" / "credentials"),
        "RAY_AUTH_TOKEN_PATH": os.environ.get("RAY_AUTH_TOKEN_PATH") or str(_token_file(home)),
    }


def _token_file(home: Path) -> Path:
    """Where the user's own `ray job` commands look for the token."""
    path = home / ".ray" / "auth_token"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(32))
    return path
