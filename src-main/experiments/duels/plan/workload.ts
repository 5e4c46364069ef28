import { mean } from 'd3'
import { critiqueTokens, rehearsals } from '../../../methods/persona-agent.ts'
import { duelMethodNamed, expectedGenerations } from '../../../methods/method-choice.ts'
import { templateOf } from '../../../foundation/prompts.ts'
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
import type { PlannedTrial, Unit } from '../play/units.ts'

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

/** The calls that a run is expected to make. A pool, response or trial that several units share counts once. */
export function duelWorkload(
  db: Database,
  units: Unit[],
  pinned: Manifest['models'],
  sampled: SampledLengths,
): Workload[] {
  const sizesOf = (unit: Unit): Sizes => {
    const lengths = sampled.get(sampleKey(unit))
    const recorded = unit.user.recorded?.queries.flatMap(({ responses }) => responses.slice(0, 10))
    return {
      history: estimateTokens(formatHistory(unit.user.history)),
      keywords: lengths?.keywords ?? 80,
      persona: lengths?.persona ?? Math.min(300, unit.condition.personas.tokens),
      response: recorded
        ? mean(recorded, (text) => estimateTokens(text ?? ''))!
        : (lengths?.response ?? unit.source.responseTokens),
    }
  }
  const batches = checkBatches(units, sizesOf)
  const poolSizes = new Map<string, number>()
  for (const group of Map.groupBy(units, (unit) => unit.subjectId).values()) {
    const [unit] = group
    const sizes = sizesOf(unit)
    if (!unit.user.recorded) {
      // A larger pool starts with the smaller one.
      const family = JSON.stringify([unit.owner, unit.condition.models.generator, unit.condition.personas.construction])
      batches.push(...poolBatches(unit, sizes, hasPool(db, unit.poolId), poolSizes.get(family) ?? 0))
      poolSizes.set(family, Math.max(poolSizes.get(family) ?? 0, unit.condition.personas.count))
    }
    const trials = new Map(
      group.flatMap((member) => member.trials.map((trial) => [trial.id, { trial, unit: member }] as const)),
    )
    const plays = [...trials.values()].map((play) => ({ ...play, finished: isTrialFinished(db, play.trial.id) }))
    for (const query of unit.user.queries.keys()) {
      if (!unit.user.recorded) batches.push(...responseBatches(db, unit, sizes, query, plays))
      batches.push(...plays.flatMap((play) => trialBatches(play, sizes, query)))
    }
  }

  const overflows = ({ calls, model, prompt, cap }: Batch): boolean =>
    calls > 0 && prompt + cap > pinned[model].contextTokens
  return workloadOf(batches.map((batch) => ({ ...batch, overflows: overflows(batch) })))
}

function poolBatches(unit: Unit, sizes: Sizes, built: boolean, shared: number): Batch[] {
  const { count, construction, tokens: cap } = unit.condition.personas
  const { generator, embedder, reference } = unit.condition.models
  const added = Math.max(0, count - shared)
  const fromHistory = construction === 'keywords' ? added : Math.ceil(added / chainLength)
  const once = Number(shared === 0)
  const summary = template('personas', 'summary')
  const persona = { purpose: 'persona', model: generator!, reply: sizes.persona, cap }
  const written = unit.user.queries.filter(({ target }) => target.kind === 'preference').length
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
      prompt: 100 + estimateTokens(unit.source.task),
      reply: sizes.response,
      cap: unit.source.responseTokens,
    },
  ]
  return batches.map((batch) => ({ ...batch, stored: built ? batch.calls : 0 }))
}

interface Play {
  unit: Unit
  trial: PlannedTrial
  finished: boolean
}

/** The part of a response's prompt that all personas share. */
function responsePrefix({ user, spec, source }: Unit, sizes: Sizes, query: number): number {
  const history = sizes.history * Math.min(1, spec.responses.history / (user.history.length || 1))
  return (
    history +
    template('responses', 'persona') +
    estimateTokens(source.task + user.queries[query].input) +
    sizes.keywords * 0.7
  )
}

function responseBatches(db: Database, unit: Unit, sizes: Sizes, query: number, plays: Play[]): Batch[] {
  const { personas, models } = unit.condition
  // Taken as independent draws from the pool, which is what shuffling per seed makes of different seeds.
  const missed = plays
    .filter(({ trial }) => duelMethodNamed(trial.method))
    .map(({ trial }) =>
      expectedGenerations({ name: trial.method, label: trial.label, options: trial.options }, trial.rounds),
    )
    .reduce((share, generations) => share * Math.max(0, 1 - generations / personas.count), 1)
  const naive = plays.some((play) => play.trial.method === 'naive' || play.unit.condition.models.evaluator)
  const calls = personas.count * (1 - missed) + Number(naive)
  // A judge on the generator's model takes the cache from it once a round.
  const evicted = plays.some((play) => play.unit.condition.models.judge === models.generator)
  const prefix = responsePrefix(unit, sizes, query)
  return [
    {
      purpose: 'response',
      model: models.generator!,
      calls,
      stored: plays.every(({ finished }) => finished)
        ? calls
        : Math.min(calls, countResponses(db, unit.responseSets[query])),
      prompt: prefix + sizes.persona,
      fresh: calls * sizes.persona + prefix * (evicted ? Math.min(calls, unit.spec.rounds) : 1),
      reply: sizes.response,
      cap: unit.source.responseTokens,
    },
  ]
}

function judgeBatch(purpose: string, model: string, calls: number, unit: Unit, sizes: Sizes, query: number): Batch {
  const { target } = unit.user.queries[query]
  const reference = target.kind === 'reference' ? estimateTokens(target.text) : sizes.response
  const prompt = template('judge', 'closer') + reference + 2 * sizes.response
  const { frame, ...verdict } = verdicts[unit.spec.judging]
  return { purpose, model, calls, prompt, fresh: calls * (2 * sizes.response + frame + reference / 4), ...verdict }
}

function trialBatches({ unit, trial, finished }: Play, sizes: Sizes, query: number): Batch[] {
  const { generator, embedder, judge, evaluator } = unit.condition.models
  const orders = trial.feedback.bothOrders || unit.spec.judging === 'probabilities' ? 2 : 1
  const batches: Batch[] = []
  if (judge && duelMethodNamed(trial.method) && trial.method !== 'random')
    batches.push(judgeBatch('judge', judge, trial.rounds * orders, unit, sizes, query))
  if (evaluator && trial.method !== 'naive')
    batches.push(judgeBatch('evaluation', evaluator, orders, unit, sizes, query))
  if (embedder)
    batches.push({ purpose: 'embedding', model: embedder, calls: 1, prompt: sizes.response, reply: 0, cap: 0 })
  if (trial.method === 'persona-agent') {
    const calls = Math.min(rehearsals, unit.user.history.length)
    const record = sizes.history / (unit.user.history.length || 1)
    const response = { model: generator!, reply: sizes.response, cap: unit.source.responseTokens }
    const critique = { model: generator!, reply: critiqueTokens * 0.8, cap: critiqueTokens }
    batches.push(
      // Rehearsals do not depend on the seed.
      {
        ...response,
        purpose: 'rehearsal',
        calls: calls / unit.spec.seeds.length,
        prompt: calls * record + sizes.persona + sizes.keywords + 60,
      },
      { ...critique, purpose: 'critique', calls, prompt: record + sizes.response + template('responses', 'critique') },
      {
        model: generator!,
        purpose: 'revision',
        calls: 1,
        prompt: sizes.persona + calls * critique.reply + 60,
        reply: sizes.persona,
        cap: unit.condition.personas.tokens,
      },
      { ...response, purpose: 'response', calls: 1, prompt: responsePrefix(unit, sizes, query) + sizes.persona },
    )
  }
  return batches.map((batch) => ({ ...batch, stored: finished ? batch.calls : 0 }))
}

function checkBatches(units: Unit[], sizesOf: (unit: Unit) => Sizes): Batch[] {
  const judges = judgeModels(units)
  if (judges.length === 0) return []
  return checkItems(units).flatMap(({ unit, query }) => {
    const sizes = sizesOf(unit)
    const prompt = template('responses', 'naive') + estimateTokens(unit.source.task + unit.user.queries[query].input)
    const drafts = { model: unit.condition.models.generator!, calls: unit.user.recorded ? 0 : 2, prompt, fresh: prompt }
    return [
      { ...drafts, purpose: 'check response', reply: sizes.response, cap: unit.source.responseTokens },
      ...judges.map((model) => judgeBatch('judge check', model, 4, unit, sizes, query)),
    ]
  })
}
