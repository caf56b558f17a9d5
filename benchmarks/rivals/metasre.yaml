# Tuned on FewRel alone, with only old relations as negatives. That suits some corpora better than the defaults do.
method: metasre
preset: paper
method_settings:
  {learning_rate: 0.0045, negative_weight: 3.2, decay: 0.014, cut: 0.58, keep: 0.6, per_round: 20, trial_rate: 0.0086, meta_rate: 0.4}
