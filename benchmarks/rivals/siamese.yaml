# Tuned on FewRel alone, with only old relations as negatives. That suits some corpora better than the defaults do.
method: siamese
preset: paper
method_settings: {leniency: -0.37}
