// The module's side of a call.
import { inspect } from 'node:util'
import { randomFor, type Purpose } from '../random-stream.ts'
import type { Functions, Imported } from './import.ts'
import type { Call, FromThread, ModuleShape, ToThread } from './messages.ts'

/** Gives the function that takes messages. `send` copies what it is given, and throws if that is not plain data. */
export function answerCalls(
  { exported, loaded, described }: Imported,
  send: (message: FromThread) => void,
): (message: ToThread) => void {
  const awaited = new Map<number, (value: unknown) => void>()
  let lastCallback = 0
  let created: Functions | undefined
  let queue = Promise.resolve()

  function callBack(name: string, args: unknown[]): Promise<unknown> {
    const callback = ++lastCallback
    send({ callback, name, args })
    return new Promise((resolve) => awaited.set(callback, resolve))
  }

  async function perform({ on, name, args, callbacks, stream }: Call): Promise<unknown> {
    const definition = await exported
    if (on === 'file') {
      const given = typeof definition?.name === 'string' ? definition.name : undefined
      return { name: given, functions: functionsOf(definition), loaded } satisfies ModuleShape
    }
    for (const each of callbacks) (args[0] as Functions)[each] = (...given) => callBack(each, given)
    if (stream !== undefined) (args[0] as Functions).random = (...purpose) => randomFor(stream, ...(purpose as Purpose))
    const value = await (on === 'object' ? created! : definition)[name](...args)
    if (on !== 'export' || name !== 'create') return value
    created = value as Functions
    return functionsOf(value)
  }

  async function answer(call: Call): Promise<void> {
    let value: unknown
    try {
      value = await perform(call)
    } catch (error) {
      return send({ threw: described(error) })
    }
    try {
      send({ value: call.ignoresValue ? undefined : value })
    } catch {
      send({ unsendable: inspect(value) })
    }
  }

  return (message) => {
    if ('callback' in message) {
      awaited.get(message.callback)!(message.value)
      awaited.delete(message.callback)
    } else queue = queue.then(() => answer(message))
  }
}

/** Also those that it has from its class. */
function functionsOf(value: unknown): string[] {
  if (typeof value !== 'object' || value === null || value === Object.prototype) return []
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value))
  const names = fields.flatMap(([name, field]) => (typeof field.value === 'function' ? name : []))
  return [...names, ...functionsOf(Object.getPrototypeOf(value))]
}
