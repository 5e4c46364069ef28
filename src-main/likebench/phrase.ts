import { z } from 'zod'

const charactersPerToken = 4

/** The length to ask for, a little under the cap, so that most phrases end by themselves. */
export function wordsFor(tokens: number): number {
  return Math.max(3, Math.round(tokens * 0.55))
}

/** A string in a JSON answer, which the server's grammar closes at about `tokens`. A longer one is still accepted. */
export function phrase(tokens: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1)
    .meta({ maxLength: tokens * charactersPerToken })
}

/** The reply cap of a JSON answer. It leaves room for text denser than English, because cut JSON is lost whole. */
export function answerTokens(phraseTokens: number, keys: number): number {
  return 2 * phraseTokens + 14 * keys + 8
}
