# The table in docs/judging.md: how much of the exact judge's gain over "random" is left under a model judge.
kind: duels
data: { bank: ../resources/samples/sample-bank.json, name: notices }
methods: [random, id-tap]
rounds: 5
judging: probabilities
models: { judge: smollm3-3b }
judgeCheckPairs: 10
sweep:
  feedback: { judge: [rouge, model] }
