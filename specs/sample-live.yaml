# A small live run on notices.csv, whose eight writers are fictional and model-written.
# "bank record" makes the sample bank from it.
kind: duels
name: Notices, live
data:
  file: ../resources/samples/notices.csv
  name: notices
  users: 6
  task: Write the short notice that the user asks for, in the way that this user writes.
methods: [naive, knockout, id-tap, scout]
models: { generator: smollm2-360m, embedder: all-minilm-l6 }
personas: { count: 32, construction: keywords, tokens: 64 }
responses: { tokens: 40, temperature: 0.9 }
contextTokens: 2048
