"""From the public sets, as they are published, to the files that the protocols read."""

import gzip
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

from adasre.core.errors import AdasreError
from adasre.core.records import Record
from adasre.evaluation.sources import lama, redocred
from adasre.evaluation.sources.download import CDR, FEWREL, REDOCRED
from adasre.reading.faults import RowFault
from adasre.store import storage
from adasre.store.cache import code_version, content_name, default_cache, entry_name
from adasre.store.entries import read_entry, write_entry

DOWNLOADS = {"fewrel": FEWREL, "docred": REDOCRED, "documents": REDOCRED, "cdr": CDR}

Cut = Callable[..., Mapping[str, Sequence[Record]]]


def data_folder(benchmark: str, given: str | None = None, cache: str | None = None) -> str:
    """The folder for the benchmark's protocol. Files that have to be downloaded or built are kept in the cache."""
    cache = cache or default_cache()
    folder = given or DOWNLOADS[benchmark].fetch(cache)
    if benchmark in ("docred", "documents") and not _named(folder, "seeds.jsonl.gz"):
        return _built(redocred.cut, [existing(folder, name) for name in REDOCRED.checksums], cache)
    if benchmark == "trex" and not _named(folder, "trex.jsonl.gz"):
        files = [file.location for file in storage.files_in(folder)]
        if not (files := [file for file in files if lama.FILE_NAME.fullmatch(PurePath(file).name)]):
            raise AdasreError(f"{folder} has no files such as P19.jsonl. Give --data the folder TREx of LAMA's data.")
        return _built(lama.cut, files, cache)
    return folder


def existing(folder: str, *names: str) -> str:
    """The file with one of the `names`, which may lie in a folder within, as an archive unpacks."""
    if not (found := _named(folder, *names)):
        raise AdasreError(
            f"{storage.join(folder, names[0])} does not exist. Give --data the folder that holds {names[0]}."
        )
    return found


def _named(folder: str, *names: str) -> str | None:
    for recursive in (False, True):
        for file in storage.files_in(folder, recursive) if storage.is_folder(folder) else ():
            if PurePath(file.location).name in names:
                return file.location
    return None


def _built(cut: Cut, files: Sequence[str], cache: str) -> str:
    code = code_version("evaluation/sources", "evaluation/names", "reading")
    identity = entry_name(code, *(content_name(storage.read_bytes(file)) for file in files))
    folder = storage.join(cache, "data", entry := f"built-{identity[:12]}")
    if (sizes := read_entry(cache, "data", entry)) and sizes.items() <= _sizes(folder).items():
        return folder
    try:
        contents = cut(*files)
    except (ValueError, LookupError, TypeError, RowFault) as error:
        raise AdasreError(
            f"The files in {PurePath(files[0]).parent} are not in the set's format ({error!r}). Give them as published."
        ) from None
    for name, records in contents.items():
        text = "\n".join(map(json.dumps, records)) if ".jsonl" in name else json.dumps(records)
        storage.write_bytes(storage.join(folder, name), gzip.compress(text.encode(), compresslevel=1, mtime=0))
    write_entry(cache, "data", entry, {name: size for name, size in _sizes(folder).items() if name in contents})
    return folder


def _sizes(folder: str) -> dict[str, int]:
    return {PurePath(file.location).name: file.size for file in storage.files_in(folder, recursive=False)}
