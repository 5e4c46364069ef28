import type { Database } from '../../store/database.ts'
import { findReply, readDuels, readQueries } from '../../store/person.ts'
import { readDocument, type StoredPool } from '../play/documents.ts'
import type { ElicitationState, Elicitation } from '../play/elicitation.ts'

export interface Exchange {
  request: string
  /** Null where the model failed. */
  reply: string | null
  persona: string
  choices: number
  /** The method had no pair left before the rounds were spent. */
  endedEarly: boolean
}

export interface Workspace {
  scene: ElicitationState
  /** The request under way. */
  open: { request: string; rounds: number } | null
  /** The latest first. */
  exchanges: Exchange[]
  /** The persona that won the latest request on which a reply was preferred. */
  winner: string | null
  model: string
  embedder: string
  pool: { source: StoredPool['source']; count: number } | null
}

export function workspaceOf({ db, state }: Elicitation): Workspace {
  const [protocol, pool, queries] = [readDocument(db, 'course')!, readDocument(db, 'pool'), readQueries(db)]
  const open = queries.find(({ returned }) => returned === null)
  const exchanges = queries.flatMap(({ position, input, rounds, returned }) => {
    if (returned === null) return []
    const duels = readDuels(db, position)
    return {
      request: input,
      reply: findReply(db, position, returned) ?? null,
      persona: pool!.personas[returned],
      choices: duels.filter(({ verdict }) => verdict !== 'none').length,
      endedEarly: duels.length < rounds,
    }
  })
  return {
    scene: state,
    open: open ? { request: open.input, rounds: open.rounds } : null,
    exchanges: exchanges.toReversed(),
    winner: winnersOf(db).at(0)?.persona ?? null,
    model: protocol.models.generator,
    embedder: protocol.models.embedder,
    pool: pool ? { source: pool.source, count: pool.personas.length } : null,
  }
}

/** Each persona that has won, with the last request that it won, the latest first. Ties and skips elect nobody. */
export function winnersOf(db: Database): { persona: string; request: string }[] {
  const personas = readDocument(db, 'pool')?.personas ?? []
  const wins = readQueries(db).flatMap(({ position, input, returned }) => {
    const isDecided = readDuels(db, position).some(({ verdict }) => verdict === 'champion' || verdict === 'challenger')
    return returned !== null && isDecided ? { persona: personas[returned], request: input } : []
  })
  return [...Map.groupBy(wins.toReversed(), ({ persona }) => persona).values()].map(([latest]) => latest)
}
