import { InputError, Interruption } from '../foundation/errors.ts'
import { FieldError } from '../foundation/field-errors.ts'
import { openGateway } from '../models/gateway.ts'
import { locateModel } from '../models/locate.ts'
import type { ModelInfo, PinnedModel } from '../models/types.ts'
import type { Lab } from '../store/lab.ts'
import type { Design } from './design.ts'

/** Saving a design does not wait longer than this for a server. */
const patienceMilliseconds = 10_000

/** Why the model cannot play the role. Undefined if it can. */
export async function unfitness(lab: Lab, role: string, model: ModelInfo): Promise<string | undefined> {
  const { name, embeds, contextTokens } = model
  if (role === 'embedder')
    return embeds ? undefined : `"${name}" does not embed text. Choose an embedding model as the embedder.`
  // Some chat models embed as well.
  if (!embeds || (await locateModel(lab, { name, contextTokens }, lab.closing)).generates) return undefined
  return `"${name}" only embeds text, and cannot write. Choose a chat model as the ${role}.`
}

/** Refuses models of the wrong kind. One that cannot be found passes, since a design may precede its models. */
export async function checkDesignModels(lab: Lab, { models }: Design): Promise<void> {
  const problems = await Promise.all(
    Object.entries(models).map(async ([role, name]) => {
      const model = await installed(lab, name)
      const message = model && (await unfitness(lab, role, model))
      return message ? [{ path: `design.models.${role}`, message }] : []
    }),
  )
  if (problems.flat().length > 0) throw new FieldError(problems.flat())
}

/** The names that now stand for another model than the pinned one, or for one with a smaller window. */
export async function changedModels(lab: Lab, pinned: Record<string, PinnedModel>): Promise<string[]> {
  const changed = await Promise.all(
    Object.entries(pinned).map(async ([name, pin]) => {
      const [same, any] = await Promise.all([installed(lab, name, pinned), installed(lab, name)])
      return !same && any && (any.digest !== pin.digest || any.contextTokens < pin.contextTokens) ? [name] : []
    }),
  )
  return changed.flat()
}

/** Undefined if no server says that it has the model. */
async function installed(lab: Lab, name: string, pinned?: Record<string, PinnedModel>): Promise<ModelInfo | undefined> {
  const signal = AbortSignal.timeout(patienceMilliseconds)
  try {
    return await openGateway(lab, { pinned, signal }).describe(name)
  } catch (error) {
    if (signal.aborted || error instanceof InputError || error instanceof Interruption) return undefined
    throw error
  }
}
