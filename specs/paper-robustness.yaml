# ID-TAP's robustness study: does the ranking survive another judge, another evaluator, or noise?
# Download the data into data/ beside this file (see docs/data.md), and try "plan" first.
kind: duels
data:
  - { name: LaMP-4, file: data/lamp-4/dev_questions.json, users: 40 }
  - { name: LongLaMP-4, file: data/topic_writing_user/val-*.parquet, users: 40 }
  - { name: PrefEval, file: data/prefeval/persona-driven, users: 40 }
methods:
  - naive
  - persona-agent
  - { name: pdo, label: pdo, training: paper }
  - { name: pohf, label: pohf, training: paper, setting: id-tap }
  - { name: id-tap, label: id-tap, training: paper }
  # Not in the paper.
  - { name: id-tap, label: id-tap fast, training: fast }
  - double-ts
seeds: [1, 2, 3]
personas: { count: 100 }
judging: probabilities
contextTokens: 16384
sweep:
  feedback: { judge: [rouge, model], flip: [0, 0.15] }
  models: { judge: [gemma4:e4b, qwen3.5:4b], evaluator: [gemma4:e4b, qwen3.5:4b] }
