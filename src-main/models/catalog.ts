export interface ModelRoles {
  generator: string
  judge: string
  embedder: string
}

/** docs/models.md gives the reasons. The judge is of another family than the generator, against self-preference. */
export const defaultModels: ModelRoles = {
  generator: 'qwen3.5:4b',
  judge: 'gemma4:e4b',
  embedder: 'qwen3-embedding:0.6b',
}

/** For the demo and tests: quick on any processor, and too weak for research. */
export const tinyModels: ModelRoles = { generator: 'smollm2-135m', judge: 'smollm2-135m', embedder: 'all-minilm-l6' }

/** Names that `setup` imports from a Hugging Face repository instead of pulling them. */
export const importedModels: ReadonlyMap<string, string> = new Map([
  ['smollm2-135m', 'HuggingFaceTB/SmolLM2-135M-Instruct'],
  ['smollm2-360m', 'HuggingFaceTB/SmolLM2-360M-Instruct'],
  ['smollm2-1.7b', 'HuggingFaceTB/SmolLM2-1.7B-Instruct'],
  ['smollm3-3b', 'HuggingFaceTB/SmolLM3-3B'],
  ['all-minilm-l6', 'sentence-transformers/all-MiniLM-L6-v2'],
])

export function modelNames(roles: ModelRoles): string[] {
  return [...new Set([roles.generator, roles.judge, roles.embedder])]
}
