import { ollama } from './ollama.ts'
import { openai } from './openai.ts'
import type { Provider } from './types.ts'

/** By the name that a server list uses. */
export const providers = { ollama, openai } as const satisfies Record<string, Provider>

export type ProviderName = keyof typeof providers
