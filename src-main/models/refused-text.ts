import { InputError } from '../foundation/errors.ts'
import type { Outcome } from '../foundation/outcome.ts'

/** A server that embeds other texts will not embed this one. */
export class RefusedText extends InputError {}

/** For work that can go on without its embeddings. */
export async function unlessRefused<Value>(work: Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { status: 'ok', value: await work }
  } catch (error) {
    if (error instanceof RefusedText) return { status: 'failed', cause: 'refused', detail: error.message }
    throw error
  }
}
