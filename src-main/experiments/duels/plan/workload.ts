import { mean } from 'd3'
import { critiqueTokens, rehearsals } from '../../../methods/persona-agent.ts'
import { expectedDuels, expectedGenerations } from '../../../methods/method-choice.ts'
import { templateOf } from '../../../foundation/prompts.ts'
import { thinkingTokensOf } from '../../../models/thinking.ts'
import { estimateTokens } from '../../../models/tokens.ts'
import type { Workload } from '../../../models/types.ts'
import { formatHistory } from '../../../personas/history.ts'
import { chainLength } from '../../../personas/pool.ts'
import { workloadOf, type Batch as AnyBatch } from '../../../runs/workload.ts'
import type { Database } from '../../../store/database.ts'
import type { Manifest } from '../../../store/runs.ts'
import { countResponses, hasPool } from '../../../store/subjects.ts'
import { isTrialFinished } from '../../../store/trials.ts'
import { checkItems, judgeModels } from '../play/judge-check.ts'
import { sampleKey, type SampledLengths } from './pilot.ts'
import { isDuelling, type PlannedTrial, type TrialGroup } from '../play/trial-groups.ts'

interface Batch extends AnyBatch {
  /** The cap on the reply, which must fit the window too. */
  cap: number
}

interface Sizes {
  history: number
  keywords: number
  persona: number
  response: number
}

/** `frame` is what follows the responses: the question, and the chat template's own tokens. */
const verdicts = { text: { reply: 9, cap: 24, frame: 40 }, probabilities: { reply: 1, cap: 1, frame: 36 } }

function template(folder: string, name: string): number {
  return estimateTokens(templateOf(`${folder}/${name}`))
}

/** The calls that a run is expected to make. A pool, response or trial that several groups share counts once. */
export function duelWorkload(
  db: Database,
  groups: TrialGroup[],
  pinned: Manifest['models'],
  sampled: SampledLengths,
): Workload[] {
  const sizesOf = (group: TrialGroup): Sizes => {
    const lengths = sampled.get(sampleKey(group))
    const recorded = group.user.recorded?.queries.flatMap(({ responses }) => responses.slice(0, 10))
    return {
      history: estimateTokens(formatHistory(group.user.history)),
      keywords: lengths?.keywords ?? 80,
      persona:
        mean(group.condition.ownPool ?? [], estimateTokens) ??
        lengths?.persona ??
        Math.min(300, group.condition.personas.tokens),
      response: recorded
        ? mean(recorded, (text) => estimateTokens(text ?? ''))!
        : (lengths?.response ?? group.source.responseTokens),
    }
  }
  const batches = checkBatches(groups, sizesOf)
  const poolSizes = new Map<string, number>()
  for (const sharing of Map.groupBy(groups, (group) => group.subjectId).values()) {
    const [group] = sharing
    const sizes = sizesOf(group)
    if (!group.user.recorded) {
      // A larger pool starts with the smaller one.
      const family = JSON.stringify([
        group.owner,
        group.condition.models.generator,
        group.condition.personas.file ?? group.condition.personas.construction,
      ])
      batches.push(...poolBatches(group, sizes, hasPool(db, group.poolId), poolSizes.get(family) ?? 0))
      poolSizes.set(family, Math.max(poolSizes.get(family) ?? 0, group.condition.personas.count))
    }
    const trials = new Map(
      sharing.flatMap((member) => member.trials.map((trial) => [trial.id, { trial, group: member }] as const)),
    )
    const plays = [...trials.values()].map((play) => ({ ...play, finished: isTrialFinished(db, play.trial.id) }))
    for (const query of group.user.queries.keys()) {
      if (!group.user.recorded) batches.push(...responseBatches(db, group, sizes, query, plays))
      batches.push(...plays.flatMap((play) => trialBatches(play, sizes, query)))
    }
  }

  const overflows = ({ calls, model, prompt, cap }: Batch): boolean =>
    calls > 0 && prompt + cap > pinned[model].contextTokens
  return workloadOf(batches.map((batch) => ({ ...batch, overflows: overflows(batch) })))
}

function poolBatches(group: TrialGroup, sizes: Sizes, built: boolean, shared: number): Batch[] {
  const { count, construction, tokens: cap } = group.condition.personas
  const { generator, embedder, reference } = group.condition.models
  const added = group.condition.ownPool ? 0 : Math.max(0, count - shared)
  const fromHistory = construction === 'keywords' ? added : Math.ceil(added / chainLength)
  const once = Number(shared === 0)
  const summary = template('personas', 'summary')
  const persona = { purpose: 'persona', model: generator!, reply: sizes.persona, cap }
  const written = group.user.queries.filter(({ target }) => target.kind === 'preference').length
  const batches: Batch[] = [
    {
      purpose: 'keywords',
      model: generator!,
      calls: once,
      prompt: sizes.history + template('personas', 'keywords'),
      reply: sizes.keywords,
      cap: 400,
    },
    { ...persona, calls: fromHistory, prompt: sizes.history + summary, fresh: fromHistory * summary },
    {
      ...persona,
      calls: added - fromHistory,
      prompt: sizes.persona + template('personas', 'rephrase'),
      fresh: (added - fromHistory) * sizes.persona,
    },
    { purpose: 'embedding', model: embedder!, calls: added, prompt: sizes.persona, reply: 0, cap: 0 },
    {
      purpose: 'reference',
      model: reference!,
      calls: once * written,
      prompt: 100 + estimateTokens(group.source.task),
      reply: sizes.response,
      cap: group.source.responseTokens,
    },
  ]
  return batches.map((batch) => ({ ...batch, stored: built ? batch.calls : 0 }))
}

interface Play {
  group: TrialGroup
  trial: PlannedTrial
  finished: boolean
}

function duelsOn({ method: name, options, rounds }: PlannedTrial, query: number): number {
  return expectedDuels({ name, options }, Array<number>(query + 1).fill(rounds))[query]
}

/** The part of a response's prompt that all personas share. */
function responsePrefix({ user, spec, source }: TrialGroup, sizes: Sizes, query: number): number {
  const history = sizes.history * Math.min(1, spec.responses.history / (user.history.length || 1))
  return (
    history +
    template('responses', 'persona') +
    estimateTokens(source.task + user.queries[query].input) +
    sizes.keywords * 0.7
  )
}

function responseBatches(db: Database, group: TrialGroup, sizes: Sizes, query: number, plays: Play[]): Batch[] {
  const { personas, models } = group.condition
  // Taken as independent draws from the pool, which is what shuffling per seed makes of different seeds.
  const missed = plays
    .filter(({ trial }) => isDuelling(trial))
    .map(({ trial }) =>
      // What a module will read or ask is not known, so it counts as one new challenger a round.
      trial.module
        ? duelsOn(trial, query) + 1
        : expectedGenerations({ name: trial.method, label: trial.label, options: trial.options }, trial.rounds),
    )
    .reduce((share, generations) => share * Math.max(0, 1 - generations / personas.count), 1)
  const naive = plays.some((play) => play.trial.method === 'naive' || play.group.condition.models.evaluator)
  const calls = personas.count * (1 - missed) + Number(naive)
  // A judge on the generator's model takes the cache from it once a round.
  const evicted = plays.some((play) => play.group.condition.models.judge === models.generator)
  const prefix = responsePrefix(group, sizes, query)
  return [
    {
      purpose: 'response',
      model: models.generator!,
      calls,
      stored: plays.every(({ finished }) => finished)
        ? calls
        : Math.min(calls, countResponses(db, group.responseSets[query])),
      prompt: prefix + sizes.persona,
      fresh: calls * sizes.persona + prefix * (evicted ? Math.min(calls, group.spec.rounds) : 1),
      reply: sizes.response,
      cap: group.source.responseTokens + (thinkingTokensOf(group.spec.thinking, 'generator') ?? 0),
    },
  ]
}

function judgeBatch(
  purpose: string,
  model: string,
  calls: number,
  group: TrialGroup,
  sizes: Sizes,
  query: number,
): Batch {
  const { target } = group.user.queries[query]
  const reference = target.kind === 'reference' ? estimateTokens(target.text) : sizes.response
  const prompt = template('judge', 'closer') + reference + 2 * sizes.response
  const { frame, reply, cap } = verdicts[group.spec.judging]
  const thinking = thinkingTokensOf(group.spec.thinking, purpose === 'evaluation' ? 'evaluator' : 'judge') ?? 0
  const verdict = { reply: reply + thinking / 2, cap: cap + thinking }
  return { purpose, model, calls, prompt, fresh: calls * (2 * sizes.response + frame + reference / 4), ...verdict }
}

function trialBatches({ group, trial, finished }: Play, sizes: Sizes, query: number): Batch[] {
  const { generator, embedder, judge, evaluator } = group.condition.models
  const orders = trial.feedback.bothOrders || group.spec.judging === 'probabilities' ? 2 : 1
  const batches: Batch[] = []
  if (judge && isDuelling(trial) && trial.method !== 'random') {
    const duels = duelsOn(trial, query)
    if (duels > 0) batches.push(judgeBatch('judge', judge, duels * orders, group, sizes, query))
  }
  if (evaluator && trial.method !== 'naive')
    batches.push(judgeBatch('evaluation', evaluator, orders, group, sizes, query))
  if (embedder)
    batches.push({ purpose: 'embedding', model: embedder, calls: 1, prompt: sizes.response, reply: 0, cap: 0 })
  if (trial.method === 'persona-agent') {
    const calls = Math.min(rehearsals, group.user.history.length)
    const record = sizes.history / (group.user.history.length || 1)
    const response = { model: generator!, reply: sizes.response, cap: group.source.responseTokens }
    const critique = { model: generator!, reply: critiqueTokens * 0.8, cap: critiqueTokens }
    batches.push(
      // Rehearsals do not depend on the seed.
      {
        ...response,
        purpose: 'rehearsal',
        calls: calls / group.spec.seeds.length,
        prompt: calls * record + sizes.persona + sizes.keywords + 60,
      },
      { ...critique, purpose: 'critique', calls, prompt: record + sizes.response + template('responses', 'critique') },
      {
        model: generator!,
        purpose: 'revision',
        calls: 1,
        prompt: sizes.persona + calls * critique.reply + 60,
        reply: sizes.persona,
        cap: group.condition.personas.tokens,
      },
      { ...response, purpose: 'response', calls: 1, prompt: responsePrefix(group, sizes, query) + sizes.persona },
    )
  }
  return batches.map((batch) => ({ ...batch, stored: finished ? batch.calls : 0 }))
}

function checkBatches(groups: TrialGroup[], sizesOf: (group: TrialGroup) => Sizes): Batch[] {
  const judges = judgeModels(groups)
  if (judges.length === 0) return []
  return checkItems(groups).flatMap(({ group, query }) => {
    const sizes = sizesOf(group)
    const prompt = template('responses', 'naive') + estimateTokens(group.source.task + group.user.queries[query].input)
    const drafts = {
      model: group.condition.models.generator!,
      calls: group.user.recorded ? 0 : 2,
      prompt,
      fresh: prompt,
    }
    return [
      { ...drafts, purpose: 'check response', reply: sizes.response, cap: group.source.responseTokens },
      ...judges.map((model) => judgeBatch('judge check', model, 4, group, sizes, query)),
    ]
  })
}
