# What is lost when the feedback comes from your own judge? The report tests the two conditions against each other.
kind: duels
name: Judged by length
data: { bank: ../resources/samples/sample-bank.json, name: notices }
methods: [knockout, { module: ./patient.mjs }]
sweep:
  feedback: { judge: [rouge, { module: ./same-length.js }] }
