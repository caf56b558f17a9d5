"""A pretrained encoder's files, from Hugging Face or from a folder."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import BertWordPieceTokenizer, Tokenizer

from adasre.core.errors import AdasreError
from adasre.core.instances import digest

TEXT_FILES = ["config.json", "tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt", "*.model"]
TOKENIZER_FILES = ("tokenizer.json", "vocab.txt", "merges.txt", "*.model")
WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")


@dataclass(frozen=True)
class Vocabulary:
    tokenizer: Tokenizer
    start: int
    end: int
    mask: int
    unknown: int


@dataclass(frozen=True)
class Backbone:
    name: str
    revision: str
    folder: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        return json.loads((self.folder / "config.json").read_bytes())

    @property
    def weights_file(self) -> Path | None:
        return next((self.folder / name for name in WEIGHT_FILES if (self.folder / name).exists()), None)

    @property
    def is_whole(self) -> bool:
        """Another program may have fetched only the weights, or only the tokenizer."""
        return self.weights_file is not None and any(any(self.folder.glob(name)) for name in TOKENIZER_FILES)

    def tensors(self) -> dict[str, Any]:
        import torch
        from safetensors.torch import load_file

        path = self.weights_file
        assert path is not None
        return load_file(path) if path.suffix == ".safetensors" else torch.load(path, "cpu", weights_only=True)

    @property
    def is_packable(self) -> bool:
        """Whether it is a plain BERT, which our own transformer runs."""
        return (
            self.config.get("model_type") == "bert"
            and self.config.get("hidden_act", "gelu") == "gelu"
            and self.config.get("position_embedding_type", "absolute") == "absolute"
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        # Importing transformers takes seconds, so a plain BERT does without.
        vocabulary = self._bert_vocabulary() if self.is_packable else None
        vocabulary = vocabulary or self._any_vocabulary()
        vocabulary.tokenizer.no_truncation()
        vocabulary.tokenizer.no_padding()
        vocabulary.tokenizer.encode_special_tokens = True  # "[MASK]" in a user's text stays text
        return vocabulary

    def _bert_vocabulary(self) -> Vocabulary | None:
        if (self.folder / "tokenizer.json").exists():
            tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        elif (self.folder / "vocab.txt").exists() and not (self.folder / "tokenizer_config.json").exists():
            tokenizer = Tokenizer.from_str(BertWordPieceTokenizer(str(self.folder / "vocab.txt")).to_str())
        else:
            return None
        markers: list[Any] = [tokenizer.token_to_id(token) for token in ("[CLS]", "[SEP]", "[MASK]", "[UNK]")]
        return None if None in markers else Vocabulary(tokenizer, *markers)

    def _any_vocabulary(self) -> Vocabulary:
        from transformers import AutoTokenizer

        remedy = "Choose a BERT-like encoder, such as google-bert/bert-base-multilingual-cased."
        try:
            loaded = AutoTokenizer.from_pretrained(self.folder, trust_remote_code=False)
        except (OSError, ValueError, ImportError) as error:
            raise AdasreError(f'The tokenizer of "{self.name}" does not load ({error}). {remedy}') from None
        markers = [loaded.cls_token_id, loaded.sep_token_id, loaded.mask_token_id]
        if None in markers or not loaded.is_fast or self.config.get("is_encoder_decoder"):
            raise AdasreError(f'"{self.name}" is not an encoder with a mask token and character offsets. {remedy}')
        markers.append(loaded.unk_token_id or loaded.mask_token_id)
        return Vocabulary(loaded.backend_tokenizer, *markers)


def fetch_backbone(name: str, revision: str | None = None) -> Backbone:
    """A copy that is already here is used without asking the network."""
    if Path(name, "config.json").is_file():
        return _local_backbone(Path(name).resolve())
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(config, str) and (cached := _snapshot(name, Path(config).parent)).is_whole:
            return cached
        if (fetched := _download(name, revision)).is_whole:
            return fetched
        raise FileNotFoundError("with no network, the client gives what it has")
    except Exception as error:  # the client raises its own errors, those of its HTTP library and OSError
        raise AdasreError(
            f'The model "{name}" is not a model folder, and could not be fetched from Hugging Face '
            f"({type(error).__name__}). Check the name (base, fast, or one such as google-bert/bert-base-cased) and "
            "the network. For a machine with no network, run `adasre cache fetch` elsewhere and copy HF_HOME."
        ) from None


def _download(name: str, revision: str | None) -> Backbone:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import EntryNotFoundError

    backbone = _snapshot(name, Path(snapshot_download(name, revision=revision, allow_patterns=TEXT_FILES)))
    try:
        hf_hub_download(name, WEIGHT_FILES[0], revision=backbone.revision)
    except EntryNotFoundError:
        hf_hub_download(name, WEIGHT_FILES[1], revision=backbone.revision)
    return backbone


def _snapshot(name: str, folder: Path) -> Backbone:
    return Backbone(name, folder.name, folder)


def _local_backbone(folder: Path) -> Backbone:
    import hashlib

    unnamed = Backbone(str(folder), "", folder)
    if (weights := unnamed.weights_file) is None or not unnamed.is_whole:
        missing = "tokenizer" if weights else WEIGHT_FILES[0]
        raise AdasreError(f"{folder} has no {missing}. Save the model and its tokenizer there with `save_pretrained`.")
    hashes = []
    for path in [weights, *sorted(path for pattern in TEXT_FILES for path in folder.glob(pattern))]:
        with path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return Backbone(str(folder), f"{digest(' '.join(hashes)):016x}", folder)
