"""Word features for the two baselines that need them: BREDS's context vectors, and MRefG's verbs."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize

from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, digest
from adasre.encoding.backbone import Backbone
from adasre.encoding.model import Model
from adasre.pairs import Array

WIDTHS = {"before": 48, "between": 128, "after": 48}
SIDE_TOKENS = 3
BETWEEN_TOKENS = 64  # the nearest to the later mention
FUNCTION_WORD_WEIGHT = 0.3  # not 0, as "of" or a comma may be all there is
FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an the this that these those his her its their he she it they who which whose what where when and or but "
        "of in on at to for from by with as into is are was were be been being has have had do does did will would "
        "also not s",
    )
)
VERB = re.compile(r"\w{2,}(ed|ing)|born|built|won|wrote|written|known|led|made|held|sold|bought|became|left|met|took")
ENDING = re.compile(r"(?<=\w{3})(ed|ing|es|s|e)$")


def word_features(model: Model, instances: Sequence[Instance]) -> dict[str, Array]:
    """Unit vectors of the words "before", "between" and "after" each pair, and a key of its "verb" (0 for none)."""
    texts = list(dict.fromkeys(instance.text for instance in instances))
    encodings = model.source.vocabulary.tokenizer.encode_batch(texts, add_special_tokens=False)
    tokens = {
        text: (encoding.ids, [start for start, _ in encoding.offsets], [end for _, end in encoding.offsets])
        for text, encoding in zip(texts, encodings, strict=True)
    }
    bags: dict[str, list[list[int]]] = {name: [] for name in WIDTHS}
    verbs = np.zeros(len(instances), np.uint64)
    for row, instance in enumerate(instances):
        ids, starts, ends = tokens[instance.text]
        first, second = sorted((instance.head, instance.tail), key=lambda mention: mention.start)
        before, gap = bisect_right(ends, first.start), bisect_right(ends, second.start)
        after = bisect_left(starts, max(first.end, second.end))
        bags["before"].append(ids[max(before - SIDE_TOKENS, 0) : before])
        bags["between"].append(ids[max(bisect_left(starts, first.end), gap - BETWEEN_TOKENS) : gap])
        bags["after"].append(ids[after : after + SIDE_TOKENS])
        verbs[row] = verb_key(instance.text[max(first.end, second.start - 8 * BETWEEN_TOKENS) : second.start])
    tables = _word_vectors(model.source)
    return {"verb": verbs, **{name: _unit_sums(tables[name], bags[name]) for name in WIDTHS}}


def verb_key(between: str) -> int:
    """With no tagger: the last word that looks like a verb, else the last lower-case content word."""
    words = [word for word in re.findall(r"[^\W\d]+", between) if word == word.lower() and word not in FUNCTION_WORDS]
    choices = [word for word in words if VERB.fullmatch(word)] or words
    return digest(ENDING.sub("", choices[-1])) if choices else 0


@lru_cache(maxsize=2)
def _word_vectors(backbone: Backbone) -> dict[str, torch.Tensor]:
    """The backbone's own input embeddings, centred and cut down by a seeded random projection."""
    stored = backbone.tensors()
    names = [name for name in stored if name.endswith(("word_embeddings.weight", "tok_embeddings.weight"))]
    if not names:
        raise AdasreError(f'"{backbone.name}" has no table of word embeddings. Choose another model or method.')
    table = stored[names[0]].float()
    projection = np.random.default_rng(0).standard_normal((table.shape[1], max(WIDTHS.values())), np.float32)
    table = normalize((table - table.mean(dim=0)) @ torch.from_numpy(projection))
    for token, number in backbone.vocabulary.tokenizer.get_vocab().items():
        word = token.lstrip("Ġ▁").lower()
        if number < len(table) and (word in FUNCTION_WORDS or not re.search(r"\w", word)):
            table[number] *= FUNCTION_WORD_WEIGHT
    return {name: table[:, :width].contiguous() for name, width in WIDTHS.items()}


def _unit_sums(table: torch.Tensor, bags: list[list[int]]) -> Array:
    ids = torch.tensor([token for bag in bags for token in bag], dtype=torch.long)
    offsets = torch.from_numpy(np.cumsum([0, *map(len, bags)]))
    return normalize(embedding_bag(ids, table, offsets, mode="sum", include_last_offset=True)).half().numpy()
