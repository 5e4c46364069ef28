import { z } from 'zod'
import { callModule } from '../foundation/modules/calls.ts'
import type { LoadedModule } from '../foundation/modules/load.ts'
import type { TextMetric } from './types.ts'

const score = { schema: z.number().nullable(), words: 'a finite number or null' }

/** A user's module as a metric's `score`, which may reject with a ModuleFailure. */
export function moduleMetric(module: LoadedModule, signal?: AbortSignal): TextMetric['score'] {
  return (texts) => callModule(module, 'score', texts, score, signal)
}
