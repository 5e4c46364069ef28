import { range, sum } from 'd3'
import { personaAgent, rehearsals } from '../../duels/baselines/persona-agent.ts'
import type { Gateway } from '../../models/types.ts'
import { nearestHistory } from '../../personas/history.ts'
import { naivePersona, type Subject } from '../../store/subjects.ts'
import { streamOf } from './player.ts'
import { responseOf, responseRequest, type ReadResponse } from './responses.ts'
import { returnedFromPool, type QueryScoring, type Returned } from './scoring.ts'
import type { PlannedTrial, Unit } from './units.ts'

export interface DirectPlay {
  gateway: Gateway
  unit: Unit
  subject: Subject
  query: number
  read: ReadResponse
  scoring: QueryScoring
}

/** Answers one query by one of the methods that play no duels. */
export async function playDirectly(play: DirectPlay, trial: PlannedTrial): Promise<Returned> {
  const { gateway, unit, subject, query, read } = play
  if (trial.method === 'naive') return returnedFromPool(read, naivePersona, [naivePersona])
  if (trial.method === 'oracle')
    return returnedFromPool(read, play.scoring.oracle(), range(subject.pool.personas.length))

  const { owner, history } = subject
  const embedder = unit.condition.models.embedder!
  const outcome = await personaAgent(gateway, {
    request: await responseRequest(gateway, unit, subject, query),
    records: await nearestHistory(gateway, {
      owner,
      embedder,
      history,
      near: subject.queries[query].embedding,
      count: rehearsals,
    }),
    persona: subject.pool.personas[0].text,
    personaTokens: unit.condition.personas.tokens,
    stream: streamOf(subject, trial),
  })
  const replies = outcome.status === 'ok' ? outcome.value : []
  return {
    persona: null,
    response: responseOf(outcome.status === 'ok' ? { status: 'ok', value: replies.at(-1)! } : outcome),
    rounds: [],
    generations: replies.length,
    generationMilliseconds: sum(replies, (reply) => reply.milliseconds),
  }
}
