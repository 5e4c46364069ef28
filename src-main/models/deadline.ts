import { InputError } from '../foundation/errors.ts'

/** A positive number from the environment. */
export function tuning(name: `PERSONA_LAB_${string}`): number | undefined {
  const text = process.env[name]
  if (!text) return undefined
  if (!(Number(text) > 0)) throw new InputError(`${name} is "${text}". Set it to a positive number, or unset it.`)
  return Number(text)
}

/** For requests that run no model. */
export const lookupSeconds = 30

/** For a request whose answer is of use only if it comes at once. */
export const glanceSeconds = 5

const longestTimer = 2 ** 31 - 1

/** Gives `act` a signal that aborts with `outer`, or after `seconds` unless the user has set another deadline. */
export async function withDeadline<Value>(
  seconds: number,
  outer: AbortSignal | undefined,
  act: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  outer?.throwIfAborted()
  const limit = tuning('PERSONA_LAB_DEADLINE_SECONDS') ?? Math.ceil(seconds)
  const controller = new AbortController()
  const forward = (): void => controller.abort(outer!.reason)
  const expire = (): void => controller.abort(new Error(`gave no answer within the deadline of ${limit} s`))
  const timer = setTimeout(expire, Math.min(limit * 1000, longestTimer))
  outer?.addEventListener('abort', forward)
  try {
    return await act(controller.signal)
  } catch (error) {
    controller.signal.throwIfAborted()
    throw error
  } finally {
    clearTimeout(timer)
    outer?.removeEventListener('abort', forward)
  }
}
