"""BREDS, MRefG and their word features, on text through a real small model."""

from dataclasses import replace

import numpy as np
import pytest

from adasre.core.instances import Instance, Mention, Seed
from adasre.core.relation import Relation
from adasre.encoding.model import load_model
from adasre.encoding.vectors import encoded
from adasre.encoding.words import verb_key, word_features
from adasre.matching.learning import expand
from adasre.methods.baselines.breds import cluster
from adasre.methods.baselines.mrefg import MRefG, Nodes
from adasre.methods.interface import Task
from adasre.methods.registry import configure
from tests.conftest import TINY_MODEL
from tests.evaluation.sentences import PHRASES, sentences


@pytest.fixture(scope="module")
def model():
    return load_model(TINY_MODEL)


def pair(text, head, tail):
    return Instance(text, *(Mention(text.index(name), text.index(name) + len(name)) for name in (head, tail)))


def stated(topic, count, seed=0):
    rows = sentences(topic, count, seed)
    return [pair(" ".join(tokens), *(" ".join(tokens[slice(*span)]) for span in spans)) for tokens, *spans in rows]


def task_of(model, corpus, seeds):
    relation = Relation("target", [Seed("target", seed) for seed in seeds])
    parts = (corpus, seeds, [seed.reversed() for seed in seeds])
    corpus, seeds, backwards = (encoded(part, model, words=True) for part in parts)
    return Task(relation, corpus, seeds, backwards, seeds.select(np.arange(0)), model.prior)


@pytest.mark.parametrize(("name", "preset"), [("breds", "paper"), ("mrefg", "paper"), ("mrefg", "tuned")])
def test_it_finds_the_relation(model, name, preset):
    corpus = [row for topic in PHRASES for row in stated(topic, 60)]
    rows = expand(configure(name, preset=preset), task_of(model, corpus, stated("birthplace", 8, 1))).matches.rows
    assert 2 * (rows < 60).sum() / (len(rows) + 60) > 0.4  # accepting everything gives 0.22


@pytest.mark.parametrize("name", ["breds", "mrefg"])
def test_a_corpus_of_nothing_but_the_seeds_is_no_error(model, name):
    seeds = stated("river", 2)
    assert len(expand(configure(name), task_of(model, seeds, seeds)).matches.rows) == 2


def test_context_vectors_hold_their_own_words_alone(model):
    rows = [
        pair("Today Ann founded Acme in May.", "Ann", "Acme"),
        pair("😀 Yesterday Bo Li founded Initech in May.", "Initech", "Bo Li"),
        pair("Today Ann sued Acme", "Ann", "Acme"),
        pair("New York University", "New York University", "York"),
    ]
    words = word_features(model, rows)
    np.testing.assert_array_equal(words["between"][0], words["between"][1])
    np.testing.assert_array_equal(words["after"][0], words["after"][1])
    np.testing.assert_array_equal(words["before"][0], words["before"][2])
    assert words["between"][0] @ words["between"][2] < 0.6
    assert not words["after"][2].any()
    assert not any(values[3].any() for values in words.values())
    assert all(len(values) == 0 for values in word_features(model, []).values())


def test_forms_of_a_verb_share_a_key():
    assert verb_key(" has acquired the small firm ") == verb_key(" acquires ") != verb_key(" sued ")
    assert verb_key(", of the ") == 0


def test_breds_clusters_in_one_pass():
    similarities = np.array([[1, 0.9, 0.1, 0.7], [0.9, 1, 0.2, 0.3], [0.1, 0.2, 1, 0.8], [0.7, 0.3, 0.8, 1]])
    assert cluster(similarities, 0.6).argmax(axis=1).tolist() == [0, 0, 1, 1]


def test_breds_pattern_confidence_counts_a_wrong_tail_twice(model):
    seeds = [pair("Ann founded Acme", "Ann", "Acme"), pair("Bo founded Initech", "Bo", "Initech")]
    corpus = [
        pair("So Ann founded Acme", "Ann", "Acme"),
        pair("Ann founded Globex", "Ann", "Globex"),
        pair("Cy founded Hooli", "Cy", "Hooli"),
        pair("Hooli founded Cy", "Cy", "Hooli"),
    ]
    method, task = replace(configure("breds"), rounds=0, between_weight=1), task_of(model, corpus, seeds)
    confidence = 3 / (3 + 2 * 1)
    scores = method.score(method.learn(task).extractor, task.corpus)
    assert scores == pytest.approx([confidence] * 3 + [0], abs=0.01)


def test_mrefg_attends_only_along_each_graphs_edges():
    def nodes(directions, names, verbs):
        parts = [np.eye(3, dtype=np.float32)[directions]] * 3
        return Nodes(parts, np.array(names), np.zeros((len(names), 2), int), np.array(verbs))

    labelled = nodes([0, 1, 2], [(1, 2), (3, 4), (5, 6)], [7, 8, 0])
    outputs = MRefG(link=0.5, sharpness=np.log(3)).attend(nodes([2], [(1, 9)], [8]), labelled, np.array([1, -1, 1]))
    # A neighbour at cosine 0 counts as much as having none, and one at cosine 1 three times as much.
    assert outputs[0] == pytest.approx([1, *[0.5] * 3, *[-0.5] * 3, *[0.75] * 3])
