"""The prepare step: input files to shards. An unchanged input is not parsed again."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Any, Protocol

import pyarrow as pa

from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, digest
from adasre.core.progress import Reporter
from adasre.core.runner import Runner
from adasre.reading import Document, ReadOptions, documents_to_table, list_files, read_corpus, sentences_of
from adasre.reading.converting import Converting, check_sizes, converter_version
from adasre.reading.corpus import check_whole
from adasre.reading.documents import document_format
from adasre.reading.finding import find_files
from adasre.reading.items import Annotated
from adasre.reading.opening import Opening
from adasre.reading.parsing import Parsing
from adasre.store import storage
from adasre.store.cache import code_version, entry_name
from adasre.store.entries import read_entry, write_entry
from adasre.store.shards import Shard, Shards, ShardWriter, cached_shards, tabled, write_shard

DOCUMENT_CHARACTERS = 24_000  # in a shard of raw text, on average: some seconds of work for a NER model


@dataclass(frozen=True)
class Corpus:
    pairs: Shards
    documents: Shards  # raw text; its pairs join `pairs` in the entity step
    formats: Mapping[str, int]  # how many files have each
    notes: tuple[str, ...]  # on what was left out
    fingerprint: str | None  # of the input files

    def record(self) -> dict[str, Any]:
        shards = {"pairs": self.pairs.record(), "documents": self.documents.record()}
        return {"fingerprint": self.fingerprint, "formats": self.formats, "notes": self.notes, **shards}

    @classmethod
    def restore(cls, cache: str, record: Mapping[str, Any] | None) -> "Corpus | None":
        if record is None:
            return None
        present = cached_shards(cache)
        pairs, documents = (Shards.restore(cache, record[kind], present) for kind in ("pairs", "documents"))
        if pairs is None or documents is None:
            return None
        return cls(pairs, documents, record["formats"], tuple(record["notes"]), record["fingerprint"])


class Pairing(Protocol):
    """Of the texts that come with their mentions."""

    @property
    def fingerprint(self) -> str: ...

    def __call__(self, annotated: Annotated, notes: Counter[str]) -> Iterable[Instance]: ...


def prepare(
    source: Any, options: ReadOptions, pairing: Pairing, cache: str, runner: Runner, reporter: Reporter
) -> Corpus:
    if not isinstance(source, str):
        notes, found = Counter[str](), Counter[str]()
        shards = _write(tabled(read_corpus(source, options, notes, found, pairing)), cache, reporter)
        return Corpus(*shards, dict(found), tuple(sentences_of(notes)), None)
    if storage.join(cache, "").startswith(storage.join(source, "")):
        raise AdasreError(f"The cache {cache} is inside the corpus, and would be read as part of it. Move it out.")
    files = find_files(source, Counter())
    formats = {file: name for file in files if (name := document_format(file.suffix, options.input_format))}
    check_sizes(formats)
    contents = _fingerprints(source)
    code = code_version("reading", "core/limits"), [*map(converter_version, sorted({*formats.values()}))]
    name = entry_name(source, _joined(source, contents), asdict(options), pairing.fingerprint, code)
    corpus = Corpus.restore(cache, read_entry(cache, "corpora", name))
    if corpus is None:
        converting = Converting(cache, contents)
        converting.prepare(formats, runner, reporter)
        parsing, found = Parsing(options, pairing), Counter[str]()
        walk = parsing.walk()
        parts = Opening(walk.context, found, converting).parts(source)
        shards = _write(parsing.contents(walk, parts, runner), cache, reporter)
        check_whole(source, walk, any(map(len, shards)))
        corpus = Corpus(*shards, dict(found), tuple(sentences_of(walk.context.notes)), _joined(source, contents))
        if _fingerprints(source) == contents:  # or it changed while it was read
            write_entry(cache, "corpora", name, corpus.record())
    return corpus


def fingerprint_files(source: str) -> str:
    """Of the names and the content of the files that `source` stands for."""
    return _joined(source, _fingerprints(source))


def _joined(source: str, contents: Mapping[str, object]) -> str:
    return entry_name([os.path.relpath(file, source) for file in contents], list(contents.values()))


def _fingerprints(source: str) -> dict[str, object]:
    files = list_files(source)
    with ThreadPoolExecutor(16) as pool:
        return dict(zip(files, pool.map(_fingerprint, files), strict=True))


def _fingerprint(location: str) -> object:
    if storage.is_remote(location):  # without downloading it
        with storage.open_file(location) as remote:
            return asdict(storage.stat(location)), remote.metadata().get("ETag")
    if not os.path.isfile(location):
        raise AdasreError(f"{location} is a pipe or a device, which can be read only once. Save it to a file first.")
    with open(location, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write(contents: Iterable[pa.Table | Document], cache: str, reporter: Reporter) -> tuple[Shards, Shards]:
    pairs, documents = ShardWriter(cache), _DocumentWriter(cache)
    with reporter.progress("Reading", None, "rows") as advance:
        for one in contents:
            if isinstance(one, Document):
                documents.add(one)
            else:
                pairs.add_table(one)
            advance(1 if isinstance(one, Document) else len(one))
    return pairs.finish(), documents.finish()


def write_documents(cache: str, documents: Iterable[Document]) -> Shards:
    writer = _DocumentWriter(cache)
    for document in documents:
        writer.add(document)
    return writer.finish()


class _DocumentWriter:
    """The content decides where a shard ends, so a new or edited document changes only the shards near it."""

    def __init__(self, cache: str) -> None:
        self._cache = cache
        self._waiting: list[Document] = []
        self._characters = 0
        self._parts: list[Shard] = []

    def add(self, document: Document) -> None:
        self._waiting.append(document)
        self._characters += len(document.text)
        by_chance = digest(document.text) % DOCUMENT_CHARACTERS < len(document.text)
        if by_chance or self._characters >= 1.5 * DOCUMENT_CHARACTERS:
            self._end_shard()

    def finish(self) -> Shards:
        self._end_shard()
        return Shards(tuple(self._parts))

    def _end_shard(self) -> None:
        if self._waiting:
            self._parts.append(write_shard(self._cache, documents_to_table(self._waiting)))
        self._waiting, self._characters = [], 0
