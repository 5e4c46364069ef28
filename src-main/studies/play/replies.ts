import type { HistoryEntry } from '../../datasets/types.ts'
import type { Arm, MethodQuery } from '../../methods/types.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { prompt } from '../../foundation/prompts.ts'
import type { Gateway } from '../../models/types.ts'
import { formatHistory, nearestHistory } from '../../personas/history.ts'
import { responseCall } from '../../personas/responder.ts'
import type { Database } from '../../store/database.ts'
import { findReply, saveReply } from '../../store/person.ts'
import { naivePersona } from '../../store/subjects.ts'
import type { StoredPool } from './documents.ts'
import type { Protocol } from './protocol.ts'
import { fitReply } from './fit-reply.ts'

export interface ReplySource {
  db: Database
  gateway: Gateway
  protocol: Protocol
  pool: StoredPool
  history: HistoryEntry[]
  progress: ReportProgress
}

type Query = Omit<MethodQuery, 'read'>

const examples = 4

/**
 * Gives a persona's reply to a query. Replies are kept by query and persona as well as by call, so that what a person
 * has judged can be replayed after the model has been updated.
 */
export function replyWriter({
  db,
  gateway,
  protocol,
  pool,
  history,
  progress,
}: ReplySource): (query: Query, arm: Arm) => Promise<string | null> {
  const { owner, models, temperature, replyTokens } = protocol
  const batch = { stage: 'Writing replies', done: 0, total: 0 }

  async function counted<Value>(work: Promise<Value>): Promise<Value> {
    if (batch.done === batch.total) Object.assign(batch, { done: 0, total: 0 })
    progress({ ...batch, total: ++batch.total })
    return work.finally(() => progress({ ...batch, done: ++batch.done }))
  }

  async function write({ index, input, embedding }: Query, arm: Arm): Promise<string | null> {
    const request = {
      owner,
      input,
      temperature,
      model: models.generator,
      maxTokens: replyTokens,
      task: prompt('studies/task'),
      keywords: pool.keywords,
      history: await nearestHistory(gateway, {
        owner,
        embedder: models.embedder,
        history,
        near: embedding,
        count: examples,
      }),
    }
    const persona = arm === naivePersona ? null : pool.personas[arm]
    const known = `${formatHistory(request.history)}\n${input}`
    const text = await fitReply(gateway, responseCall(request, persona), persona, known)
    saveReply(db, index, arm, text)
    return text
  }

  return async (query, arm) => {
    const stored = findReply(db, query.index, arm)
    return stored === undefined ? counted(write(query, arm)) : stored
  }
}
