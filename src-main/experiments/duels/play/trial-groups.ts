import { max, range } from 'd3'
import type { Tokenizer } from '../../../metrics/rouge/rouge.ts'
import { duelMethodNamed } from '../../../methods/method-choice.ts'
import { hashOf } from '../../../foundation/hash.ts'
import { templateOf, type PromptName } from '../../../foundation/prompts.ts'
import { referencePrompts } from '../../../judges/model.ts'
import { poolPrompts } from '../../../personas/pool.ts'
import type { Manifest } from '../../../store/runs.ts'
import type { Trial, TrialPlace } from '../../../store/trials.ts'
import { conditionsOf, type Condition } from '../conditions.ts'
import type { Source, SourceUser } from '../sources.ts'
import type { DuelsSpec } from '../spec.ts'

/** Raise it when a method or metric changes its results, so that stored trials are not reused for new runs. */
export const resultsRevision = 1

export const responsePrompts: PromptName[] = ['critique', 'naive', 'persona', 'reference', 'revise'].map(
  (name): PromptName => `responses/${name}`,
)

export interface PlannedTrial extends Trial {
  label: string
  feedback: Condition['feedback']
  tokenizer: Tokenizer
}

/** One user under one condition: the work that finishes, and joins the results, as a whole. */
export interface TrialGroup {
  spec: DuelsSpec
  source: Source
  user: SourceUser
  condition: Condition
  place: TrialPlace
  owner: string
  poolId: string
  subjectId: string
  responseSets: string[]
  trials: PlannedTrial[]
}

export function modelsNeeded(spec: DuelsSpec, sources: Source[]): string[] {
  const users = sources.flatMap((source) => source.users)
  const live = users.some((user) => !user.recorded)
  const names = conditionsOf(spec).flatMap(({ models }) => [
    live ? models.generator : undefined,
    users.some(needsWrittenReference) ? models.reference : undefined,
    models.embedder,
    models.judge,
    models.evaluator,
  ])
  return [...new Set(names.filter((name) => name !== undefined))]
}

/**
 * In the order of work: the first user of every data set and condition, then the second. Each id hashes all that
 * decides the row, and no more, so that another run can reuse it.
 */
export function trialGroupsOf(spec: DuelsSpec, sources: Source[], pinned: Manifest['models']): TrialGroup[] {
  const conditions = conditionsOf(spec)
  return range(max(sources, (source) => source.users.length) ?? 0).flatMap((index) =>
    sources
      .filter((source) => index < source.users.length)
      .flatMap((source) =>
        conditions.map((condition) => trialGroupOf(spec, source, source.users[index], condition, pinned)),
      ),
  )
}

function trialGroupOf(
  spec: DuelsSpec,
  source: Source,
  user: SourceUser,
  condition: Condition,
  pinned: Manifest['models'],
): TrialGroup {
  const { models, feedback } = condition
  const model = (name?: string): unknown =>
    name && [
      pinned[name].digest,
      pinned[name].contextTokens,
      ...(pinned[name].queryPrefix ? [pinned[name].queryPrefix] : []),
    ]
  const owner = `user:${hashOf(user.id, user.history)}`
  const poolId = user.recorded
    ? hashOf(user.recorded.poolHash, model(models.embedder))
    : hashOf(owner, condition.personas, model(models.generator), model(models.embedder), textsOf(poolPrompts))
  const generation = [source.task, source.responseTokens, spec.responses, textsOf(responsePrompts)]
  const responseSets = user.queries.map(({ input }, index) =>
    user.recorded ? hashOf(poolId, user.recorded.queries[index].id) : hashOf(poolId, generation, input),
  )
  const subjectId = hashOf(owner, responseSets, user.queries, needsWrittenReference(user) && model(models.reference))
  const scoring = [
    resultsRevision,
    source.tokenizer,
    model(models.evaluator),
    feedback.bothOrders,
    textsOf(referencePrompts(models.judge || models.evaluator ? spec.judging : 'text')),
  ]

  const trials = spec.methods.flatMap(({ name, label, options }) =>
    spec.seeds.map((seed): PlannedTrial => {
      const judging = duelMethodNamed(name) && [feedback, model(models.judge)]
      const id = hashOf(subjectId, name, options, seed, spec.rounds, judging, scoring)
      return {
        id,
        subjectId,
        method: name,
        label,
        options,
        seed,
        rounds: spec.rounds,
        feedback,
        tokenizer: source.tokenizer,
      }
    }),
  )
  const place = { condition: condition.name, dataset: source.name, user: user.id }
  return { spec, source, user, condition, place, owner, poolId, subjectId, responseSets, trials }
}

function textsOf(names: PromptName[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name.split('/')[1], templateOf(name)]))
}

function needsWrittenReference(user: SourceUser): boolean {
  return user.queries.some(({ target }) => target.kind === 'preference')
}
