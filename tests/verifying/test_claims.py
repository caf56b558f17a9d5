import random

import pytest

from adasre.config import load_settings
from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, Mention
from adasre.verifying.claims import as_instance, filled, from_name, swapped
from adasre.verifying.passages import MARGIN, MOST_CHARACTERS, passage
from tests.encoding.samples import pair


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("acquired", "{head} acquired {tail}."),
        ("Works For", "{head} works for {tail}."),
        ("headquartered_in", "{head} is headquartered in {tail}."),
        ("memberOf", "{head} is member of {tail}."),
        ("spouse", "{tail} is the spouse of {head}."),
        ("per:city_of_birth", "{tail} is the city of birth of {head}."),
        ("/people/person/place_of_birth", "{tail} is the place of birth of {head}."),
        ("Cause-Effect(e1,e2)", "{head} is the cause of {tail}."),
        ("coach / trainer", "{tail} is the coach of {head}."),
        ("Entity-Owner", "{tail} is the owner of {head}."),
        ("收购", "{head}收购{tail}。"),
    ],
)
def test_a_name_makes_its_likeliest_claim_first(name, claim):
    assert from_name(name)[0] == claim


@pytest.mark.parametrize("name", ["P19", "rel_3", "Relation 7", "r", "42", "unnamed relation", "{}", "label-2", "::"])
def test_a_name_that_means_nothing_makes_none(name):
    assert from_name(name) == []


def test_names_in_a_claim_stay_text():
    assert filled("{head} owns {tail}.", "{tail}\\1", "A\n B") == "{tail}\\1 owns A B."
    assert swapped("{head} owns {tail}.") == "{tail} owns {head}."
    assert from_name("{head} x0 owns") == from_name("head x0 owns")


def test_a_claim_becomes_a_sentence_with_the_pairs_mentions():
    made = as_instance("{tail} is a child of {head}.", pair("Ann raised Bob.", "Ann", "Bob"))

    assert (made.text, made.head_name, made.tail_name) == ("Bob is a child of Ann.", "Ann", "Bob")


@pytest.mark.parametrize(
    "says", ["{head} acquired", "X acquired Y", "{head} {verb} {tail}", "{head}" + "x" * 300 + "{tail}"]
)
def test_a_claim_without_its_two_slots_is_refused(says):
    with pytest.raises(AdasreError, match=r"relations.bought.says.*with \{head\} and \{tail\} in it"):
        load_settings({"relations": {"bought": {"says": says}}})


def test_slots_may_be_typed_loosely():
    settings = load_settings({"relations": {"bought": {"says": " { Head } bought\n{TAIL}"}}, "verifier": False})

    assert (settings.relations["bought"].says, settings.verifier) == ("{head} bought {tail}", "none")


@pytest.mark.parametrize("seed", range(30))
def test_a_passage_is_short_and_holds_both_mentions(seed):
    chooser = random.Random(seed)
    words = [f"w{number}" for number in range(chooser.choice([5, 150, 3000]))]
    text = " ".join(words)
    names = chooser.sample(words, 2)
    starts = [f" {text} ".index(f" {name} ") for name in names]

    read = passage(Instance(text, *(Mention(at, at + len(name)) for at, name in zip(starts, names, strict=True))))

    assert set(names) <= set(read.split()) <= {*words, "…"}
    assert len(read) <= MOST_CHARACTERS + MARGIN and (read == text) == (len(text) <= MOST_CHARACTERS)
