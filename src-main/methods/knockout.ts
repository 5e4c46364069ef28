import { z } from 'zod'
import { pick, randomFor } from '../foundation/random.ts'
import type { Arm, DuelMethod, DuelMethodDefinition, MethodContext } from './types.ts'

export const knockout: DuelMethodDefinition<Record<string, never>> = {
  name: 'knockout',
  summary: 'The winner stays, also into the next query, and meets random new challengers.',
  options: z.strictObject({}),
  neural: false,
  departures: () => ['knockout is not in the paper.'],
  generations: (_options, rounds) => rounds + 1,
  create(context) {
    const champion = Math.floor(randomFor(context.stream, 'knockout')() * context.personas.length)
    return tournament(context, { champion, query: 0, round: 0, met: new Set() })
  },
}

interface State {
  champion: Arm
  query: number
  round: number
  /** The arms that have duelled on this query. */
  met: Set<Arm>
}

function tournament(context: MethodContext, state: State): DuelMethod {
  return {
    async begin({ index }) {
      state = { champion: state.champion, query: index, round: 0, met: new Set() }
    },
    async propose() {
      const { champion, query, round, met } = state
      const fresh = [...context.personas.keys()].filter((arm) => arm !== champion && !met.has(arm))
      if (fresh.length === 0) return null
      return { champion, challenger: pick(fresh, randomFor(context.stream, 'knockout', query, round)) }
    },
    async observe({ champion, challenger }, verdict) {
      state.met.add(champion).add(challenger)
      state.champion = verdict === 'challenger' ? challenger : champion
      state.round++
    },
    best: () => state.champion,
    copy: () => tournament(context, structuredClone(state)),
  }
}
