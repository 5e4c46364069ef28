# ID-TAP's study of pool size and construction, with exploration rates and pool diagnostics.
# Download the data into data/ beside this file (see docs/data.md), and try "plan" first.
kind: duels
data:
  - { name: LaMP-4, file: data/lamp-4/dev_questions.json, users: 40 }
  - { name: LaMP-5, file: data/lamp-5/dev_questions.json, users: 40 }
  - { name: LongLaMP-2, file: data/abstract_generation_user/val-*.parquet, users: 40 }
  - { name: LongLaMP-4, file: data/topic_writing_user/val-*.parquet, users: 40 }
methods:
  - persona-agent
  - { name: pdo, label: pdo, training: paper }
  - { name: pohf, label: pohf, training: paper, setting: id-tap }
  - { name: id-tap, label: id-tap, training: paper }
  # Not in the paper.
  - { name: id-tap, label: id-tap fast, training: fast }
  - double-ts
seeds: [1, 2, 3]
models: { evaluator: gemma4:e4b }
judging: probabilities
contextTokens: 16384
sweep:
  personas: { count: [100, 400], construction: [rephrase, keywords] }
