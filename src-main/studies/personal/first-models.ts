import { least } from 'd3'
import { InputError } from '../../foundation/errors.ts'
import { defaultModels } from '../../models/catalog.ts'
import { modelsStatus } from '../../models/status.ts'
import type { Lab } from '../../store/lab.ts'
import type { Protocol } from '../play/protocol.ts'

type Models = Protocol['models']

/** For each role the named model, or else the default one, or else the smallest installed, which is the surest to fit. */
export async function firstModels(lab: Lab, named: Partial<Models>, signal: AbortSignal): Promise<Models> {
  const { models, problem } = await modelsStatus(lab, signal)
  if (problem) throw new InputError(problem)
  function installed(role: keyof Models): string {
    const usable = models.filter(({ cloud, embeds }) => !cloud && embeds === (role === 'embedder'))
    const chosen = usable.find(({ name }) => name === defaultModels[role]) ?? least(usable, ({ bytes }) => bytes ?? 0)
    if (chosen) return chosen.name
    throw new InputError(`No installed model can be the ${role}. Run "persona-lab setup", or name one with --${role}.`)
  }
  return { generator: named.generator ?? installed('generator'), embedder: named.embedder ?? installed('embedder') }
}
