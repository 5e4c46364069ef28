import { z } from 'zod'
import type { MethodChoice } from '../../methods/method-choice.ts'
import { defaultModels } from '../../models/catalog.ts'
import type { PinnedModel } from '../../models/types.ts'

export const limits = { request: 2000, writing: 100_000, answer: 5000, draft: 1_000_000, rounds: 30 }

export const requestText = z.string().trim().min(1, 'Write a request').max(limits.request)
export const writingText = z.string().trim().max(limits.writing)
/** As typed, and longer than may be sent, so that a text that is refused can still be shortened after a reload. */
export const draftText = z.string().max(limits.draft)
export const modelName = z
  .string()
  .trim()
  .regex(/^[^\s"]+$/, 'Name a model, with no spaces or quotes')

/** How replies come about, in a study and in "Personalise for me" alike. */
export const generationFields = {
  replyTokens: z.int().min(4).max(1024).default(256),
  temperature: z.number().min(0).max(2).default(0.7),
  lookAhead: z.boolean().default(true),
}

export const modelFields = {
  generator: modelName.default(defaultModels.generator),
  embedder: modelName.default(defaultModels.embedder),
}

export const personaFields = {
  /** "writing" falls back on the shipped pool for someone who gives none. */
  source: z.enum(['shipped', 'writing']).default('shipped'),
  count: z.int().min(2).max(400).default(40),
  tokens: z.int().min(8).max(600).default(400),
}

/** All that decides what one person is shown. Their vault keeps it, so that later edits and defaults change nothing. */
export interface Protocol {
  owner: string
  /** Picks from the shipped pool. */
  seed: number
  /** One per block. */
  methods: MethodChoice[]
  rounds: number
  models: { generator: string; embedder: string }
  pinned?: Record<string, PinnedModel>
  personas: { source: 'shipped' | 'writing'; count: number; tokens: number }
  replyTokens: number
  temperature: number
  lookAhead: boolean
  /** Whether each query ends with the reply of the persona that the method returns. */
  showsBest: boolean
}
