import { wording } from '../datasets/validate.ts'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import { FieldError, fieldProblems, type FieldProblem } from '../foundation/field-errors.ts'
import { storeFault } from '../store/faults.ts'
import type { Route } from '../foundation/route.ts'

export type Audience = Route['audience']

export interface Fault {
  /** The user can mend `input`, and retry after an `interruption`. `internal` is a defect of ours. */
  kind: 'input' | 'interruption' | 'forbidden' | 'internal'
  message: string
  /** For bad input whose place in the request is known. */
  fields?: FieldProblem[]
}

export type RouteResult = { ok: true; value: unknown } | { ok: false; fault: Fault }

/** Never rejects. The host, and never the page, says who is calling. */
export type Dispatch = (name: string, input: unknown, audience: Audience) => Promise<RouteResult>

/** `labFile` is named when the database is at fault. */
export function dispatcher(routes: object, labFile = 'lab.db'): Dispatch {
  const table = new Map<string, Route>(Object.entries(routes))
  return async (name, input, audience) => {
    const route = table.get(name)
    if (audience === 'participant' && route?.audience !== 'participant')
      return refusal('forbidden', 'A participant is using this lab. The researcher’s passphrase ends their turn.')
    if (!route) return refusal('input', `There is no route "${name}".`)
    try {
      const parsed = route.input.safeParse(input, { reportInput: true, error: wording })
      if (parsed.success) return { ok: true, value: (await route.handle(parsed.data)) ?? null }
      const fields = fieldProblems(parsed.error.issues)
      return refusal('input', fields.map(({ path, message }) => `${path || name}: ${message}`).join('\n'), fields)
    } catch (thrown) {
      const error = storeFault(thrown, labFile) ?? thrown
      if (error instanceof FieldError) return refusal('input', error.message, error.fields)
      if (error instanceof InputError) return refusal('input', error.message)
      if (error instanceof Interruption) return refusal('interruption', error.message)
      console.error(`${name} failed:`, error)
      return refusal('internal', messageOf(error))
    }
  }
}

function refusal(kind: Fault['kind'], message: string, fields?: FieldProblem[]): RouteResult {
  return { ok: false, fault: { kind, message, ...(fields && { fields }) } }
}
