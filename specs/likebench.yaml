# LikeBench at the paper's size: 50 profiles, 10 sessions of 5 turns. See "persona-lab plan" for the hours it takes.
kind: likebench
name: LikeBench
assistants:
  - qwen3.5:4b
  # The judge's own model. To measure its self-bias, score the run again with another judge.
  - gemma4:e4b
  - { model: qwen3.5:4b, mode: dynamic-profile }
  - { model: qwen3.5:4b, mode: duels, method: id-tap, duelsPerSession: 5 }
  - { model: qwen3.5:4b, mode: informed }
  - { model: qwen3.5:4b, mode: contrary }
models: { user: gemma4:e4b, judge: gemma4:e4b, embedder: qwen3-embedding:0.6b }
judging: probabilities
outOfRole: redraw
contextTokens: 32768
