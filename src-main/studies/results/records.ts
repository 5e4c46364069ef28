import type { Database } from '../../store/database.ts'
import { findReply, readDuels, readQueries, type PersonDuel, type PersonQuery } from '../../store/person.ts'
import { naivePersona } from '../../store/subjects.ts'
import type { Participant } from '../../store/studies.ts'
import { readDocument, type StoredPool } from '../play/documents.ts'

export interface PairRecord extends PersonDuel, Pick<PersonQuery, 'block' | 'phase' | 'generations'> {
  condition: string
  request: string
  /** Null where the reply failed. */
  left: string | null
  right: string | null
  /** Null for the naive reply. */
  leftPersona: string | null
  rightPersona: string | null
}

/** What one participant's vault holds, for results. */
export interface ParticipantRecord extends Participant {
  conditions: string[]
  consentedAt: string
  profile: string | null
  writing: string
  pool: StoredPool['source'] | null
  /** The rounds that are over. In the blind test the champion is the adapted reply. */
  pairs: PairRecord[]
  /** Also those on which no pair was played. */
  queries: Pick<PairRecord, 'condition' | 'phase' | 'generations'>[]
  answers: (string | number | null)[]
}

export function recordOf(db: Database, participant: Participant): ParticipantRecord {
  const conditions = readDocument(db, 'course')!.methods.map(({ label }) => label)
  const pool = readDocument(db, 'pool')
  const queries = readQueries(db)
  const pairs = queries.flatMap(({ position, block, phase, input, generations }) =>
    readDuels(db, position)
      .filter(({ verdict }) => verdict !== null)
      .map((duel) => {
        const arms = duel.championLeft ? [duel.champion, duel.challenger] : [duel.challenger, duel.champion]
        const [left, right] = arms.map((arm) => findReply(db, position, arm) ?? null)
        const [leftPersona, rightPersona] = arms.map((arm) => (arm === naivePersona ? null : pool!.personas[arm]))
        return {
          ...duel,
          block,
          phase,
          generations,
          condition: conditions[block],
          request: input,
          left,
          right,
          leftPersona,
          rightPersona,
        }
      }),
  )
  return {
    ...participant,
    conditions,
    consentedAt: readDocument(db, 'consent')!.at,
    profile: readDocument(db, 'profile') ?? null,
    writing: readDocument(db, 'writing') ?? '',
    pool: pool?.source ?? null,
    pairs,
    queries: queries.map(({ block, phase, generations }) => ({ condition: conditions[block], phase, generations })),
    answers: readDocument(db, 'answers') ?? [],
  }
}
