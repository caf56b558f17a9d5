"""Reading a pair against its relation's claim, with an entailment model."""

DEFAULT, MULTILINGUAL, NONE = "default", "multilingual", "none"  # what `--verifier` takes beside a model's name
