"""run.json, and where the paths in it lead now that the run may have been moved or copied."""

import json
import os
import re
from itertools import takewhile
from operator import eq

from adasre.core.records import Record, check_version
from adasre.runs import files
from adasre.store import storage


def find_record(run: storage.Location) -> Record | None:
    """None unless the folder has a whole record, and adasre wrote it."""
    location = storage.join(run, files.RECORD)
    try:
        record = json.loads(storage.read_bytes(location))
        if "adasre" not in record:
            return None
        check_version(record, location)
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return None
    return record


def is_run(folder: storage.Location) -> bool:
    """Finished or not."""
    return storage.exists(storage.join(folder, files.MARKER)) or find_record(folder) is not None


def home_of(run: storage.Location) -> str:
    """The folder that the result was written to: a last good one was put aside from its parent."""
    parent, name = os.path.split(location := storage.absolute(run))
    return parent if name == files.LAST_GOOD and is_run(parent) else location


def current_settings(run: storage.Location, record: Record) -> Record:
    """Each path leads to what lies where it lay, seen from the run. If nothing does, it stays as recorded."""
    settings, home = record["settings"], home_of(run)

    def moved(path: str) -> str:
        return _moved(path, settings["out"], home) or path

    def sources(spec: str) -> list[str]:
        """One spec may list several, and a path may hold a comma."""
        prefix = "spacy:" if spec.startswith("spacy:") else ""
        if path := _moved(spec.removeprefix(prefix), settings["out"], home):
            return [prefix + path]
        if "," not in spec or os.path.exists(spec.removeprefix(prefix)):
            return [spec]
        return [source for part in spec.split(",") for source in sources(part)]

    return {
        **settings,
        "out": storage.absolute(run),
        "corpus": settings["corpus"] and moved(settings["corpus"]),
        "seeds": list(map(moved, settings["seeds"])),
        "entities": [source for spec in settings["entities"] for source in sources(spec)],
        "model": moved(settings["model"]),
        "verifier": settings.get("verifier") and moved(settings["verifier"]),
        "method_settings": _still_known(settings),
        "cache": moved(settings["cache"]),
    }


def inputs_of(run: storage.Location) -> list[str]:
    """The corpus, seeds and lists of names that the run names."""
    if (record := find_record(run)) is None:
        return []
    settings = current_settings(run, record)
    return [source for source in (settings["corpus"], *settings["seeds"], *settings["entities"]) if source]


def _still_known(settings: Record) -> Record:
    """The `auto` of format 1, which had no verifier, had settings for parts that are gone."""
    if "verifier" in settings or settings["method"] != "auto":
        return settings["method_settings"]
    return {name: value for name, value in settings["method_settings"].items() if name in ("rounds", "cut")}


def _moved(path: str, old_home: str, new_home: str) -> str | None:
    """The run may come from a system with the other separator."""
    parts, home_parts = (re.split(r"[\\/]", location) for location in (path, old_home))
    shared = len(list(takewhile(bool, map(eq, parts, home_parts))))
    if not shared or old_home == new_home or storage.is_remote(new_home):  # a model's name shares no root
        return None
    moved = os.path.normpath(os.path.join(new_home, *[os.pardir] * (len(home_parts) - shared), *parts[shared:]))
    return moved if os.path.exists(moved) or storage.glob(moved) else None
