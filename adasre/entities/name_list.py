"""A list of names: a .txt file with one a line, or a table with name, type, id and aliases."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from adasre import storage
from adasre.errors import AdasreError
from adasre.instances import Mention
from adasre.reading.faults import Faults, FileFault, RowFault
from adasre.reading.files import File
from adasre.reading.formats.text import listed
from adasre.reading.names import UNSPACED, fold
from adasre.reading.tables import table_rows

_NAME, _TYPE, _ID = ("name", "entity", "term"), ("type", "label"), ("id",)
_ALIASES = ("aliases", "alias", "synonyms")
_ALIAS_SEPARATOR = re.compile(r"[|;；、\n]")
_WORD = re.compile(rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u00ad])+|\S")
_ACRONYM = 5  # letters at most; "US" and "WHO" must not match "us" and "who"

_fold_word = lru_cache(maxsize=65_536)(fold)


class Entry(NamedTuple):
    spelling: str
    id: str | None
    type: str | None


Index = dict[str, list[Entry]]  # by folded words; the start of a longer name has a key too, with no entries


@dataclass(frozen=True)
class NameList:
    location: str

    @cached_property
    def fingerprint(self) -> str:
        if not storage.exists(self.location):
            raise AdasreError(f"The list of names {self.location} does not exist. Check the path given to --entities.")
        fingerprint = hashlib.sha256(storage.read_bytes(self.location)).hexdigest()
        _index(self.location, fingerprint)
        return fingerprint

    def find(self, sentences: Sequence[str]) -> list[list[Mention]]:
        index = _index(self.location, self.fingerprint)
        return [list(_matches(sentence, index)) for sentence in sentences]


def _matches(sentence: str, index: Index) -> Iterator[Mention]:
    """The longest name from each word on, unless it lies inside one that was already found."""
    words, reach = _words(sentence), 0
    for first, (start, _, _) in enumerate(words):
        key, longest = "", None
        for place in range(first, len(words)):
            _, end, folded = words[place]
            key += f" {folded}"
            if key not in index:
                break
            if end > reach and (entry := _best(index[key], sentence[start:end])):
                longest = Mention(start, end, entry.id, entry.type)
        if longest:
            reach = longest.end
            yield longest


def _best(entries: list[Entry], found: str) -> Entry | None:
    """The one spelled just so or, failing that, the first that may differ in letter case."""
    exact = (entry for entry in entries if entry.spelling == found)
    loose = (
        entry
        for entry in entries
        if found.isupper() or not entry.spelling.isupper() or len(entry.spelling.replace(".", "")) > _ACRONYM
    )
    return next(exact, None) or next(loose, None)


def _words(text: str) -> list[tuple[int, int, str]]:
    return [(*word.span(), folded) for word in _WORD.finditer(text) if (folded := _fold_word(word[0]))]


@lru_cache(maxsize=4)  # by fingerprint too, as the file may be edited
def _index(location: str, fingerprint: str) -> Index:
    file, faults = File(location, location), Faults()
    index: Index = {}
    try:
        lines = (Entry(line.strip(), None, None) for _, line in file.filled_lines())
        for entry in lines if file.suffix == ".txt" else _table_entries(file, faults):
            key = ""
            for _, _, folded in _words(entry.spelling):
                key += f" {folded}"
                index.setdefault(key, [])
            if key:
                index[key].append(entry)
    except FileFault as fault:
        faults.add(fault.origin(location), fault)
    faults.raise_if_any()
    if not index:
        raise AdasreError(f"The list of names {location} is empty. Add the names to look for.")
    return index


def _table_entries(file: File, faults: Faults) -> Iterator[Entry]:
    """Aliases come last, so that an entity's own name wins over another's alias."""
    aliases = []
    for place, row in table_rows(file, (*_NAME, *_TYPE, *_ID, *_ALIASES)):
        if isinstance(row, RowFault):
            faults.add(f"{file.location}, {place}", row)
            continue
        if row.keys().isdisjoint(_NAME):
            raise FileFault(
                f'it has no column "name", only {listed(row)}. '
                "Add a header with name and, if you have them, type, id and aliases."
            )
        name, entity_type, entity_id, others = (
            next((row[column].strip() for column in columns if column in row), "")
            for columns in (_NAME, _TYPE, _ID, _ALIASES)
        )
        if not name:
            faults.add(f"{file.location}, {place}", "the name is empty. Fill it in, or remove the row.")
        entry = Entry(name, entity_id or name, entity_type or None)
        aliases += [entry._replace(spelling=alias.strip()) for alias in _split_aliases(others)]
        yield entry
    yield from aliases


def _split_aliases(cell: str) -> list[str]:
    """At commas only where nothing else separates them, and never before the end of a name such as "Acme, Inc."."""
    if _ALIAS_SEPARATOR.search(cell):
        return _ALIAS_SEPARATOR.split(cell)
    return re.split(r",(?!\d|\s*(?i:inc|ltd|llc|llp|plc|co|corp|jr|sr|d\.c|s\.a|n\.a|l\.p)\b)", cell)
