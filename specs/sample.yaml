# Every method that needs no model, on the recorded sample bank.
kind: duels
name: Notices, recorded
data: { bank: ../resources/samples/sample-bank.json, name: notices }
methods:
  - naive
  - random
  - knockout
  - double-ts
  - pohf
  - id-tap
  - { name: id-tap, label: id-tap random challenger, challenger: random }
  - scout
  - oracle
seeds: [1, 2, 3]
