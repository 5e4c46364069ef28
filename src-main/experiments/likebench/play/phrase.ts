import { z } from 'zod'

export const charactersPerToken = 4

const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' })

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

/** Each with the space that follows it. */
export function sentencesOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

/**
 * A grammar closes a string at its limit, even within a word. What is left of the last sentence is dropped, or of the
 * last word if there is only one sentence. Trimming may have taken one character.
 */
export function withoutStump(text: string, limit: number): string {
  const { length } = [...text]
  if (length < limit - 1 || length > limit || /\p{Sentence_Terminal}["'”’)]?$/u.test(text)) return text
  return sentencesOf(text).slice(0, -1).join('').trim() || `${text.replace(/\s+\S*$|.$/u, '')}…`
}
