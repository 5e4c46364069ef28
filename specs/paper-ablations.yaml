# ID-TAP's ablations. After paper-main.yaml in the same lab, only the ablations themselves are computed.
# Download the data into data/ beside this file (see docs/data.md), and try "plan" first.
kind: duels
data:
  - { name: LongLaMP-2, file: data/abstract_generation_user/val-*.parquet, users: 40 }
  - { name: LongLaMP-3, file: data/product_review_user/val-*.parquet, users: 40 }
  - { name: LongLaMP-4, file: data/topic_writing_user/val-*.parquet, users: 40 }
  - { name: PrefEval, file: data/prefeval/persona-driven, users: 40 }
methods:
  - { name: id-tap, label: id-tap, training: paper }
  - { name: id-tap, label: id-tap random challenger, training: paper, challenger: random }
  - { name: id-tap, label: id-tap no neural history, training: paper, neuralHistory: false }
  - { name: id-tap, label: id-tap no warm start, training: paper, warmStart: false }
  - { name: id-tap, label: id-tap no transfer, training: paper, neuralHistory: false, warmStart: false }
  - { name: id-tap, label: id-tap no query, training: paper, contextual: false }
  # Not in the paper.
  - { name: id-tap, label: id-tap fast, training: fast }
seeds: [1, 2, 3]
models: { evaluator: gemma4:e4b }
judging: probabilities
contextTokens: 16384
