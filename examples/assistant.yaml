# The assistant in assistant.mjs, against the same model with retrieval memory and with the whole dialogue.
# The module calls Ollama itself, so start that first: ollama serve
kind: likebench
cohort: { profiles: 10 }
sessions: 4
turns: 3
assistants:
  - { model: qwen3.5:4b, mode: retrieval }
  - { module: ./assistant.mjs, url: 'http://127.0.0.1:11434/v1', model: qwen3.5:4b }
  - qwen3.5:4b
judging: probabilities
outOfRole: redraw
