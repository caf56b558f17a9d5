"""Extractors on disk: arrays as safetensors, all else as JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.numpy
from safetensors import SafetensorError

from adasre import storage
from adasre.errors import AdasreError
from adasre.instances import Seed, digest
from adasre.methods.interface import Extractor
from adasre.outputs import files
from adasre.outputs.records import FORMAT_VERSION, Record, check_version, seed_from, seed_record


@dataclass(frozen=True)
class EncoderName:
    """The encoder whose vectors an extractor was fitted on, and the only one it may be applied to."""

    model: str
    fingerprint: str
    precision: str


@dataclass(frozen=True)
class SavedExtractor:
    """An extractor with all that it came from, so that it can be fitted again for another encoder."""

    relation: str
    extractor: Extractor
    encoder: EncoderName
    seeds: Sequence[Seed]
    answers: Sequence[Seed] = ()

    @property
    def examples(self) -> list[Seed]:
        """The task's seeds, in its order."""
        return [seed for seed in (*self.seeds, *self.answers) if seed.positive]

    @property
    def symmetric(self) -> bool:
        return bool(self.extractor.values["symmetric"])


def symmetric_relations(extractors: Iterable[SavedExtractor]) -> set[str]:
    return {saved.relation for saved in extractors if saved.symmetric}


def is_extractor_file(name: str) -> bool:
    return re.fullmatch(r".+-[0-9a-f]{16}\.(json|safetensors)", name) is not None


def file_stem(relation: str) -> str:
    """Safe on every file system, and different for names that differ only in case or punctuation."""
    readable = re.sub(r"[^a-z0-9]+", "-", relation.lower())[:40].strip("-")
    return f"{readable or 'relation'}-{digest(relation):016x}"


def save_extractors(run: Path, extractors: Sequence[SavedExtractor]) -> None:
    folder = run / files.EXTRACTORS
    for saved in extractors:
        stem, extractor = file_stem(saved.relation), saved.extractor
        storage.write_bytes(folder / f"{stem}.safetensors", safetensors.numpy.save(dict(extractor.arrays)))
        description = {
            "relation": saved.relation,
            "method": extractor.method,
            "cut": float(extractor.cut),
            "values": dict(extractor.values),
            "encoder": asdict(saved.encoder),
            "seeds": [seed_record(seed) for seed in saved.seeds],
            "answers": [seed_record(seed) for seed in saved.answers],
        }
        _write_json(folder / f"{stem}.json", description)
    _write_json(folder / files.EXTRACTOR_INDEX, {"relations": [saved.relation for saved in extractors]})


def load_extractors(run: storage.Location) -> list[SavedExtractor]:
    folder = storage.join(run, files.EXTRACTORS)
    index = storage.join(folder, files.EXTRACTOR_INDEX)
    if not storage.exists(index):
        raise AdasreError(f"{run} is not a finished run: it has no extractors. Give the --out folder of `adasre run`.")
    with _damage_reported(index):
        stems = [file_stem(relation) for relation in _read_json(index)["relations"]]
    return [_load(storage.join(folder, stem)) for stem in stems]


def _load(stem: str) -> SavedExtractor:
    with _damage_reported(f"{stem}.safetensors"):
        arrays = safetensors.numpy.load(storage.read_bytes(f"{stem}.safetensors"))
    with _damage_reported(f"{stem}.json"):
        record = _read_json(f"{stem}.json")
        seeds, answers = ([seed_from(row) for row in record[kind]] for kind in ("seeds", "answers"))
        extractor = Extractor(record["method"], record["cut"], arrays, record["values"])
        return SavedExtractor(record["relation"], extractor, EncoderName(**record["encoder"]), seeds, answers)


def _write_json(path: Path, record: Record) -> None:
    versioned = {"format_version": FORMAT_VERSION, **record}
    text = json.dumps(versioned, ensure_ascii=False, indent=1, default=lambda array: array.tolist())
    storage.write_bytes(path, f"{text}\n".encode())


def _read_json(location: str) -> Record:
    record = json.loads(storage.read_bytes(location))
    check_version(record, location)
    return record


@contextmanager
def _damage_reported(location: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, ValueError, LookupError, TypeError, SafetensorError):
        raise AdasreError(f"{location} is missing or damaged. Restore it, or repeat `adasre run`.") from None
