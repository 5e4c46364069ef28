# Your own method and metric beside ID-TAP, on the recorded sample bank. It needs no model.
kind: duels
name: Patient against ID-TAP
data: { bank: ../resources/samples/sample-bank.json, name: notices }
methods: [naive, id-tap, { module: ./patient.mjs }]
metrics: [chrF, { module: ./novelty.ts }]
