"""An installed spaCy pipeline, or a folder that one was saved to."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from adasre.core.errors import AdasreError
from adasre.core.instances import Mention, digest


@dataclass(frozen=True)
class SpacyPipeline:
    name: str

    @cached_property
    def fingerprint(self) -> str:
        if find_spec("spacy") is None:
            raise AdasreError(f'"{self.name}" needs spaCy. Install it with: pip install spacy')
        package = find_spec(self.name) if self.name.isidentifier() else None
        folder = Path(package.origin).parent if package and package.origin else Path(self.name)
        if not (folder / "meta.json").is_file():
            raise AdasreError(
                f'The spaCy pipeline "{self.name}" is not installed. Run: python -m spacy download {self.name}'
            )
        hashes = []
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                with path.open("rb") as file:
                    hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
        return f"{digest(' '.join(hashes)):x}"

    def find(self, sentences: Sequence[str]) -> list[list[Mention]]:
        return [
            [Mention(one.start_char, one.end_char, one.kb_id_ or one.id_ or None, one.label_) for one in parsed.ents]
            for parsed in _load(self.name, self.fingerprint).pipe(sentences, batch_size=128)
        ]


@lru_cache(maxsize=2)  # by fingerprint too, as a folder may be saved to again
def _load(name: str, fingerprint: str) -> Any:
    import spacy

    try:
        return spacy.load(name)
    except (OSError, ValueError, ImportError) as error:
        raise AdasreError(f'The spaCy pipeline "{name}" does not load ({error}). Install or save it again.') from None
