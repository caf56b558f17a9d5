# `adasre run` and `jobs/expand_all.py` read this file when they start in this folder.
# docs/commands.md lists every setting.
corpus: adasre/example/corpus.jsonl
seeds: adasre/example/seeds.csv
out: run
