import re
import sys
from ast import literal_eval
from dataclasses import fields
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

from adasre.core.errors import AdasreError
from adasre.matching import chain
from adasre.matching.learning import expand, learn
from adasre.methods import similarity
from adasre.methods.corpus import sharing_a_pair
from adasre.methods.registry import METHODS, configure, method_class
from adasre.methods.snowball.loop import Growth
from tests.methods.world import TARGET, corpus_relations, instance, pairs_of, prior, selected_rows, task_of

SNOWBALLS = ("snowball", "adasre-soft", "adasre-hard")
ON_VECTORS = [name for name in METHODS if not method_class(name).needs_words]


def f1_on_corpus(method, task):
    found = np.isin(np.arange(len(task.corpus)), expand(method, task).matches.rows)
    truth = corpus_relations() == TARGET
    return 2 * (found & truth).sum() / (found.sum() + truth.sum())


@pytest.mark.parametrize("preset", ["tuned", "paper"])
@pytest.mark.parametrize("name", ON_VECTORS)
def test_a_method_finds_the_relation_with_a_prior_and_without(name, preset):
    method = configure(name, preset=preset)
    assert f1_on_corpus(method, task_of()) > 0.3  # accepting everything gives 0.1
    assert f1_on_corpus(method, task_of(prior={})) > 0.3


@pytest.mark.parametrize("name", ON_VECTORS)
def test_a_corpus_of_nothing_but_the_seeds_is_no_error(name):
    seeds = pairs_of([TARGET] * 2, seed=2)
    expansion = expand(configure(name), task_of(seeds, seeds, prior={}))
    assert sorted(expansion.matches.rows) == [0, 1]
    assert all(np.isfinite(array).all() for array in expansion.matcher.extractor.arrays.values())


@pytest.mark.parametrize("name", ON_VECTORS)
def test_the_same_task_gives_the_same_extractor_and_other_seeds_another(name):
    first, second = (configure(name).learn(task_of()).extractor for _ in range(2))
    other = configure(name).learn(task_of(seeds=pairs_of([TARGET] * 5, seed=5))).extractor
    assert all(np.array_equal(array, second.arrays[key]) for key, array in first.arrays.items())
    assert not all(np.array_equal(array, other.arrays[key]) for key, array in first.arrays.items())


def with_repeated_pairs():
    """Rows 0 and 1 have a seed's pair and state the relation; row 2 has it and does not; rows 3 to 8 copy row 0."""
    notes = ["first", "second", "other", *["first"] * 6]
    relations = np.concatenate([[TARGET, TARGET, 3], [TARGET] * 6, corpus_relations()])
    instances = [instance("H2-0", "t2-0", note) for note in notes]
    instances += [instance(f"h{n}", f"t{n}") for n in range(len(corpus_relations()))]
    return task_of(pairs_of(relations, 1, instances))


def test_phase_1_takes_similar_rows_with_a_known_pair_and_counts_copies_once():
    trace = configure("snowball", preset="paper").learn(with_repeated_pairs()).trace
    assert sorted(selected_rows(trace, phase=1)) == [0, 1]
    assert len(selected_rows(trace, phase=2)) == 25
    assert not set(selected_rows(trace)) & set(range(2, 9))
    assert [(step.round, step.phase) for step in trace] == [
        (number, phase) for number in range(1, 6) for phase in (1, 2)
    ]


def test_distant_supervision_takes_every_row_with_a_seed_pair():
    assert selected_rows(configure("distant").learn(with_repeated_pairs()).trace) == [0, 1, 2]


def test_a_pair_found_in_phase_2_gives_phase_1_work():
    relations = corpus_relations()
    twins = [instance(f"h{n % 600}", f"t{n % 600}", str(n)) for n in range(len(relations))]
    trace = configure("snowball", preset="paper").learn(task_of(pairs_of(relations, 1, twins))).trace
    assert not trace[0].selected
    assert trace[2].selected
    assert {(one.row + 600) % 1200 for one in trace[2].selected} <= {one.row for one in trace[1].selected}


def test_entity_pairs_match_by_id_else_by_name():
    rows = [
        instance("UK", "London", head_id="Q145", tail_id="Q84"),
        instance("Britain", "London", head_id="Q145", tail_id="Q84"),
        instance("UK", "London", head_id="Q145", tail_id="Q92561"),
        instance("uk", "LONDON"),
        instance("London", "UK", head_id="Q84", tail_id="Q145"),
    ]
    task = task_of(pairs_of([0] * len(rows), 1, rows))
    assert sharing_a_pair(task, pairs_of([0], 2, rows[:1])).tolist() == [0, 1, 3]
    assert sharing_a_pair(task, pairs_of([0], 2, [instance("UK", "London")])).tolist() == [0, 2, 3]


def test_the_loop_stops_when_a_round_adds_nothing():
    assert len(configure("snowball", {"threshold": 1}).learn(task_of()).trace) == 2


def test_p_0_without_weights_is_neural_snowball():
    plain = configure("snowball", preset="paper").learn(task_of())
    ablated = configure("adasre-hard", {"places": 0, "weighted": False}, "paper").learn(task_of())
    assert ablated.trace == plain.trace and selected_rows(plain.trace)
    np.testing.assert_array_equal(ablated.extractor.arrays["weights"], plain.extractor.arrays["weights"])


@pytest.mark.parametrize(("name", "frozen"), [("adasre-soft", {"inner_rate": 0}), ("adasre-hard", {"places": 0})])
def test_by_default_the_threshold_moves_the_selection_where_it_binds_and_the_weights_differ(name, frozen):
    def traces(settings):
        tasks = (task_of(seeds=pairs_of([relation] * 5, seed=2)) for relation in range(12, 18))
        return [configure(name, {"confidence": 0.3, "threshold": 0.62, **settings}).learn(task).trace for task in tasks]

    adaptive, fixed = traces({}), traces(frozen)
    assert all(map(selected_rows, fixed)) and list(map(selected_rows, adaptive)) != list(map(selected_rows, fixed))
    weights = [[one.weight for one in step.selected] for trace in adaptive for step in trace if len(step.selected) > 1]
    assert max(map(np.ptp, weights)) > 0.1
    assert list(map(np.mean, weights)) == pytest.approx([1] * len(weights))


def test_the_starting_threshold_is_the_setting_else_the_priors():
    task = task_of(prior={**prior(), "threshold.adasre-soft": np.array([0.25], np.float32)})
    assert Growth(configure("adasre-soft"), task).threshold == 0.25
    assert Growth(configure("adasre-soft", {"threshold": 0.75}), task).threshold == 0.75


@pytest.mark.parametrize("folds", [1, 5])
def test_a_trial_classifier_has_not_seen_its_feedback(folds):
    method, task = configure("adasre-soft", {"feedback_folds": folds, "corpus_share": 0}), task_of()
    first = Growth(method, task)
    assert sorted(map(len, first.folds)) == [1] * folds == [1] * len(np.unique(first.folds))
    changed = pairs_of([3 if place in first.folds[0] else TARGET for place in range(5)], seed=2)
    second = Growth(method, task_of(task.corpus, changed))
    is_same = (first.critics.classifiers == second.critics.classifiers).all(axis=1)
    assert is_same.tolist() == [True] + [False] * (folds - 1)
    assert not np.allclose(first.classifier, second.classifier)


@pytest.mark.parametrize("arrays", [prior, dict])
def test_negatives_come_from_the_corpus_too_but_spare_its_matches_and_the_feedback(arrays):
    learner = Growth(configure("snowball", {"nearness": 0.6}), task_of(prior=arrays())).learner
    fitted = {row.tobytes() for group in learner.negatives.groups for row in group}
    is_negative = np.array([row.tobytes() in fitted for row in learner.inputs(np.arange(len(corpus_relations())))])
    assert is_negative[corpus_relations() != TARGET].mean() > 0.9
    assert is_negative[corpus_relations() == TARGET].mean() < 0.3
    assert len(learner.feedback_negatives) == 64
    assert fitted.isdisjoint(row.tobytes() for row in learner.feedback_negatives)


@pytest.mark.parametrize("name", ["finetune", "distant", "metasre", *SNOWBALLS])
def test_a_method_finds_a_relation_that_fills_half_of_the_corpus(name):
    relations = np.concatenate([[TARGET] * 200, corpus_relations()[:200]])
    rows = expand(configure(name), task_of(pairs_of(relations, seed=1))).matches.rows
    assert len(rows) > 100 and (relations[rows] == TARGET).mean() > 0.9


@pytest.mark.parametrize("name", ["finetune", *SNOWBALLS])
def test_counter_examples_lower_the_scores_of_their_like(name):
    def scores(task):
        return chain.score(learn(configure(name), task)[0], task.corpus, None)

    plain = scores(task_of())
    rival = max(range(13, 20), key=lambda relation: plain[corpus_relations() == relation].mean())
    corrected = scores(task_of(counter_examples=pairs_of([rival] * 5, seed=4)))
    assert corrected[corpus_relations() == rival].mean() < plain[corpus_relations() == rival].mean()


def test_a_row_of_a_forbidden_type_is_never_selected():
    relations = corpus_relations()
    rows = [instance(f"h{n}", f"t{n}", head_type="LOC" if n < 600 else "PER") for n in range(len(relations))]
    task = task_of(pairs_of(relations, 1, rows), head_types=("PER",))
    assert min(selected_rows(configure("adasre-hard").learn(task).trace)) >= 600


@pytest.mark.parametrize("arrays", [prior, dict])
def test_the_search_shortlist_keeps_the_exact_best(monkeypatch, arrays):
    task = task_of(prior=arrays())
    given = similarity.similarity_of(task), task.corpus.vectors, np.arange(1, len(task.corpus)), task.seeds.matrix()
    exact, _ = similarity.rank(*given)
    monkeypatch.setattr(similarity, "SHORTLIST", 100)
    shortlisted, _ = similarity.rank(*given)
    assert len(shortlisted) == 100
    assert shortlisted[:20].tolist() == exact[:20].tolist()


@pytest.mark.parametrize(
    "settings", [{"epochs": 0}, {"threshold": 1.5}, {"learning_rate": float("inf")}, {"places": -1}, {"temperature": 0}]
)
def test_a_setting_out_of_range_is_refused(settings):
    with pytest.raises(AdasreError, match=next(iter(settings))):
        configure("adasre-hard", settings)


@pytest.mark.parametrize("name", [name for name in METHODS if name != "auto"])
def test_the_paper_preset_inherits_no_tuned_value(name):
    kind = method_class(name)
    assert {field.name for field in fields(kind) if field.default is not None} <= kind.paper_settings.keys()


def test_the_docs_example_of_a_new_method_works(monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "method.md").read_text(encoding="utf-8")
    source, line = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    [(name, place)] = literal_eval(f"{{{line}}}").items()
    module = ModuleType(f"adasre.methods.{place.split(':')[0]}")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(METHODS, name, place)
    exec(source, vars(module))
    assert f1_on_corpus(configure(name), task_of()) > 0.5
