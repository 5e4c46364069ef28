# Eight live methods on real PrefEval and UltraChat rows, small enough for a CPU. See docs/results.md.
kind: duels
data:
  - { file: ../../shared/data/prefeval/implicit_preference/persona-driven, users: 5 }
  - { file: ../../shared/data/ultrachat/ultrachat_small.jsonl, users: 3 }
methods: [naive, random, knockout, persona-agent, double-ts, pohf, id-tap, scout]
models: { generator: smollm2-135m, embedder: all-minilm-l6, evaluator: smollm2-135m }
personas: { count: 20, tokens: 100 }
responses: { tokens: 64 }
judging: probabilities
contextTokens: 4096
judgeCheckPairs: 10
