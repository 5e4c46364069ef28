import { min, quantile, range, sum } from 'd3'
import { corrected, paired } from '../../../statistics/comparisons.ts'
import { estimate, mean, pairedTest, within } from '../../../statistics/inference.ts'
import { losesRank } from '../../../reports/warnings.ts'
import type { Box, Estimate } from '../../../figures/types.ts'
import type { Fact } from '../../../store/conversations.ts'
import { metrics, profileTypes, type ProfileType } from '../cohort/types.ts'
import type { Design } from '../design.ts'
import { isControl, modelOf, type AssistantSpec } from '../spec.ts'
import {
  curveOf,
  defined,
  differenceRange,
  likability,
  trendOf,
  turnScore,
  windowsOf,
  type Slice,
} from './likability.ts'
import { memoryScore, type MemoryScore } from './memory.ts'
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

export type Quartiles = Omit<Box, 'category' | 'series' | 'selection'>

export type MemorySummary = Record<'accuracy' | 'correctFacts' | 'checkedFacts' | 'used', Estimate> & {
  /** Totals over the profiles. */
  listedFacts: number
  failedChecks: number
}

/** Every estimate is a mean over profiles, each of which is the mean of its seeds. */
export interface AssistantSummary {
  label: string
  model: string
  mode: AssistantSpec['mode']
  /** A control is told the profile's tastes, and is not ranked. */
  control: boolean
  /** Those with a complete conversation, and the number of such conversations. */
  profiles: number
  conversations: number
  likability: Estimate
  /** The paper's seven, and then the spec's own. */
  byMetric: Record<string, Estimate>
  bySession: Estimate[]
  byTurn: Estimate[]
  byType: Record<ProfileType, Estimate>
  /** Of the profiles' likability. Null for a type with none. */
  quartilesByType: Record<ProfileType, Quartiles | null>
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

export function countMarks(conversations: Conversation[], among: readonly string[]): Record<string, number> {
  const counts = Object.fromEntries(marks.map((mark) => [mark, 0]))
  for (const { scores } of conversations.flatMap(({ turns }) => turns)) {
    for (const metric of among) if (scores && metric in scores) counts[scores[metric]?.toFixed(0) ?? 'NA']++
  }
  return counts
}

type Measure = (conversation: Conversation) => number | null | undefined

/** Each profile's mean over its seeds, by its id. A profile is left out if the measure is undefined for them all. */
export function byProfile(conversations: Conversation[], measure: Measure): Map<string, number> {
  return new Map(
    [...Map.groupBy(conversations, ({ profile }) => profile.id)].flatMap(([id, ofProfile]) => {
      const value = mean(defined(ofProfile.map(measure)))
      return value === null ? [] : [[id, value]]
    }),
  )
}

function overProfiles(conversations: Conversation[], measure: Measure, possible: readonly [number, number]): Estimate {
  return within(estimate([...byProfile(conversations, measure).values()]), possible)
}

/** By linear interpolation, as in NumPy and R. */
function quartilesOf(values: number[]): Quartiles | null {
  if (values.length === 0) return null
  const [least, q1, median, q3, most] = [0, 0.25, 0.5, 0.75, 1].map((share) => quantile(values, share)!)
  return { min: least, q1, median, q3, max: most, n: values.length }
}

export function summarise(
  design: Design,
  { spec, conversations }: AssistantResults,
  scored: readonly string[] = metrics,
): AssistantSummary {
  const complete = conversations.filter((conversation) => isComplete(design, conversation))
  const liked = (slice: Slice, among = complete): Estimate =>
    overProfiles(among, ({ turns }) => likability(turns, slice), [1, 5])
  const each = <Key extends string, Value>(keys: readonly Key[], value: (key: Key) => Value): Record<Key, Value> =>
    Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>
  const ofType = (type: ProfileType): Conversation[] => complete.filter(({ profile }) => profile.type === type)
  const curves = new Map(complete.map((conversation) => [conversation, curveOf(conversation.turns, design.sessions)]))
  const bySession = range(design.sessions).map((at) => overProfiles(complete, (one) => curves.get(one)![at], [1, 5]))
  const meanCurve = bySession.map((point) => point.mean)
  const turns = conversations.flatMap((conversation) => conversation.turns)
  const having = (status: string): number => turns.filter((turn) => turn.status === status).length
  const onlyNa = turns.filter((turn) => turn.scores && turnScore(turn) === null).length
  const incidents = Map.groupBy(
    conversations.flatMap((conversation) => conversation.incidents),
    ({ step, kind }) => `${step} ${kind}`,
  )
  const ofMessages = (...kinds: string[]): number =>
    sum(kinds, (kind) => sum(incidents.get(`message ${kind}`) ?? [], ({ count }) => count))
  return {
    label: spec.label,
    model: modelOf(spec),
    mode: spec.mode,
    control: isControl(spec),
    profiles: new Set(complete.map(({ profile }) => profile.id)).size,
    conversations: complete.length,
    likability: liked({}),
    byMetric: each(scored, (metric) => liked({ metric })),
    bySession,
    byTurn: range(1, design.turns + 1).map((turn) => liked({ turn })),
    byType: each(profileTypes, (type) => liked({}, ofType(type))),
    quartilesByType: each(profileTypes, (type) =>
      quartilesOf([...byProfile(ofType(type), ({ turns }) => likability(turns)).values()]),
    ),
    adaptability: windowsOf(design.sessions).map((sessions) => {
      const { ir: slope = null, intercept = null, normalisedIr = null, r2 = null } = trendOf(meanCurve, sessions) ?? {}
      return {
        sessions,
        ir: overProfiles(complete, (one) => trendOf(curves.get(one)!, sessions)?.ir, differenceRange),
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
      profiles: new Set(alike.map(({ profile }) => profile)).size,
      firstSession: min(defined(alike.map(({ firstSession }) => firstSession))) ?? null,
    })),
  }
}

function memorySummary(conversations: Conversation[], kind?: Fact['kind']): MemorySummary {
  const scores = conversations.map(({ memory }) => memoryScore(memory, kind))
  const over = (key: keyof MemoryScore, most: number): Estimate =>
    overProfiles(conversations, ({ memory }) => memoryScore(memory, kind)?.[key], [0, most])
  return {
    accuracy: over('accuracy', 1),
    correctFacts: over('correct', Infinity),
    checkedFacts: over('checked', Infinity),
    used: over('used', 1),
    listedFacts: sum(scores, (score) => score?.listed),
    failedChecks: sum(scores, (score) => score && score.listed - score.checked),
  }
}

/** Each profile's likability, over its complete conversations. */
export function profileScores(design: Design, { conversations }: AssistantResults): Map<string, number> {
  return byProfile(conversations, (one) => (isComplete(design, one) ? likability(one.turns) : null))
}

/** One assistant's likability minus another's, and the two means, over the profiles that both completed. */
export function contrast(
  design: Design,
  assistant: AssistantResults,
  against: AssistantResults,
): { means: (number | null)[]; difference: Estimate; p: number | null } {
  const [own, base] = [assistant, against].map((results) => profileScores(design, results))
  const scores = paired(
    own.keys(),
    (id) => own.get(id),
    (id) => base.get(id),
  )
  const { difference, p } = pairedTest(...scores)
  return { means: scores.map(mean), difference: within(difference, differenceRange), p }
}

/** Paired t tests of each other assistant against one. Together they are Holm's family, which no control joins. */
export function compare({ design, assistants }: Results, against: AssistantResults): Comparison[] {
  const tests = assistants
    .filter((assistant) => assistant !== against && !isControl(assistant.spec))
    .map((assistant) => {
      const { difference, p } = contrast(design, assistant, against)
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
