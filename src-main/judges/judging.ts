import { z } from 'zod'

/** Whether a model's judgement is read from the probabilities of its first token, or from JSON that it writes. */
export const judgings = ['probabilities', 'text'] as const

export type Judging = (typeof judgings)[number]

/** The key of a spec or design. One without it judges as released ones did. */
export const judgingKey: z.ZodDefault<z.ZodEnum<{ probabilities: 'probabilities'; text: 'text' }>> = z
  .enum(judgings)
  .default('text')
