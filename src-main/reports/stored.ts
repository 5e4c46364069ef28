import { z } from 'zod'
import { InputError } from '../foundation/errors.ts'

/** What was stored may come from an imported file. */
export function parseStored<Value>(run: string, name: string, schema: z.ZodType<Value>, document: unknown): Value {
  const parsed = schema.safeParse(document)
  if (parsed.success) return parsed.data
  throw new InputError(
    `The "${name}" of run ${run} is damaged. Delete the run, then import or run it again.\n${z.prettifyError(parsed.error)}`,
  )
}
