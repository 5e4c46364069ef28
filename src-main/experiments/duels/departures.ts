import { duelMethodNamed } from '../../methods/method-choice.ts'
import type { Loaded } from './load-conditions.ts'
import { isWritten } from './sources.ts'

/** Where a run differs from the ID-TAP paper's protocol. */
export function departuresOf({ conditions, sources, files }: Loaded): string[] {
  const specs = conditions.map(({ spec }) => spec)
  const methods = conditions.flatMap((condition) => condition.methods)
  const users = sources.flatMap((source) => source.users)
  const live = users.some((user) => !user.recorded)
  const fast = [
    ...new Set(methods.flatMap(({ label, options, module }) => (!module && options.training === 'fast' ? label : []))),
  ]
  return [
    'Every method is scored on the one response that it returns.',
    live && "The models are local, and the prompts are Persona Lab's own.",
    users.some((user) => user.recorded) && 'Personas and responses come from a recorded bank.',
    live && conditions.some(({ personas }) => personas.count !== 400) && "The pool's size is not the paper's 400.",
    ...new Set(specs.map(({ rounds }) => rounds !== 10 && `There are ${rounds} rounds a query, not 10.`)),
    ...new Set(specs.map(({ seeds }) => seeds.length !== 3 && `The run has ${seeds.length} of the paper's 3 seeds.`)),
    ...new Set(
      files.flatMap(({ kind, file }) => (kind === 'prompt' ? [] : `The ${kind} in ${file} is the user's own.`)),
    ),
    specs.some(({ thinking }) => Object.values(thinking ?? {}).includes(true)) &&
      'Some models think before they answer.',
    conditions.some(({ feedback }) => feedback.flip > 0) && 'Some verdicts are reversed at random.',
    fast.length > 0 &&
      `The utility network of ${fast.join(', ')} is trained by the "fast" recipe, which projects longer embeddings to 128 dimensions.`,
    ...new Set(methods.flatMap(({ name, options }) => duelMethodNamed(name)?.departures?.(options) ?? [])),
    users.some((user) => user.queries.some(({ target }) => isWritten(target))) &&
      'References are model-written where the data has none, and end at the responses’ token limit.',
    sources.some(({ format }) => format.includes('lamp')) &&
      'One row is used per author, and profile entries that are empty or repeat a reference are passed over.',
    sources.some(({ format }) => format.startsWith('ultrachat')) &&
      "UltraChat's query is the assistant's last message.",
  ].filter((departure) => departure !== false)
}
