import { range } from 'd3'
import { loadBackend, type Backend } from '../../../methods/backend/index.ts'
import { playQuery } from '../../../methods/loop.ts'
import { createMethod, duelMethodNamed } from '../../../methods/method-choice.ts'
import type { Explanation, Judge, PlayedRound } from '../../../methods/types.ts'
import { randomFor, shuffled } from '../../../foundation/random.ts'
import type { Subject } from '../../../store/subjects.ts'
import type { StoredRound, Trial } from '../../../store/trials.ts'

/** A judge that can say how long its model took over the last duel. */
export interface TimedJudge extends Judge {
  lastMilliseconds?: () => number
}

export interface QueryTools {
  read(persona: number): Promise<string | null>
  judge: TimedJudge
  stored?: StoredRound[]
  onRound?: (round: StoredRound) => void
  /** Called before each round, and once after the last. */
  onState?: (explanation: Explanation | null) => void
}

export interface QueryRecord {
  rounds: StoredRound[]
  returned: number
  /** The personas whose responses the method read, duelled or returned. */
  paid: number[]
}

export interface Player {
  ranOn: Backend | null
  /** Queries are played in order. */
  play(query: number, tools: QueryTools): Promise<QueryRecord>
}

/** Depends on the user's name and the seed alone, so that methods meet the same shuffle, sides and noise. */
export function streamOf(subject: Subject, trial: Trial): string {
  return `${subject.name}:${trial.seed}`
}

/** Puts a method in front of a shuffled pool. Everything in and out is in the pool's own numbering. */
export async function startPlayer(subject: Subject, trial: Trial): Promise<Player> {
  const stream = streamOf(subject, trial)
  const personaOf = shuffled(range(subject.pool.personas.length), randomFor(stream, 'pool'))
  const armOf: number[] = []
  personaOf.forEach((persona, arm) => (armOf[persona] = arm))
  const inPoolOrder = (values: number[]): number[] => armOf.map((arm) => values[arm])

  const method = await createMethod(
    { name: trial.method, label: trial.method, options: trial.options },
    {
      personas: personaOf.map((persona) => subject.pool.personas[persona].embedding),
      history: subject.history,
      rounds: trial.rounds,
      stream,
    },
  )
  const explain = (): Explanation | null => {
    const { utility, explorer } = method.explain?.() ?? {}
    if (!utility) return null
    if (!explorer) return { utility: inPoolOrder(utility) }
    const [gap, gain, strength, inherited] = [explorer.gap, explorer.gain, explorer.strength, explorer.inherited].map(
      inPoolOrder,
    )
    return { utility: inPoolOrder(utility), explorer: { gap, gain, strength, inherited } }
  }

  return {
    ranOn: duelMethodNamed(trial.method)!.neural ? await loadBackend() : null,
    async play(index, { read, judge, stored = [], onRound, onState }) {
      const { input, embedding } = subject.queries[index]
      const rounds = [...stored]
      const played = await playQuery({
        method,
        judge,
        stream,
        rounds: trial.rounds,
        query: { index, input, embedding, read: (arm) => read(personaOf[arm]) },
        stored: stored.map((round) => renumbered(round, armOf)),
        onProposal: () => onState?.(explain()),
        onRound(round) {
          const record = { ...renumbered(round, personaOf), judgeMilliseconds: judge.lastMilliseconds?.() ?? 0 }
          rounds.push(record)
          onRound?.(record)
        },
      })
      onState?.(explain())
      return { rounds, returned: personaOf[played.returned], paid: played.paid.map((arm) => personaOf[arm]) }
    },
  }
}

function renumbered(round: PlayedRound, numbers: number[]): PlayedRound {
  return {
    ...round,
    champion: numbers[round.champion],
    challenger: numbers[round.challenger],
    returned: numbers[round.returned],
  }
}
