"""The verifier, with the way from rows of some pairs to their text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from adasre.core.instances import Instance, from_table
from adasre.core.progress import Advance, Reporter, unreported
from adasre.pairs import Array
from adasre.store.shards import Shards
from adasre.verifying.verify import Verifying

FETCHED_ROWS = 8192


@dataclass(frozen=True)
class Reader:
    verifying: Verifying
    instances: Callable[[Array], Sequence[Instance]]
    advance: Advance = unreported

    @property
    def is_tuned(self) -> bool:
        return bool(self.verifying.verifier.changes)

    def verify(self, claim: str, pairs: Iterable[Instance]) -> Array:
        return self.verifying(claim, pairs, self.advance)

    def of_rows(self, claim: str, rows: Array) -> Array:
        return self.verify(claim, self.pairs(rows))

    def pairs(self, rows: Array) -> Iterator[Instance]:
        for start in range(0, len(rows), FETCHED_ROWS):
            yield from self.instances(rows[start : start + FETCHED_ROWS])


@contextmanager
def reading(verifying: Verifying | None, corpus: Shards, relation: str, reporter: Reporter) -> Iterator[Reader | None]:
    """A reader of the corpus that shows its progress, if there is a verifier."""
    if verifying is None:
        yield None
        return
    with reporter.progress(f'Verifying "{relation}"', None) as advance:
        yield Reader(verifying, lambda rows: from_table(corpus.take(rows)), advance)
