import { kinds } from '../experiments/index.ts'
import { InputError } from '../foundation/errors.ts'
import { withPrompts } from '../foundation/prompts.ts'
import type { Database } from '../store/database.ts'
import type { Experiment, Kind, Spec } from './kind.ts'
import { readOwnPrompts } from './own-prompts.ts'

export const allKinds: readonly Kind[] = kinds

export function kindOf({ kind }: { kind: string }): Kind {
  const found = allKinds.find(({ name }) => name === kind)
  if (!found) throw new InputError(`This Persona Lab has no kind of experiment "${kind}". Update Persona Lab.`)
  return found
}

/** Reads the spec's data, and loads its modules. */
export async function experimentOf(spec: Spec, db: Database): Promise<Experiment> {
  const { texts, files } = readOwnPrompts(spec.prompts)
  const experiment = await withPrompts(texts, () => kindOf(spec).prepare(spec, db))
  const used = Object.keys(texts).filter((name) => name in experiment.prompts)
  const unused = Object.keys(texts).filter((name) => !used.includes(name))
  const { departures, warnings, workload, checkJudge } = experiment
  return {
    ...experiment,
    files: [...(experiment.files ?? []), ...files],
    departures:
      used.length > 0
        ? [...new Set([...departures, `The spec replaces these prompts: ${used.join(', ')}.`])]
        : departures,
    warnings: [
      ...warnings,
      ...unused.map((name) => `The spec replaces the prompt "${name}", which this run does not use.`),
    ],
    workload: (...args) => withPrompts(texts, () => workload(...args)),
    checkJudge: (gateway) => withPrompts(texts, () => checkJudge(gateway)),
  }
}
