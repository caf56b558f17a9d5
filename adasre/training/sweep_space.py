"""A sweep's search space, read from YAML and checked against the methods' own settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from adasre.config import SETTINGS_BYTES
from adasre.core.errors import AdasreError
from adasre.methods.interface import Method
from adasre.methods.registry import configure
from adasre.store import storage

DEFAULT_FILE = Path(__file__).with_suffix(".yaml")
DEFAULT_METHODS = ("adasre-soft", "adasre-hard")
FORMS = "Give a list of choices, {uniform: [low, high]}, {log: [low, high]} or one value."


@dataclass(frozen=True)
class Dimension:
    kind: str  # choice, uniform or log
    values: tuple[Any, ...]  # the choices, or the two ends


@dataclass(frozen=True)
class Space:
    methods: tuple[str, ...]
    dimensions: Mapping[str, Dimension]
    first_trials: Sequence[Mapping[str, Any]] = ()


def method_of(trial: Mapping[str, Any]) -> Method:
    """The trial's method, with those of the trial's values that are its settings."""
    swept = _swept(trial["method"])
    return configure(trial["method"], {name: value for name, value in trial.items() if name in swept})


def load_space(path: str | None, methods: Sequence[str] = ()) -> Space:
    """`methods` override those of the file. The default space starts with each method's present defaults."""
    entries = _read(path or str(DEFAULT_FILE))
    try:
        listed = _dimension("method", entries.pop("method", list(DEFAULT_METHODS))).values
        names = tuple(dict.fromkeys(map(str, methods or listed)))
        known = {setting for name in names for setting in _swept(name)}
        dimensions = {key: _dimension(key, entry) for key, entry in entries.items() if path or key in known}
        for key in dimensions.keys() - known:
            raise AdasreError(
                f'"{key}" is no setting to sweep for {" or ".join(names)}. Use: {", ".join(sorted(known))}.'
            )
        for name in names:
            for key, dimension in dimensions.items():
                _check(name, key, dimension)
    except AdasreError as error:
        raise AdasreError(f"{path}: {error}" if path else str(error)) from None
    if not dimensions:
        raise AdasreError(
            f"The search space has no setting of {' or '.join(names)}. Write one, and pass it as --space."
        )
    defaults = [{"method": name, **{k: v for k, v in _swept(name).items() if k in dimensions}} for name in names]
    return Space(names, dimensions, () if path else defaults)


def _swept(name: str) -> dict[str, Any]:
    """The settings that a sweep may choose, with their defaults. A default of None stands for a learned value."""
    return {key: value for key, value in vars(configure(name)).items() if value is not None}


def _check(name: str, key: str, dimension: Dimension) -> None:
    for value in dimension.values:
        chosen = vars(method_of({"method": name, key: value})).get(key)
        if dimension.kind != "choice" and isinstance(chosen, int):
            raise AdasreError(f'"{key}" takes whole numbers, which a range does not give. List the choices.')


def _dimension(key: str, entry: Any) -> Dimension:
    if not isinstance(entry, dict):
        values = tuple(entry) if isinstance(entry, list) else (entry,)
        if not values or any(isinstance(value, list | dict) for value in values):
            raise AdasreError(f'"{key}" has no choice, or a nested one. {FORMS}')
        return Dimension("choice", values)
    try:
        [(kind, ends)] = entry.items()
        low, high = map(float, ends)  # YAML reads 1e-3 as text
    except (ValueError, TypeError):
        raise AdasreError(f'"{key}" is not a range of two numbers. {FORMS}') from None
    if kind not in ("uniform", "log"):
        raise AdasreError(f'"{key}" has the unknown kind of range "{kind}". {FORMS}')
    if not low < high or (kind == "log" and low <= 0):
        raise AdasreError(f'"{key}" runs from {low} to {high}. Put the lower end first, and above 0 for `log`.')
    return Dimension(kind, (low, high))


def _read(path: str) -> dict[str, Any]:
    if not storage.exists(path) or storage.is_folder(path) or storage.stat(path).size > SETTINGS_BYTES:
        raise AdasreError(f"{path} is not a search space. Give --space a YAML file of under 1 MB.")
    try:
        entries = yaml.safe_load(storage.read_bytes(path))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise AdasreError(f"{path} is not valid YAML: {error}. Check the indentation and brackets.") from None
    if not isinstance(entries, dict):
        raise AdasreError(f"{path} should hold lines of `setting: values`. {FORMS}")
    return entries
