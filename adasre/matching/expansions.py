"""Finished expansions in the cache, as safetensors: a shared cache is no place for pickles."""

import json
from dataclasses import asdict, fields

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from adasre.matching.learning import Expansion
from adasre.matching.matcher import Matcher
from adasre.matching.matches import Matches
from adasre.methods.interface import Selected, Step
from adasre.store import storage

KINDS = ("matches", "questions", "started_from")
NUMBERS = [field.name for field in fields(Matches) if field.name != "origin"]


def write_expansion(cache: str, name: str, expansion: Expansion) -> None:
    matcher, matcher_arrays = expansion.matcher.stored()
    record = {
        "matcher": matcher,
        "origins": {kind: getattr(expansion, kind).origin for kind in KINDS},
        "trace": [asdict(step) for step in expansion.trace],
        "doubts": list(expansion.doubts.items()),
    }
    arrays = {
        "record": np.frombuffer(json.dumps(record, default=lambda array: array.tolist()).encode(), np.uint8),
        **{f"matcher/{key}": array for key, array in matcher_arrays.items()},
        **{f"{kind}/{key}": np.array(getattr(getattr(expansion, kind), key)) for kind in KINDS for key in NUMBERS},
    }
    storage.write_bytes(_location(cache, name), safetensors.numpy.save(arrays))


def read_expansion(cache: str, name: str) -> Expansion | None:
    try:
        arrays = safetensors.numpy.load(storage.read_bytes(_location(cache, name)))
    except (FileNotFoundError, SafetensorError):
        return None

    def part(kind: str) -> dict[str, np.ndarray]:
        return {key.removeprefix(f"{kind}/"): array for key, array in arrays.items() if key.startswith(f"{kind}/")}

    record = json.loads(arrays["record"].tobytes())
    matches, questions, first = (
        Matches(**part(kind), origin=np.array(record["origins"][kind], object)) for kind in KINDS
    )
    trace = [Step(**{**step, "selected": [Selected(**row) for row in step["selected"]]}) for step in record["trace"]]
    matcher = Matcher.restored(record["matcher"], part("matcher"))
    return Expansion(matcher, matches, questions, first, trace, dict(record["doubts"]))


def _location(cache: str, name: str) -> str:
    return storage.join(cache, "expansions", f"{name}.safetensors")
