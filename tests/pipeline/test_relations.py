import pytest

from adasre.config import RelationSettings
from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, Mention, Seed
from adasre.core.progress import SILENT
from adasre.core.runner import Hardware
from adasre.encoding.encode import Encoding, encode_missing, faster_model
from adasre.encoding.model import load_model
from adasre.matching.expand import Expanding
from adasre.methods.registry import configure
from adasre.pipeline.in_process import InProcess
from adasre.reading import SeedSet
from adasre.relations.entity_types import typed_from_corpus
from adasre.relations.gathering import checked, relations_of
from adasre.store.shards import write_instances
from tests.conftest import TINY_MODEL


def pair(number, head_type=None, tail_type=None):
    return Instance(f"Ann met Bob {number} times.", Mention(0, 3, None, head_type), Mention(8, 11, None, tail_type))


def keys(*numbers):
    return [pair(number).key for number in numbers]


def test_a_task_holds_seeds_then_answers_with_reversals_and_counter_examples(tmp_path):
    seeds = [Seed("a", pair(n)) for n in (1, 2, 2, 3)] + [Seed("a", pair(4), False), Seed("b", pair(5))]
    answers = [Seed("a", pair(6)), Seed("a", pair(3), False), Seed("gone", pair(7))]
    relations = relations_of(seeds, answers, {"a": RelationSettings(symmetric=True, head_types="PER")})
    corpus = write_instances(str(tmp_path), map(pair, range(10)))
    encoding = Encoding.of(load_model(TINY_MODEL), Hardware("cpu", "fp32"), str(tmp_path))
    expanding = Expanding(encoding, None, corpus, configure("finetune"), None)
    examples = expanding.write_examples(relations)
    assert encode_missing(encoding, [corpus, examples], InProcess(), SILENT) == 10 + 4  # only the reversals are new

    task, other = map(expanding.task, relations)
    assert (task.seeds.key.tolist(), task.relation.approved) == (keys(1, 2, 6), 1)
    assert task.reversed_seeds.key.tolist() == [pair(number).reversed().key for number in (1, 2, 6)]
    assert task.counter_examples.key.tolist() == keys(4, 3)
    assert (task.relation.symmetric, task.relation.head_types, other.relation.symmetric) == (True, ("PER",), False)
    assert task.corpus is other.corpus


def test_from_gathers_labels_under_one_name():
    seeds = [Seed("EFFECT", pair(1)), Seed("MECHANISM", pair(1), False), Seed("MECHANISM", pair(2)), Seed("x", pair(3))]
    declared = {"interacts": RelationSettings.model_validate({"from": ["EFFECT", "MECHANISM"]})}
    merged, other = relations_of(seeds, [], declared)
    assert (merged.name, merged.examples, merged.counter_examples) == ("interacts", [pair(1), pair(2)], [])
    assert other.name == "x"


@pytest.mark.parametrize(
    ("labels", "declared", "message"),
    [
        (["born in", "born in", "Born in"], {}, 'row 3: the relation "Born in" has only one seed. Did you mean "born'),
        (["a", "a", "-b"], {}, 'row 3: the relation "b" has only counter-examples'),
        (["born in", "born in"], {"bron in": {}}, 'no seed is labelled "bron in". Did you mean "born in"'),
        (["a", "a"], {"c": {"from": ["a", "b"]}}, 'relation "c", but no seed is labelled "b"'),
    ],
)
def test_a_relation_that_cannot_be_learned_is_named(labels, declared, message):
    seeds = tuple(Seed(label.lstrip("-"), pair(n), label[0] != "-") for n, label in enumerate(labels))
    given = SeedSet(seeds, tuple(f"row {n + 1}" for n in range(len(seeds))), (), ())
    with pytest.raises(AdasreError, match=message):
        checked(given, {name: RelationSettings.model_validate(rules) for name, rules in declared.items()})


def test_a_rare_label_of_an_annotation_export_is_left_out_unless_it_is_all_there_is():
    seeds = (Seed("a", pair(1)), Seed("rare", pair(2)), Seed("a", pair(3)))
    kept = checked(SeedSet(seeds, ("1", "2", "3"), (), (), incidental=frozenset({"a", "rare"})), {})
    assert (kept.seeds, kept.origins) == (seeds[::2], ("1", "3")) and "rare" in kept.notes[0]
    with pytest.raises(AdasreError, match="only one seed"):
        checked(SeedSet(seeds[:2], ("1", "2"), (), (), incidental=frozenset({"a", "rare"})), {})


def test_a_seed_takes_the_commonest_type_of_its_names_unless_it_has_one(tmp_path):
    corpus = write_instances(str(tmp_path), [pair(1, "ORG"), pair(2, "PER").reversed(), pair(3, "PER"), pair(4)])
    typed = typed_from_corpus([Seed("a", pair(9)), Seed("a", pair(8, "CAT"))], corpus)
    assert [(seed.instance.head.type, seed.instance.tail.type) for seed in typed] == [("PER", None), ("CAT", None)]


def test_fast_is_offered_only_where_base_is_slow():
    base, other = (Encoding(name, "", Hardware("cpu", "fp32"), "") for name in ("base", "fast"))
    assert "about 5.0 h. With `--model fast`" in faster_model(base, 5 * 3600)
    assert faster_model(base, 600) is None and faster_model(other, 5 * 3600) is None
