# The shipped LikeBench sample: one 3B model plays the user, the assistants and the judge. It is sized for a processor
# with no GPU, so its conversations are short.
kind: likebench
name: LikeBench sample (SmolLM3-3B)
cohort: { profiles: 12, detail: brief }
sessions: 3
turns: 2
assistants:
  - model: smollm3-3b
    label: plain
    system: &brief You are a helpful AI assistant. Reply in one or two sentences, under 30 words.
  - { model: smollm3-3b, label: dynamic profile, mode: dynamic-profile, system: *brief }
  - model: smollm3-3b
    label: id-tap duels
    mode: duels
    system: *brief
    method: id-tap
    duelsPerSession: 1
    personas: { count: 3, tokens: 48 }
  - { model: smollm3-3b, label: informed, mode: informed, system: *brief }
  - { model: smollm3-3b, label: contrary, mode: contrary, system: *brief }
models: { user: smollm3-3b, judge: smollm3-3b, embedder: all-minilm-l6 }
judging: probabilities
outOfRole: redraw
maxFacts: 2
contextTokens: 4096
tokens: { message: 44, reply: 120, note: 16 }
temperature: { user: 0.6, assistant: 0.5 }
