# The default search space. A method is given the lines that name one of its settings.
# A list is a choice, `uniform` and `log` are ranges, and anything else is a fixed value.

# The classifier's fit
epochs: [30, 50]
learning_rate: {log: [0.002, 0.015]}
negative_weight: {log: [2, 20]}
decay: {log: [0.01, 0.3]}
cut: {uniform: [0.35, 0.75]}

# The snowball
phase2_count: [5, 10, 20]
confidence: {uniform: [0.5, 0.95]}
threshold: {uniform: [0.2, 0.9]}  # Ada-SRE learns its own, by Algorithm 1

# Ada-SRE
trial_rate: {log: [0.003, 0.1]}  # λw
inner_rate: {log: [0.3, 10]}  # λin
outer_rate: {log: [0.001, 0.3]}  # λout
places: [1, 2, 3]  # P
temperature: {log: [0.5, 8]}
feedback_odds: {log: [1, 60]}

# The other baselines
leniency: {uniform: [-2, 1]}
per_round: [5, 10, 20]
between_weight: {uniform: [0.4, 1]}
match: {uniform: [0.5, 0.95]}
slices: [3, 5, 10]
keep: {uniform: [0.5, 1]}
meta_rate: {log: [0.01, 0.5]}
link: {uniform: [0.1, 0.6]}
sharpness: {log: [2, 20]}
