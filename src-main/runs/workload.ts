import { sum } from 'd3'
import type { Workload } from '../models/types.ts'

/** Calls that are alike. Token figures are per call, but for `fresh`, which is their total. */
export interface Batch {
  purpose: string
  model: string
  /** It may be an expectation, and so no whole number. */
  calls: number
  /** How many of them the store is expected to answer. */
  stored?: number
  prompt: number
  /** Prompt tokens outside the server's cache. Default: all. */
  fresh?: number
  /** More prompt tokens to read, because the server will not have what the stored calls would have left in its cache. */
  reread?: number
  structured?: boolean
  reply: number
  /** Whether prompt and reply can exceed the model's window. */
  overflows?: boolean
}

/** A plan's lines, one for each purpose and model, in the order of their first batches. */
export function workloadOf(batches: Batch[]): Workload[] {
  const needed = batches.filter(({ calls }) => calls > 0)
  return [...Map.groupBy(needed, ({ purpose, model }) => `${purpose} ${model}`).values()].map((alike) => {
    const [{ purpose, model, structured = false }] = alike
    const total = (value: (batch: Batch) => number): number => Math.round(sum(alike, value))
    const kind = purpose === 'embedding' ? 'embed' : 'generate'
    return {
      purpose,
      model,
      kind,
      calls: total(({ calls }) => calls),
      stored: total(({ stored = 0 }) => stored),
      promptTokens: total(({ calls, prompt }) => calls * prompt),
      freshPromptTokens: total(({ calls, prompt, fresh = calls * prompt }) => fresh),
      unreadPromptTokens: total(
        ({ calls, stored = 0, prompt, fresh = calls * prompt, reread = 0 }) => fresh * (1 - stored / calls) + reread,
      ),
      structured,
      replyTokens: total(({ calls, reply }) => calls * reply),
      overflows: total(({ calls, overflows }) => (overflows && kind === 'generate' ? calls : 0)),
    }
  })
}
