"""What the loop starts from: the seeds or, with fewer than two, the pairs that the verifier finds for the claim."""

from dataclasses import dataclass, field

import numpy as np

from adasre.methods.auto.candidates import Prototype
from adasre.methods.auto.entity_types import type_keys
from adasre.methods.auto.space import corpus_space
from adasre.methods.corpus import selectable
from adasre.methods.interface import ENOUGH_SEEDS, Task, Verdicts
from adasre.pairs import Array, Pairs

FOUND_SEEDS, PASSES, READ_ROWS = 8, 2, 128
SURE_VERDICT = 1.0
LIKENESS_WORTH = 2.0  # in verdicts: alone, they are blind to kinds, and take a year for a birthplace
USUAL_VERDICT = 2.0


@dataclass(frozen=True)
class Start:
    keys: Array
    vectors: Array
    types: Array
    reversed_vectors: Array  # of the first of them, which are the user's
    answers: Array  # the places of the task's other seeds, which are asked about for being unusual
    verdicts: Array
    rows: Array = field(default_factory=lambda: np.zeros(0, np.int64))  # of the corpus, if they were found there

    @property
    def verdict(self) -> float:
        """The usual one."""
        return float(np.median(self.verdicts))


def start_of(task: Task) -> Start:
    count = len(task.seeds) - task.relation.approved
    if count == 0 and task.claim_sentences is None:
        count = len(task.seeds)
    given, answers = task.seeds.select(np.arange(count)), np.arange(count, len(task.seeds))
    parts, rows = [given], np.zeros(0, np.int64)
    verdicts = task.verdicts.of_seeds[:count] if task.verdicts else np.zeros(0)
    if count < ENOUGH_SEEDS:
        written = [task.claim_sentences] if task.claim_sentences else []
        for _ in range(PASSES if task.verdicts else 0):
            assert task.verdicts
            rows = _surest(task, task.verdicts, [given, *written, task.corpus.select(rows)], rows)
        parts += [task.corpus.select(rows), *(written if count + len(rows) < ENOUGH_SEEDS else [])]
        verdicts = verdicts[:0]  # those that were picked for their verdicts say nothing of the usual one
    keys = np.concatenate([part.key for part in parts])
    verdicts = verdicts if len(verdicts) else np.full(len(keys), USUAL_VERDICT)
    return Start(keys, *_stacked(parts), task.reversed_seeds.matrix()[:count], answers, verdicts, rows)


def _surest(task: Task, verdicts: Verdicts, known: list[Pairs], earlier: Array) -> Array:
    """Of the pairs most like the `known`, those that plainly state the claim, from different sentences."""
    space, corpus, (vectors, types) = corpus_space(task), task.corpus, _stacked(known)
    prototype = Prototype.of(space, vectors, types, vectors[:0])
    near, _ = prototype.gate(space, corpus)
    rows = np.union1d(near[selectable(task)[near]][:READ_ROWS], earlier)
    read, likeness = verdicts.of_rows(rows), space.points(corpus.vectors.take(rows)) @ prototype.mean
    order = np.lexsort((corpus.key[rows], -(read + LIKENESS_WORTH * likeness / prototype.usual[0])))
    rows = rows[order[read[order] > SURE_VERDICT]]
    return rows[np.sort(np.unique(corpus.sentence_key[rows], return_index=True)[1])][:FOUND_SEEDS]


def _stacked(parts: list[Pairs]) -> tuple[Array, Array]:
    types = [type_keys(part, np.arange(len(part))) for part in parts]
    return np.concatenate([part.matrix() for part in parts]), np.concatenate(types)
