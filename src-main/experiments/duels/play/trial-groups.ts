import { cross, max, range } from 'd3'
import type { Tokenizer } from '../../../metrics/rouge/rouge.ts'
import { duelMethodNamed } from '../../../methods/method-choice.ts'
import { hashOf } from '../../../foundation/hash.ts'
import { identityOf, type LoadedModule } from '../../../foundation/modules/load.ts'
import { templateOf, withPrompts, type PromptName } from '../../../foundation/prompts.ts'
import { thinkingTokensOf } from '../../../models/thinking.ts'
import { referencePrompts } from '../../../judges/model.ts'
import { poolPrompts } from '../../../personas/pool.ts'
import type { Manifest } from '../../../store/runs.ts'
import type { Trial, TrialPlace } from '../../../store/trials.ts'
import type { LoadedCondition } from '../load-conditions.ts'
import type { Source, SourceUser } from '../sources.ts'
import type { DuelsSpec } from '../spec.ts'

/** Raise it when a method or metric changes its results, so that stored trials are not reused for new runs. */
export const resultsRevision = 1

export const responsePrompts: PromptName[] = ['critique', 'naive', 'persona', 'reference', 'revise'].map(
  (name): PromptName => `responses/${name}`,
)

export interface PlannedTrial extends Trial {
  label: string
  module?: LoadedModule
  feedback: Omit<LoadedCondition['feedback'], 'judge'> & Pick<LoadedCondition, 'judge'>
  tokenizer: Tokenizer
}

/** One user under one condition: the work that finishes, and joins the results, as a whole. */
export interface TrialGroup {
  /** The condition's. */
  spec: DuelsSpec
  source: Source
  user: SourceUser
  condition: LoadedCondition
  place: TrialPlace
  owner: string
  poolId: string
  subjectId: string
  responseSets: string[]
  trials: PlannedTrial[]
}

export function isDuelling({ method, module }: Pick<PlannedTrial, 'method' | 'module'>): boolean {
  return module !== undefined || duelMethodNamed(method) !== undefined
}

export function modelsNeeded(conditions: LoadedCondition[]): string[] {
  const names = conditions.flatMap(({ models, methods, sources }) => [
    !sources[0].users[0].recorded || methods.some(({ module }) => module) ? models.generator : undefined,
    sources.some(({ users }) => users.some(needsWrittenReference)) ? models.reference : undefined,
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
export function trialGroupsOf(conditions: LoadedCondition[], pinned: Manifest['models']): TrialGroup[] {
  const mostUsers = max(conditions, ({ sources }) => max(sources, ({ users }) => users.length)) ?? 0
  return cross(range(mostUsers), range(conditions[0].sources.length)).flatMap(([index, dataset]) =>
    conditions.flatMap((condition) => {
      const source = condition.sources[dataset]
      const user = source.users.at(index)
      return user ? withPrompts(condition.prompts, () => trialGroupOf(source, user, condition, pinned)) : []
    }),
  )
}

function trialGroupOf(
  source: Source,
  user: SourceUser,
  condition: LoadedCondition,
  pinned: Manifest['models'],
): TrialGroup {
  const { spec, models, judge, ownPool } = condition
  const feedback = { ...condition.feedback, judge }
  // Nothing is added to an id for a key that is left out, so that the rows which earlier versions stored are found.
  const thinking = (role: 'generator' | 'judge' | 'evaluator'): number[] =>
    [models[role] && thinkingTokensOf(spec.thinking, role)].filter((tokens) => typeof tokens === 'number')
  const model = (name?: string): unknown =>
    name && [
      pinned[name].digest,
      pinned[name].contextTokens,
      ...(pinned[name].queryPrefix ? [pinned[name].queryPrefix] : []),
    ]
  const owner = `user:${hashOf(user.id, user.history)}`
  const poolId = user.recorded
    ? hashOf(user.recorded.poolHash, model(models.embedder))
    : hashOf(
        owner,
        { ...condition.personas, file: ownPool },
        model(models.generator),
        model(models.embedder),
        textsOf(poolPrompts),
      )
  const generation = [
    source.task,
    source.responseTokens,
    spec.responses,
    textsOf(responsePrompts),
    ...thinking('generator'),
  ]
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
    ...thinking('evaluator'),
  ]
  const judgeIdentity = typeof judge === 'string' ? judge : identityOf(judge)
  const judging = [{ ...feedback, judge: judgeIdentity }, model(models.judge), ...thinking('judge')]

  const trials = condition.methods.flatMap(({ name, label, options, module }) =>
    spec.seeds.map((seed): PlannedTrial => {
      const judged = isDuelling({ method: name, module }) ? judging : undefined
      const own = module ? [identityOf(module), model(models.generator), ...thinking('generator')] : []
      const id = hashOf(subjectId, name, options, seed, spec.rounds, judged, scoring, ...own)
      return {
        id,
        subjectId,
        method: name,
        label,
        options,
        module,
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
