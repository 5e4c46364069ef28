import { sort, sum } from 'd3'
import { InputError } from '../../foundation/errors.ts'
import {
  readIncidents,
  readMemory,
  readScorings,
  readTurns,
  type Fact,
  type FactCheck,
  type Incident,
  type StoredScoring,
} from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import type { ProfileEntry } from '../../store/run-profiles.ts'
import type { Trace } from './assistants/types.ts'
import { cuesAt, describePrior, describeProfile } from './cohort/describe.ts'
import type { ProfileType } from './cohort/types.ts'
import type { Turn } from './play/conversation.ts'
import { readDesign, readProfile } from './design.ts'
import { curveOf, likability, trendOf, turnScore } from './scores/likability.ts'
import { memoryScore } from './scores/memory.ts'
import { isComplete, type Conversation, type Results } from './scores/results.ts'
import { profileScores } from './scores/summary.ts'
import { incidentNames, stepNames } from './wording.ts'

export const memoryMeasures = ['accuracy', 'correct', 'used'] as const

/** What lies behind an aggregate: the keys of the selections in a LikeBench report. */
export interface ConversationFilter {
  assistant?: string
  type?: ProfileType
  metric?: string
  session?: number
  lastSession?: number
  turn?: number
  memory?: 'all' | Fact['kind']
  /** Which figure of the memory test is listed. By default its accuracy. */
  measure?: (typeof memoryMeasures)[number]
  incident?: string
  /** The call that had the incident. */
  step?: string
  /** Only the profiles on which this other assistant has a score. */
  against?: string
  /** A mean counts only the complete conversations that have its value. By default all that have begun are listed. */
  among?: 'scored' | 'begun'
  order: 'profile' | 'best' | 'worst'
}

export interface ConversationEntry {
  assistant: string
  profile: ProfileEntry
  seed: number
  /** Its part in the aggregate: likability over the chosen slice, or a figure of the memory test. */
  value: number | null
  turns: number
  /** The calls that had the chosen incident. */
  incidents: number
}

export interface TranscriptTurn extends Turn {
  /** What the prior told the user to disclose or do in this turn. */
  cues: string[]
  scoring: StoredScoring | null
  likability: number | null
  incidents: string[]
}

export interface Transcript {
  assistant: string
  profile: { id: string; name: string; type: ProfileType; description: string }
  seed: number
  likability: number | null
  sessions: { session: number; prior: string; likability: number | null; turns: TranscriptTurn[] }[]
  /** Null without a memory test, or before it. */
  memory: { facts: (Fact & { check: FactCheck | 'failed' | 'pending' })[] | null; incidents: string[] } | null
}

export function listConversations(
  { design, assistants, profiles }: Results,
  filter: ConversationFilter,
): ConversationEntry[] {
  const { metric, session, lastSession = session, turn, memory, measure = 'accuracy', incident, step, order } = filter
  const sessions = session === undefined ? undefined : ([session, lastSession!] as const)
  const rival = assistants.find(({ spec }) => spec.label === filter.against)
  const paired = rival && profileScores(design, rival)

  function entryOf(assistant: string, conversation: Conversation): ConversationEntry[] {
    const { profile, seed, turns } = conversation
    const value = memory
      ? (memoryScore(conversation.memory, memory === 'all' ? undefined : memory)?.[measure] ?? null)
      : likability(turns, { metric, turn, sessions })
    const incidents = sum(conversation.incidents, (each) =>
      each.kind === incident && each.step === (step ?? each.step) ? each.count : 0,
    )
    // Several sessions stand for their trend, which takes two scores.
    const isScored = (): boolean =>
      value !== null &&
      isComplete(design, conversation) &&
      (session === lastSession || !sessions || trendOf(curveOf(turns, design.sessions), sessions) !== null)
    const isListed =
      (filter.type ?? profile.type) === profile.type &&
      (incident === undefined || incidents > 0) &&
      (paired?.has(profile.id) ?? true) &&
      (filter.among !== 'scored' || isScored())
    return isListed ? [{ assistant, profile, seed, value, turns: turns.length, incidents }] : []
  }

  const entries = assistants
    .filter(({ spec }) => (filter.assistant ?? spec.label) === spec.label)
    .flatMap(({ spec, conversations }) => conversations.flatMap((conversation) => entryOf(spec.label, conversation)))
  if (order === 'profile') return sort(entries, ({ profile }) => profiles.indexOf(profile))
  return sort(entries, ({ value }) => (value === null ? Number.MAX_VALUE : order === 'best' ? -value : value))
}

/** Without a seed, that of the run's first. */
export function readTranscript(
  db: Database,
  runId: string,
  assistant: string,
  profileId: string,
  chosenSeed?: number,
): Transcript {
  const profile = readProfile(db, runId, profileId)
  const design = readDesign(db, runId)!
  if (!design.assistants.some(({ label }) => label === assistant)) {
    throw new InputError(`The run ${runId} has no assistant "${assistant}".`)
  }
  const seed = chosenSeed ?? design.seeds[0]
  if (!design.seeds.includes(seed)) throw new InputError(`The run ${runId} has no seed ${seed}.`)
  const key = { runId, assistant, profile: profileId, seed }
  const [scorings, incidents, memory] = [readScorings(db, key), readIncidents(db, key), readMemory(db, key)]
  const turns = readTurns<Trace>(db, key).map((turn): TranscriptTurn => {
    const isNow = (other: { session: number; turn: number }): boolean =>
      other.session === turn.session && other.turn === turn.turn
    const scoring = scorings.find(isNow) ?? null
    return {
      ...turn,
      cues: cuesAt(profile.priors[turn.session - 1], turn.turn, design.turns),
      scoring,
      likability: scoring && turnScore(scoring),
      incidents: worded(incidents.filter(isNow)),
    }
  })
  return {
    assistant,
    profile: {
      id: profile.id,
      name: profile.name ?? profile.id,
      type: profile.type,
      description: describeProfile(profile, 'full'),
    },
    seed,
    likability: likability(scorings),
    sessions: [...Map.groupBy(turns, ({ session }) => session)].map(([session, ofSession]) => ({
      session,
      prior: describePrior(profile.priors[session - 1]),
      likability: likability(scorings, { sessions: [session, session] }),
      turns: ofSession,
    })),
    memory: memory
      ? {
          facts:
            memory.facts?.map((fact, at) => ({
              ...fact,
              check: memory.checks ? (memory.checks[at] ?? 'failed') : 'pending',
            })) ?? null,
          incidents: worded(incidents.filter(({ session }) => session === 0)),
        }
      : null,
  }
}

function worded(incidents: Incident[]): string[] {
  const lines = incidents.map(
    ({ step, kind, detail }) => `${stepNames[step] ?? step}. ${incidentNames[kind] ?? kind}. ${detail}`,
  )
  return [...Map.groupBy(lines, (line) => line)].map(([line, { length }]) =>
    length > 1 ? `${line} (${length} calls)` : line,
  )
}
