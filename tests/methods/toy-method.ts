import { z } from 'zod'
import type { DuelMethod, DuelMethodDefinition } from '../../src-main/methods/types.ts'

export const inOrder: DuelMethodDefinition = {
  name: 'in-order',
  summary: 'The winner stays, and meets the other personas in the order of the pool.',
  options: z.strictObject({}),
  neural: false,
  generations: (_options, rounds) => rounds + 1,
  create: ({ personas }) => playing([...personas.keys()], 0, []),
}

function playing(arms: number[], champion: number, met: number[]): DuelMethod {
  return {
    begin: async () => void (met = []),
    async propose() {
      const challenger = arms.find((arm) => arm !== champion && !met.includes(arm))
      return challenger === undefined ? null : { champion, challenger }
    },
    async observe(pair, verdict) {
      met = [...met, pair.champion, pair.challenger]
      champion = verdict === 'challenger' ? pair.challenger : pair.champion
    },
    best: () => champion,
    copy: () => playing(arms, champion, met),
  }
}
