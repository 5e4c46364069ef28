import { z } from 'zod'
import { randomFor } from '../foundation/random.ts'
import type { Arm, DuelMethod, DuelMethodDefinition, MethodContext } from './types.ts'

export const random: DuelMethodDefinition<Record<string, never>> = {
  name: 'random',
  summary: 'Answers each query with a persona drawn at random, and plays no duel.',
  options: z.strictObject({}),
  neural: false,
  generations: () => 1,
  create: (context) => randomPersona(context, 0),
}

function randomPersona(context: MethodContext, drawn: Arm): DuelMethod {
  return {
    async begin({ index }) {
      drawn = Math.floor(randomFor(context.stream, 'random', index)() * context.personas.length)
    },
    propose: async () => null,
    observe: async () => {},
    best: () => drawn,
    copy: () => randomPersona(context, drawn),
    reasons: () => ({ returned: { rule: `It was drawn at random from all ${context.personas.length} personas.` } }),
  }
}
