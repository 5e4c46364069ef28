import { z } from 'zod'
import { InputError } from '../../foundation/errors.ts'
import { Refusal } from '../http.ts'
import type { TokenChance } from './types.ts'

/** The most that Ollama and OpenAI's protocol give. */
export const topTokens = 20

/** A reply's tokens with their alternatives, in the shape that both protocols use. JSON has no −∞, so that comes as null. */
export const firstTokens: z.ZodType<TokenChance[] | undefined> = z
  .array(z.object({ top_logprobs: z.array(z.object({ token: z.string(), logprob: z.number().nullable() })).nullish() }))
  .nullish()
  .transform((tokens) =>
    tokens
      ?.at(0)
      ?.top_logprobs?.flatMap(({ token, logprob }): TokenChance[] => (logprob === null ? [] : [[token, logprob]])),
  )

export function noProbabilities(server: string, model: string, what: string): InputError {
  return new InputError(
    `"judging: probabilities" needs token probabilities from "${model}", and ${server} ${what}. Use Ollama 0.12.11 or later, llama.cpp or vLLM, or set "judging: text".`,
  )
}

/** A server's refusal of the fields that ask for probabilities, as advice. Any other error stays as it is. */
export function explained(error: unknown, server: string, model: string): unknown {
  const isRefused = error instanceof Refusal && /logprobs/i.test(error.message)
  return isRefused ? noProbabilities(server, model, `refused to give them (${error.message})`) : error
}
