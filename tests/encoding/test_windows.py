import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adasre.core.instances import Instance, Mention
from adasre.encoding.model import load_model
from adasre.encoding.packing import pack, plan_batches
from adasre.encoding.windows import MENTION_TOKENS, find_windows
from tests.conftest import TINY_MODEL
from tests.encoding.samples import pair

WORDS = ["river", "bank", "1984", "😀", "e\u0301te\u0301", "北京", "un\u00a0believable", ",", "[SEP]", "\r\n", "zyxwv"]


@pytest.fixture(scope="module")
def vocabulary():
    return load_model(TINY_MODEL).source.vocabulary


def mention_ids(instances, vocabulary):
    """For each instance, the ids that the model reads as its head and its tail within the sentence."""
    windows, found = find_windows(instances, vocabulary), {}
    for pairs in plan_batches(windows, 700):
        batch = pack(windows, pairs, vocabulary)
        assert batch.positions.max() < 512
        pools = np.split(batch.ids[batch.mention_tokens].numpy(), batch.mention_starts[1:].numpy())
        for place, number in enumerate(pairs):
            found[number] = [pools[part * len(pairs) + place].tolist() for part in (2, 3)]
    return [found[number] for number in range(len(instances))]


@st.composite
def pairs_of_one_text(draw):
    random = draw(st.randoms(use_true_random=True))
    words = random.choices(WORDS, k=draw(st.sampled_from([3, 40, 70, 400, 1500])))

    def mention():
        first = random.randrange(len(words))
        words[first] = "river"  # so that it has a token
        return first, min(first + random.choice([1, 2, 5, 40]), len(words))

    spans = [(mention(), mention()) for _ in range(4)]
    starts = np.cumsum([0, *(len(word) + 1 for word in words)]).tolist()
    return [Instance(" ".join(words), *(Mention(starts[a], starts[b] - 1) for a, b in span)) for span in spans]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(pairs_of_one_text())
def test_no_mention_is_cut_off_wherever_it_lies(vocabulary, instances):
    for instance, found in zip(instances, mention_ids(instances, vocabulary), strict=True):
        names = (instance.head_name, instance.tail_name)
        assert found == [vocabulary.tokenizer.encode(name, add_special_tokens=False).ids for name in names]


def test_the_longest_mentions_far_apart_still_fit(vocabulary):
    head, tail = "river " * MENTION_TOKENS, "bank " * MENTION_TOKENS
    instance = pair("and " * 600 + head + "or " * 600 + tail + "so " * 600, head, tail)

    assert [len(ids) for ids in mention_ids([instance], vocabulary)[0]] == [MENTION_TOKENS, MENTION_TOKENS]


def test_a_mention_that_ends_inside_a_word_piece_gets_that_piece(vocabulary):
    [(head, tail)] = mention_ids([pair("The annual report", "ann", "report")], vocabulary)

    assert [vocabulary.tokenizer.id_to_token(token) for token in head + tail] == ["annual", "report"]
