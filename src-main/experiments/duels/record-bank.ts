import { range, sum } from 'd3'
import type { Bank } from '../../datasets/types.ts'
import { InputError } from '../../foundation/errors.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { withPrompts } from '../../foundation/prompts.ts'
import { naivePersona } from '../../store/subjects.ts'
import type { ModelAccess } from '../../runs/kind.ts'
import { pinModels } from '../../runs/pins.ts'
import { conditionsOf } from './conditions.ts'
import { liveResponses } from './play/responses.ts'
import { loadConditions, type Loaded } from './load-conditions.ts'
import type { DuelsSpec } from './spec.ts'
import { prepareSubject } from './play/subject.ts'
import { modelsNeeded, trialGroupsOf } from './play/trial-groups.ts'

export interface Recording {
  bank: Bank
  /** Users and queries that a failed pool or reference kept out. */
  leftOut: string[]
  warnings: string[]
}

/** Every persona's response to every query. Resumable, and shares its calls with runs of the same spec. */
export async function recordBank(
  access: ModelAccess,
  spec: DuelsSpec,
  name: string,
  progress: ReportProgress,
): Promise<Recording> {
  if (spec.data.length > 1 || spec.data[0].file === undefined || conditionsOf(spec).length > 1) {
    throw new InputError(
      'A bank is recorded from one data file with one pool. Give the spec one "data.file" and no sweep.',
    )
  }
  const loaded = await loadConditions(spec)
  return withPrompts(loaded.conditions[0].prompts, () => record(access, loaded, name, progress))
}

async function record(
  { db, gateway }: ModelAccess,
  { conditions, sources, warnings }: Loaded,
  name: string,
  progress: ReportProgress,
): Promise<Recording> {
  const pinned = await pinModels(gateway, modelsNeeded(conditions))
  const groups = trialGroupsOf(conditions, pinned)
  const [
    {
      personas: { count },
      ownPool,
    },
  ] = conditions
  const total = sum(groups, ({ user }) => (ownPool ? 0 : count) + user.queries.length * (count + 1))
  let done = 0
  const advance = (stage: string): void => progress({ stage, done: ++done, total })

  const models = Object.entries(pinned).map(([model, { digest }]) => `${model} (${digest.slice(0, 12)})`)
  const written = groups.some(({ user }) => user.queries.some(({ target }) => target.kind === 'preference'))
  const source = `Recorded by Persona Lab from ${sources[0].name} with ${models.join(', ')}. ${ownPool ? `The personas are the user's own. ${written ? 'References and responses' : 'Responses'}` : `Personas${written ? ', references' : ''} and responses`} are model-written.`
  const bank: Bank = { format: 'persona-lab-bank', version: 1, name, source, pools: [], users: [] }
  const leftOut: string[] = []
  for (const group of groups) {
    const subject = await prepareSubject(db, gateway, group, () => advance('Building personas'))
    const { name: id, pool, history } = subject
    const answerable = [...subject.queries.entries()].filter(
      ([, { reference }]) => reference !== null && pool.cause === null,
    )
    if (answerable.length < subject.queries.length) {
      leftOut.push(`${id}: ${subject.queries.length - answerable.length} queries (${pool.cause ?? 'no reference'})`)
    }
    if (answerable.length === 0) continue

    const queries = []
    for (const [index, { input, embedding }] of answerable) {
      const read = liveResponses(db, gateway, group, subject, index)
      const replies = [naivePersona, ...range(count)].map((persona) =>
        read(persona).finally(() => advance('Recording responses')),
      )
      const [naive, ...responses] = (await Promise.all(replies)).map(({ text }) => text)
      queries.push({ id: `q${index}`, input, embedding: rounded(embedding), naive, responses })
    }
    const personas = pool.personas.map(({ text, embedding }, index) => ({
      id: `p${index}`,
      text,
      embedding: rounded(embedding),
    }))
    bank.pools.push({ id, personas, queries })
    bank.users.push({
      id,
      pool: id,
      history,
      queries: answerable.map(([index, { reference, referenceSource }]) => ({
        query: `q${index}`,
        reference: reference!,
        ...(referenceSource === 'model-written' && { modelWritten: true }),
      })),
    })
  }
  if (bank.users.length === 0)
    throw new InputError(`No user could be recorded: ${leftOut.join('; ')}. Check the spec with "plan".`)
  return { bank, leftOut, warnings: [...warnings, ...gateway.warnings()] }
}

function rounded(vector: Float32Array): number[] {
  return Array.from(vector, (value) => Number(value.toFixed(5)))
}
