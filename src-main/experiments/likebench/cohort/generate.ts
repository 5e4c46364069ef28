import { range, sum } from 'd3'
import PQueue from 'p-queue'
import { z } from 'zod'
import { InputError } from '../../../foundation/errors.ts'
import type { Failure } from '../../../foundation/outcome.ts'
import type { ReportProgress } from '../../../foundation/progress.ts'
import { defaultModels } from '../../../models/catalog.ts'
import { openGateway } from '../../../models/gateway.ts'
import type { Lab } from '../../../store/lab.ts'
import { keepCohort, type CohortEntry } from './library.ts'
import { sampleOutline } from './sampler.ts'
import { cohortLimits, cohortSchema, seedSchema, wholeNumber } from './schema.ts'
import { writeProfile } from './writer.ts'

/** Keeps the file under its size limit. */
const mostPriors = 10_000

export const generationRequest = z
  .strictObject({
    model: z.string().trim().min(1).default(defaultModels.generator),
    profiles: wholeNumber(1, cohortLimits.profiles).default(50),
    sessions: wholeNumber(1, cohortLimits.priors).default(10),
    seed: seedSchema.default(1),
    name: z.string().optional(),
    replace: z.boolean().optional(),
  })
  .refine(({ profiles, sessions }) => profiles * sessions <= mostPriors, {
    path: ['sessions'],
    error: `profiles × sessions may be at most ${mostPriors}. Lower one of them.`,
  })

export type GenerationRequest = z.output<typeof generationRequest>

export interface Generated extends CohortEntry {
  /** Profiles that the model could not write. The cohort is kept without them. */
  failures: (Omit<Failure, 'status'> & { profile: string })[]
  modelCalls: { live: number; stored: number }
}

/** Every reply is stored as it arrives, so the same request again resumes, or returns the finished cohort. */
export async function generateCohort(
  lab: Lab,
  request: GenerationRequest,
  { progress, signal }: { progress: ReportProgress; signal: AbortSignal },
): Promise<Generated> {
  const { model, seed, sessions } = request
  const gateway = openGateway(lab, { signal })
  const { digest } = await gateway.describe(model)
  const outlines = range(request.profiles).map((index) => sampleOutline(seed, index))
  const parts = outlines.map(() => 0)
  const advance = (index: number, done: number): void => {
    parts[index] = done
    progress({ stage: 'Writing profiles', done: sum(parts), total: outlines.length * (sessions + 1) })
  }
  advance(0, 0)
  // One profile at a time for each server keeps that profile's prompt in its cache.
  const queue = new PQueue({ concurrency: await gateway.parallelism(model) })
  const outcomes = await queue
    .addAll(
      outlines.map((outline, index) => async () => {
        const writer = { gateway, model, seed, onPart: () => advance(index, parts[index] + 1) }
        const outcome = await writeProfile(writer, outline, sessions)
        advance(index, sessions + 1)
        return outcome
      }),
    )
    .finally(() => queue.clear())

  const profiles = outcomes.flatMap((outcome) => (outcome.status === 'ok' ? [outcome.value] : []))
  const failures = outcomes.flatMap((outcome, index) =>
    outcome.status === 'failed' ? [{ profile: outlines[index].id, cause: outcome.cause, detail: outcome.detail }] : [],
  )
  if (profiles.length === 0) {
    throw new InputError(`${model} could not write any profile. ${failures[0].detail} Try a larger model.`)
  }
  const source = `Fictional people. Traits, style, interests and demographics are sampled; all prose is model-written, by ${model} (${digest.slice(0, 12)}).`
  const cohort = cohortSchema.parse({ source, seed, profiles })
  const entry = await keepCohort(lab, cohort, {
    name: request.name ?? `${model} seed ${seed}`,
    replace: request.replace,
  })
  const { live, stored } = gateway.counts()
  return { ...entry, failures, modelCalls: { live, stored } }
}
