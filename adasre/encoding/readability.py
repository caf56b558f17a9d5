"""Refuse text in a script that the model's vocabulary does not cover."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from adasre.core.errors import AdasreError
from adasre.encoding.backbone import Vocabulary

MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
CHINESE = "google-bert/bert-base-chinese"
SAMPLE_CHARACTERS = 500


def check_readable(model_name: str, vocabulary: Vocabulary, texts: Sequence[str]) -> None:
    """A letter is unread if its token is the unknown one, or if the model can only spell its word out."""
    texts = [text[:SAMPLE_CHARACTERS] for text in dict.fromkeys(texts)]
    letters, unread = 0, Counter[str]()
    for text, encoding in zip(texts, vocabulary.tokenizer.encode_batch(texts, add_special_tokens=False), strict=True):
        for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            own = [character for character in text[start:end] if character.isalpha()]
            if not own:
                continue
            letters += len(own)
            script = unicodedata.name(own[0], "?").split()[0]
            is_spelt_out = len(own) == 1 and script not in ("LATIN", "CJK", "HIRAGANA", "KATAKANA", "HANGUL")
            if token == vocabulary.unknown or is_spelt_out:
                unread[script] += len(own)
    if unread.total() > 0.5 * letters:
        script = unread.most_common(1)[0][0]
        raise AdasreError(
            f'The model "{model_name}" cannot read {unread.total() / letters:.0%} of this text, whose script is '
            f"{'Chinese' if script == 'CJK' else script.title()}. "
            f"Use one that can, such as --model {CHINESE if script == 'CJK' else _multilingual(model_name)}."
        )


def _multilingual(model_name: str) -> str:
    return "FacebookAI/xlm-roberta-base" if model_name == MULTILINGUAL else MULTILINGUAL
