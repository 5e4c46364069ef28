import { duelMethodNamed } from '../../methods/method-choice.ts'
import { conditionsOf } from './conditions.ts'
import { isWritten, type Source } from './sources.ts'
import type { DuelsSpec } from './spec.ts'

/** Where a run differs from the ID-TAP paper's protocol. */
export function departuresOf(spec: DuelsSpec, sources: Source[]): string[] {
  const conditions = conditionsOf(spec)
  const users = sources.flatMap((source) => source.users)
  const live = users.some((user) => !user.recorded)
  const fast = spec.methods.filter(({ options }) => options.training === 'fast').map(({ label }) => label)
  return [
    'Every method is scored on the one response that it returns.',
    live && "The models are local, and the prompts are Persona Lab's own.",
    users.some((user) => user.recorded) && 'Personas and responses come from a recorded bank.',
    live && conditions.some(({ personas }) => personas.count !== 400) && "The pool's size is not the paper's 400.",
    spec.rounds !== 10 && `There are ${spec.rounds} rounds a query, not 10.`,
    spec.seeds.length !== 3 && `The run has ${spec.seeds.length} of the paper's 3 seeds.`,
    conditions.some(({ feedback }) => feedback.flip > 0) && 'Some verdicts are reversed at random.',
    fast.length > 0 &&
      `The utility network of ${fast.join(', ')} is trained by the "fast" recipe, which projects longer embeddings to 128 dimensions.`,
    ...new Set(spec.methods.flatMap(({ name, options }) => duelMethodNamed(name)?.departures?.(options) ?? [])),
    users.some((user) => user.queries.some(({ target }) => isWritten(target))) &&
      'References are model-written where the data has none, and end at the responses’ token limit.',
    sources.some(({ format }) => format.includes('lamp')) &&
      'One row is used per author, and profile entries that are empty or repeat a reference are passed over.',
    sources.some(({ format }) => format.startsWith('ultrachat')) &&
      "UltraChat's query is the assistant's last message.",
  ].filter((departure) => departure !== false)
}
