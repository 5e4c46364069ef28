# The small live experiment of "npm run demo". Its models are tiny, so it shows the tools and its scores mean little.
kind: duels
name: Demo, live
data:
  file: ../resources/samples/notices.csv
  name: notices
  users: 4
  queries: 2
  task: Write the notice that the user asks for in one or two short sentences, in the way that this user writes.
methods: [naive, random, knockout, id-tap, scout]
models: { generator: smollm2-135m, embedder: all-minilm-l6 }
personas: { count: 8, construction: keywords, tokens: 48 }
responses: { tokens: 128 }
contextTokens: 2048
