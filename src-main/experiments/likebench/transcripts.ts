import { sort } from 'd3'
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
import { likability, turnScore } from './scores/likability.ts'
import { memoryScore } from './scores/memory.ts'
import type { Results } from './scores/results.ts'
import { incidentNames, stepNames } from './wording.ts'

/** What lies behind an aggregate: the keys of the selections in a LikeBench report. */
export interface ConversationFilter {
  assistant?: string
  type?: ProfileType
  metric?: string
  session?: number
  lastSession?: number
  turn?: number
  memory?: 'all' | Fact['kind']
  incident?: string
  order: 'profile' | 'best' | 'worst'
}

export interface ConversationEntry {
  assistant: string
  profile: ProfileEntry
  seed: number
  /** Its part in the aggregate: likability over the chosen slice, or memory accuracy. */
  value: number | null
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

export function listConversations({ assistants, profiles }: Results, filter: ConversationFilter): ConversationEntry[] {
  const { metric, session, lastSession = session, turn, memory, incident, order } = filter
  const slice = { metric, turn, sessions: session === undefined ? undefined : ([session, lastSession!] as const) }
  const entries = assistants
    .filter(({ spec }) => (filter.assistant ?? spec.label) === spec.label)
    .flatMap(({ spec, conversations }) =>
      conversations
        .filter(({ profile }) => (filter.type ?? profile.type) === profile.type)
        .filter(({ incidents }) => incident === undefined || incidents.some(({ kind }) => kind === incident))
        .map((conversation) => ({
          assistant: spec.label,
          profile: conversation.profile,
          seed: conversation.seed,
          value: memory
            ? (memoryScore(conversation.memory, memory === 'all' ? undefined : memory)?.accuracy ?? null)
            : likability(conversation.turns, slice),
        })),
    )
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
