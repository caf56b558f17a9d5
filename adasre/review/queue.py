"""What to ask next, and what was answered. The answers live on disk alone; only skips are kept here."""

import pyarrow as pa

from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, Seed
from adasre.core.relation import Subject
from adasre.outputs.matches import concat_matches, found_by_model, without_copies
from adasre.outputs.tables import read_matches
from adasre.review.audit import draw_sample
from adasre.runs import files
from adasre.runs.answers.access import current_answers, give_answer
from adasre.runs.answers.log import Answer
from adasre.runs.answers.standing import Answers
from adasre.runs.extractors import load_extractors, symmetric_relations
from adasre.store import storage


class ReviewQueue:
    def __init__(self, run: storage.Location, audit: int | None = None) -> None:
        self.run, self.audit = run, audit
        self.skipped: dict[Subject, Seed] = {}
        self.returned: tuple[str, Instance] | None = None  # just undone, so asked first
        self._offered: dict[Subject, Instance] = {}
        self._actions: list[Subject] = []  # this sitting's answers and skips
        self._load()

    def refresh(self) -> None:
        """Follows a run that finished meanwhile. An audit keeps its sample."""
        if self.audit is None and self._version != self._stored_version():
            self._load()

    def answers(self) -> Answers:
        return current_answers(self.run)

    def offer(self, relation: str, instance: Instance) -> None:
        """Only what the page was shown can be answered."""
        self._offered[relation, instance.key] = instance

    def answer(self, subject: Subject, label: str) -> None:
        if subject not in self._offered:
            raise AdasreError("That match is no longer on offer. Reload the page.")
        relation, instance = subject[0], self._offered[subject]
        if label == "skip":
            self.skipped[subject] = Seed(relation, instance)
        else:
            give_answer(self.run, Answer(relation, instance, label, self._source))
            self.skipped.pop(subject, None)
        self._actions.append(subject)
        self.returned = None

    @property
    def last_action(self) -> Subject | None:
        return self._actions[-1] if self._actions else None

    def undo(self, subject: Subject) -> None:
        self._actions = [action for action in self._actions if action != subject]
        if subject in self.skipped:
            self.returned = subject[0], self.skipped.pop(subject).instance
        elif given := [answer for answer in self.answers().standing if answer.subject == subject]:
            give_answer(self.run, Answer(subject[0], given[-1].instance, "undo", self._source))
            self.returned = subject[0], given[-1].instance

    def unskip(self) -> None:
        self._actions = [action for action in self._actions if action not in self.skipped]
        self.skipped.clear()

    @property
    def _source(self) -> str:
        return "page" if self.audit is None else "audit"

    def _load(self) -> None:
        self.extractors = {matcher.relation.name: matcher for matcher in load_extractors(self.run)}
        self.symmetric = symmetric_relations(self.extractors.values())
        version = self._stored_version()
        self.matches = read_matches(self.run)
        self.pairs = self._most_useful_first() if self.audit is None else draw_sample(self.matches, self.audit)
        self._version = version

    def _most_useful_first(self) -> pa.Table:
        """The questions that would teach most, then the other matches from the least sure up."""
        questions = read_matches(storage.join(self.run, files.QUESTIONS))
        return without_copies(concat_matches([questions, found_by_model(self.matches).sort_by("score")]))

    def _stored_version(self) -> list[storage.FileInfo]:
        names = (files.MATCHES, files.QUESTIONS, f"{files.EXTRACTORS}/{files.EXTRACTOR_INDEX}")
        return [storage.stat(storage.join(self.run, name)) for name in names]
