"""Learn a relation with any method, and find its matches in the corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adasre.matching import chain
from adasre.matching.matcher import Matcher
from adasre.matching.matches import Matches
from adasre.matching.questions import choose_questions
from adasre.methods.interface import Learned, Method, Step, Task

QUESTIONS = 20


@dataclass(frozen=True)
class Expansion:
    matcher: Matcher
    matches: Matches  # best first
    questions: Matches  # the pairs whose answers would teach most, in that order
    trace: Sequence[Step]
    doubts: Mapping[int, str]


def learn(method: Method, task: Task, min_score: float | None = None) -> tuple[Matcher, Learned]:
    learned = method.learn(task)
    extractor = learned.extractor if min_score is None else replace(learned.extractor, cut=min_score)
    return Matcher(task.relation, extractor, task.seeds.matrix()), learned


def expand(method: Method, task: Task, min_score: float | None = None) -> Expansion:
    (matcher, learned), corpus = learn(method, task, min_score), task.corpus
    scores = chain.score(matcher, corpus)
    answered = np.isin(corpus.key, np.concatenate([task.seeds.key, task.counter_examples.key]))
    questions = choose_questions(corpus, np.where(answered, 0, scores), matcher.extractor.cut, QUESTIONS)
    shown = (
        Matches.of(matcher, corpus, scores, rows, learned.trace)
        for rows in (chain.accepted(matcher, scores), questions)
    )
    return Expansion(matcher, next(shown), next(shown), learned.trace, learned.doubts)
