import { range, sum } from 'd3'
import { personaAgent, rehearsals } from '../../../methods/persona-agent.ts'
import { unlessRefused } from '../../../models/refused-text.ts'
import type { Gateway } from '../../../models/types.ts'
import { nearestHistory } from '../../../personas/history.ts'
import { naivePersona, type Subject } from '../../../store/subjects.ts'
import type { DirectName } from '../direct-methods.ts'
import { streamOf } from './trial-driver.ts'
import { responseOf, responseRequest, type ReadResponse } from './responses.ts'
import { returnedFromPool, type QueryScoring, type Returned } from './scoring.ts'
import type { PlannedTrial, TrialGroup } from './trial-groups.ts'

export interface DirectPlay {
  gateway: Gateway
  group: TrialGroup
  subject: Subject
  query: number
  read: ReadResponse
  scoring: QueryScoring
}

const plays: Record<DirectName, (play: DirectPlay, trial: PlannedTrial) => Promise<Returned>> = {
  naive: ({ read }) => returnedFromPool(read, naivePersona, [naivePersona]),
  oracle: ({ read, scoring, subject }) => returnedFromPool(read, scoring.oracle(), range(subject.pool.personas.length)),
  async 'persona-agent'(play, trial) {
    const played = await unlessRefused(playAgent(play, trial))
    if (played.status === 'ok') return played.value
    return { persona: null, response: responseOf(played), rounds: [], generations: 0, generationMilliseconds: 0 }
  },
}

/** Answers one query by one of the methods that play no duels. */
export function playDirectly(play: DirectPlay, trial: PlannedTrial): Promise<Returned> {
  return plays[trial.method as DirectName](play, trial)
}

async function playAgent({ gateway, group, subject, query }: DirectPlay, trial: PlannedTrial): Promise<Returned> {
  const { owner, history } = subject
  const embedder = group.condition.models.embedder!
  const outcome = await personaAgent(gateway, {
    request: await responseRequest(gateway, group, subject, query),
    records: await nearestHistory(gateway, {
      owner,
      embedder,
      history,
      near: subject.queries[query].embedding,
      count: rehearsals,
    }),
    persona: subject.pool.personas[0].text,
    personaTokens: group.condition.personas.tokens,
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
