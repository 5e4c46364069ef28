# The budget table in docs/scout.md: how far a few choices in all go, beside ten for every query.
kind: duels
data: { bank: ../../shared/data/banks/alpaca-styles.json }
methods:
  - random
  - id-tap
  - scout
  - { name: scout, budget: 0 }
  - { name: scout, budget: 5 }
  - { name: scout, budget: 10 }
  - { name: scout, budget: 20 }
  - { name: scout, budget: 50 }
seeds: [1, 2, 3]
