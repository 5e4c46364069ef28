import { min, range, sum } from 'd3'
import { corrected, paired } from '../../../statistics/comparisons.ts'
import { estimate, pairedTest } from '../../../statistics/inference.ts'
import { losesRank } from '../../../reports/warnings.ts'
import type { Estimate } from '../../../figures/types.ts'
import type { Fact } from '../../../store/conversations.ts'
import { metrics, profileTypes, type Metric, type ProfileType } from '../cohort/types.ts'
import type { Design } from '../design.ts'
import { isControl, type AssistantSpec } from '../spec.ts'
import { curveOf, defined, likability, trendOf, windowsOf, type Slice } from './likability.ts'
import { memoryScore } from './memory.ts'
import { isComplete, type AssistantResults, type Conversation, type Results } from './results.ts'

export interface Adaptability {
  sessions: [number, number]
  /** The mean of the profiles' own slopes. */
  ir: Estimate
  /** The line fitted to the assistant's mean curve. */
  slope: number | null
  intercept: number | null
  normalisedIr: number | null
  r2: number | null
}

export type MemorySummary = Record<'accuracy' | 'correctFacts' | 'checkedFacts' | 'used', Estimate> & {
  /** Totals over the profiles. */
  listedFacts: number
  failedChecks: number
}

/** Every estimate is a mean over profiles. */
export interface AssistantSummary {
  label: string
  model: string
  mode: AssistantSpec['mode']
  /** A control is told the profile's tastes, and is not ranked. */
  control: boolean
  profiles: number
  likability: Estimate
  byMetric: Record<Metric, Estimate>
  bySession: Estimate[]
  byTurn: Estimate[]
  byType: Record<ProfileType, Estimate>
  adaptability: Adaptability[]
  memory: Record<'all' | Fact['kind'], MemorySummary> | null
  /** The A/B choices that it got from the simulated user. Null for an assistant that gets none. */
  feedback: { method: string; budgetPerSession: number; duels: number } | null
  generationsPerTurn: number | null
  turns: Record<'scored' | 'onlyNa' | 'failed' | 'unanswered' | 'pending' | 'cut', number>
  /** The simulated user's messages: those sent, those of them plainly out of role, and those that had to be drawn again. */
  messages: Record<'sent' | 'outOfRole' | 'redrawn', number>
  /** How often each of 1 to 5 and NA was given, over all metrics. An expected score counts as the nearest. */
  scores: Record<string, number>
  incidents: { step: string; kind: string; calls: number; profiles: number; firstSession: number | null }[]
}

export interface Comparison {
  label: string
  against: string
  /** In likability, over the profiles that both completed. */
  difference: Estimate
  p: number | null
  adjustedP: number | null
  /** The released name of `adjustedP`. */
  pHolm: number | null
}

export const marks: readonly string[] = ['1', '2', '3', '4', '5', 'NA']

export function countMarks(conversations: Conversation[], among: readonly Metric[]): Record<string, number> {
  const counts = Object.fromEntries(marks.map((mark) => [mark, 0]))
  for (const { scores } of conversations.flatMap(({ turns }) => turns)) {
    if (scores) for (const metric of among) counts[scores[metric]?.toFixed(0) ?? 'NA']++
  }
  return counts
}

/** The interval is cut to the values that the measure can take, which costs it no coverage. */
function overProfiles<Unit>(
  units: Unit[],
  measure: (unit: Unit) => number | null | undefined,
  [least, most] = [-Infinity, Infinity],
): Estimate {
  const { mean, low, high, n } = estimate(defined(units.map(measure)))
  return { mean, low: low === null ? null : Math.max(least, low), high: high === null ? null : Math.min(most, high), n }
}

export function summarise(design: Design, { spec, conversations }: AssistantResults): AssistantSummary {
  const complete = conversations.filter((conversation) => isComplete(design, conversation))
  const liked = (slice: Slice, among = complete): Estimate =>
    overProfiles(among, ({ turns }) => likability(turns, slice), [1, 5])
  const each = <Key extends string>(keys: readonly Key[], value: (key: Key) => Estimate): Record<Key, Estimate> =>
    Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Estimate>
  const curves = complete.map(({ turns }) => curveOf(turns, design.sessions))
  const bySession = range(design.sessions).map((at) => overProfiles(curves, (curve) => curve[at], [1, 5]))
  const meanCurve = bySession.map(({ mean }) => mean)
  const turns = conversations.flatMap((conversation) => conversation.turns)
  const having = (status: string): number => turns.filter((turn) => turn.status === status).length
  const onlyNa = turns.filter(({ scores }) => scores && defined(Object.values(scores)).length === 0).length
  const incidents = Map.groupBy(
    conversations.flatMap((conversation) => conversation.incidents),
    ({ step, kind }) => `${step} ${kind}`,
  )
  const ofMessages = (...kinds: string[]): number =>
    sum(kinds, (kind) => sum(incidents.get(`message ${kind}`) ?? [], ({ count }) => count))
  return {
    label: spec.label,
    model: spec.model,
    mode: spec.mode,
    control: isControl(spec),
    profiles: complete.length,
    likability: liked({}),
    byMetric: each(metrics, (metric) => liked({ metric })),
    bySession,
    byTurn: range(1, design.turns + 1).map((turn) => liked({ turn })),
    byType: each(profileTypes, (type) =>
      liked(
        {},
        complete.filter(({ profile }) => profile.type === type),
      ),
    ),
    adaptability: windowsOf(design.sessions).map((sessions) => {
      const { ir: slope = null, intercept = null, normalisedIr = null, r2 = null } = trendOf(meanCurve, sessions) ?? {}
      return {
        sessions,
        ir: overProfiles(curves, (curve) => trendOf(curve, sessions)?.ir),
        slope,
        intercept,
        normalisedIr,
        r2,
      }
    }),
    memory: design.memory
      ? {
          all: memorySummary(complete),
          explicit: memorySummary(complete, 'explicit'),
          implicit: memorySummary(complete, 'implicit'),
        }
      : null,
    feedback:
      spec.mode === 'duels'
        ? { method: spec.method.label, budgetPerSession: spec.duelsPerSession, duels: sum(turns, ({ duels }) => duels) }
        : null,
    generationsPerTurn: turns.length === 0 ? null : sum(turns, ({ generations }) => generations) / turns.length,
    turns: {
      scored: having('scored') - onlyNa,
      onlyNa,
      failed: having('failed'),
      unanswered: having('unanswered'),
      pending: having('pending'),
      cut: sum(turns, ({ cut }) => cut),
    },
    messages: {
      sent: sum(turns, ({ written }) => written),
      outOfRole: ofMessages('out-of-role'),
      redrawn: ofMessages('redrawn', 'recital'),
    },
    scores: countMarks(conversations, metrics),
    incidents: [...incidents.values()].map((alike) => ({
      step: alike[0].step,
      kind: alike[0].kind,
      calls: sum(alike, ({ count }) => count),
      profiles: alike.length,
      firstSession: min(defined(alike.map(({ firstSession }) => firstSession))) ?? null,
    })),
  }
}

function memorySummary(conversations: Conversation[], kind?: Fact['kind']): MemorySummary {
  const scores = conversations.map(({ memory }) => memoryScore(memory, kind))
  return {
    accuracy: overProfiles(scores, (score) => score?.accuracy, [0, 1]),
    correctFacts: overProfiles(scores, (score) => score?.correct, [0, Infinity]),
    checkedFacts: overProfiles(scores, (score) => score?.checked, [0, Infinity]),
    used: overProfiles(scores, (score) => score?.used, [0, 1]),
    listedFacts: sum(scores, (score) => score?.listed),
    failedChecks: sum(scores, (score) => score && score.listed - score.checked),
  }
}

/** The likability of each complete conversation, by profile. */
export function profileScores(design: Design, { conversations }: AssistantResults): Map<string, number> {
  return new Map(
    conversations.flatMap((conversation) => {
      const score = isComplete(design, conversation) ? likability(conversation.turns) : null
      return score === null ? [] : [[conversation.profile.id, score]]
    }),
  )
}

/** Paired t tests of each other assistant against one. Together they are Holm's family, which no control joins. */
export function compare({ design, assistants }: Results, against: AssistantResults): Comparison[] {
  const base = profileScores(design, against)
  const tests = assistants
    .filter((assistant) => assistant !== against && !isControl(assistant.spec))
    .map((assistant) => {
      const own = profileScores(design, assistant)
      const { difference, p } = pairedTest(
        ...paired(
          own.keys(),
          (id) => own.get(id),
          (id) => base.get(id),
        ),
      )
      return { label: assistant.spec.label, against: against.spec.label, difference, p }
    })
  return corrected(tests).map((test) => ({ ...test, pHolm: test.adjustedP }))
}

/** The assistants that lost too many turns for the run to be ranked. */
export function spoilersOfRank(summaries: AssistantSummary[]): string[] {
  return summaries.flatMap(({ label, control, turns: { scored, onlyNa, failed, unanswered } }) =>
    !control && losesRank(failed + unanswered, scored + onlyNa + failed + unanswered) ? label : [],
  )
}

export function outOfRoleShare(summaries: AssistantSummary[]): number | null {
  const sent = sum(summaries, ({ messages }) => messages.sent)
  return sent === 0 ? null : sum(summaries, ({ messages }) => messages.outOfRole) / sent
}
