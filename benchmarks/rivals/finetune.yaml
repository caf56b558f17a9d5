# Tuned on FewRel alone, with only old relations as negatives. That suits some corpora better than the defaults do.
method: finetune
preset: paper
method_settings: {learning_rate: 0.003, negative_weight: 10, decay: 0.1}
