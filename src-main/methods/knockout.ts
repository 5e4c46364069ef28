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
    return tournament(context, { champion, query: 0, round: 0, met: new Set(), hasWon: false })
  },
}

interface State {
  champion: Arm
  query: number
  round: number
  /** The arms that have duelled on this query. */
  met: Set<Arm>
  /** False for as long as the champion is the one drawn at the start, and has won no duel. */
  hasWon: boolean
}

function tournament(context: MethodContext, state: State): DuelMethod {
  const freshArms = (): Arm[] =>
    [...context.personas.keys()].filter((arm) => arm !== state.champion && !state.met.has(arm))
  return {
    async begin({ index }) {
      state = { ...state, query: index, round: 0, met: new Set() }
    },
    async propose() {
      const { champion, query, round } = state
      const fresh = freshArms()
      if (fresh.length === 0) return null
      return { champion, challenger: pick(fresh, randomFor(context.stream, 'knockout', query, round)) }
    },
    async observe({ champion, challenger }, verdict) {
      state.met.add(champion).add(challenger)
      state.champion = verdict === 'challenger' ? challenger : champion
      state.hasWon ||= verdict === 'champion' || verdict === 'challenger'
      state.round++
    },
    best: () => state.champion,
    copy: () => tournament(context, structuredClone(state)),
    reasons() {
      const rule = state.hasWon
        ? 'It won the latest duel that had a winner. The winner stays, also into the next query.'
        : 'It was drawn at random to begin with, and no duel has had a winner yet.'
      const drawn = `It was drawn at random from the ${freshArms().length} personas that have not duelled on this query.`
      return { champion: { rule }, challenger: { rule: drawn }, returned: { rule } }
    },
  }
}
