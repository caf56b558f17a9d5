"""What a method is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from adasre.core.relation import Relation
from adasre.methods.weighing import Weighing
from adasre.pairs import Array, Pairs

# A model's pre-trained arrays, by name; empty for a plain Hugging Face encoder.
# "bank" holds whole vectors of old relations, and "bank.relation" numbers their relations from 0.
Prior = Mapping[str, Array]


ENOUGH_SEEDS = 2  # with fewer, a relation starts from its claim


@dataclass(frozen=True)
class Verdicts:
    """The verifier's log odds that a pair's passage states the relation's claim."""

    of_rows: Callable[[Array], Array]  # of the corpus; each costs a reading, the first time
    of_seeds: Array
    of_counter_examples: Array
    is_specific: bool  # else the claim is only that the pair has some relation
    is_tuned: bool  # else the verifier may find a vague claim in any sentence


@dataclass(frozen=True)
class Task:
    """One new relation. Nothing here holds a label of the corpus."""

    relation: Relation
    corpus: Pairs
    seeds: Pairs  # the relation's examples
    reversed_seeds: Pairs  # the seeds with head and tail swapped, in the same order
    counter_examples: Pairs
    prior: Prior
    claim_sentences: Pairs | None = None  # stand in for seeds, where there are fewer than two
    verdicts: Verdicts | None = None
    random_seed: int = 0


@dataclass(frozen=True)
class Extractor:
    """All that scoring needs, in a form that safetensors and JSON can hold."""

    method: str
    cut: float  # a pair is accepted from this score up
    arrays: Mapping[str, Array]
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Selected:
    row: int  # of the corpus
    similarity: float
    weight: float


@dataclass(frozen=True)
class Step:
    """One phase of one round: a line of the trace. Both count from 1."""

    round: int
    phase: int
    threshold: float
    loss_before: float | None
    loss_after: float | None
    selected: Sequence[Selected]


@dataclass(frozen=True)
class Learned:
    extractor: Extractor
    trace: Sequence[Step] = ()
    doubts: Mapping[int, str] = field(default_factory=dict)  # seeds that disagree with the others, and how
    weighing: Weighing | None = None  # from a method that uses the task's verdicts
    started_from: Sequence[int] = ()  # rows of the corpus that it took for seeds


class Method(Protocol):
    """A frozen dataclass, whose fields are its settings and whose defaults are the tuned values."""

    name: ClassVar[str]
    needs_words: ClassVar[bool]
    paper_settings: ClassVar[Mapping[str, Any]]  # the preset `paper`

    def learn(self, task: Task) -> Learned: ...

    @staticmethod
    def score(extractor: Extractor, pairs: Pairs) -> Array:
        """A number from 0 to 1 for each pair."""
