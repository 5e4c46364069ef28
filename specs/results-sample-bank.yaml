# The table in docs/results.md: the methods and ablations on a bank, with an exact and a noisy judge.
kind: duels
data: { bank: ../resources/samples/sample-bank.json, name: notices }
methods:
  - naive
  - random
  - knockout
  - double-ts
  - pohf
  - id-tap
  - { name: id-tap, label: id-tap random challenger, challenger: random }
  - { name: id-tap, label: id-tap no neural history, neuralHistory: false }
  - { name: id-tap, label: id-tap no warm start, warmStart: false }
  - { name: id-tap, label: id-tap no transfer, neuralHistory: false, warmStart: false }
  - { name: id-tap, label: id-tap no query, contextual: false }
  - scout
  - oracle
seeds: [1, 2, 3]
sweep:
  feedback: { flip: [0, 0.15] }
