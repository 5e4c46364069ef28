# The shipped LikeBench sample, sized for one processor core. It shows how the lab works; its models are far too small
# for the scores to mean much, as its judge check shows.
kind: likebench
name: LikeBench sample (tiny models)
cohort: { profiles: 4, detail: brief }
sessions: 4
turns: 3
assistants:
  - { model: smollm2-135m, label: plain }
  - { model: smollm2-135m, label: dynamic profile, mode: dynamic-profile }
  - model: smollm2-135m
    label: id-tap duels
    mode: duels
    method: id-tap
    duelsPerSession: 2
    personas: { count: 4, tokens: 48 }
models: { user: smollm2-360m, judge: smollm2-360m, embedder: all-minilm-l6 }
reasons: per-turn
maxFacts: 4
judgeCheckPairs: 2
contextTokens: 4096
tokens: { message: 36, reply: 48, reason: 18, note: 16 }
