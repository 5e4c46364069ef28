import { kinds } from '../experiments/index.ts'
import { InputError } from '../foundation/errors.ts'
import type { Experiment, Kind, Spec } from './kind.ts'

export const allKinds: readonly Kind[] = kinds

export function kindOf({ kind }: { kind: string }): Kind {
  const found = allKinds.find(({ name }) => name === kind)
  if (!found) throw new InputError(`This Persona Lab has no kind of experiment "${kind}". Update Persona Lab.`)
  return found
}

export function experimentOf(spec: Spec): Promise<Experiment> {
  return kindOf(spec).prepare(spec)
}
