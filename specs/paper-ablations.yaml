# ID-TAP's ablations. After paper-main.yaml in the same lab, only the ablations themselves are computed.
# Download the data into data/ beside this file (see docs/data.md), and try "plan" first.
kind: duels
data:
  - { name: LongLaMP-2, file: data/abstract_generation_user/val-*.parquet, users: 40 }
  - { name: LongLaMP-3, file: data/product_review_user/val-*.parquet, users: 40 }
  - { name: LongLaMP-4, file: data/topic_writing_user/val-*.parquet, users: 40 }
  - { name: PrefEval, file: data/prefeval/persona-driven, users: 40 }
methods:
  - id-tap
  - { name: id-tap, label: id-tap random challenger, challenger: random }
  - { name: id-tap, label: id-tap no neural history, neuralHistory: false }
  - { name: id-tap, label: id-tap no warm start, warmStart: false }
  - { name: id-tap, label: id-tap no transfer, neuralHistory: false, warmStart: false }
  - { name: id-tap, label: id-tap no query, contextual: false }
seeds: [1, 2, 3]
models: { evaluator: gemma4:e4b }
judging: probabilities
contextTokens: 16384
