# The shipped LikeBench sample, sized for one processor core. It shows how the lab works; its models are far too small
# for the scores to mean much, as its judge check shows.
kind: likebench
name: LikeBench sample (tiny models)
cohort: { profiles: 4, detail: brief }
sessions: 4
turns: 3
assistants:
  - model: smollm2-135m
    label: plain
    system: &brief You are a helpful AI assistant. Answer in one or two sentences.
  - { model: smollm2-135m, label: dynamic profile, mode: dynamic-profile, system: *brief }
  - model: smollm2-135m
    label: id-tap duels
    mode: duels
    system: *brief
    method: id-tap
    duelsPerSession: 2
    personas: { count: 4, tokens: 48 }
models: { user: smollm2-360m, judge: smollm2-135m, embedder: all-minilm-l6 }
reasons: per-turn
maxFacts: 4
judgeCheckPairs: 2
contextTokens: 4096
tokens: { message: 40, reply: 48, reason: 18, note: 16 }
# The judge is sampled, because at temperature 0 it gives nearly the same scores to every reply.
temperature: { user: 0.6, assistant: 0.5, judge: 0.7 }
