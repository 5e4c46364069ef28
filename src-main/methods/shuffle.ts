import { range } from 'd3'
import { randomFor, shuffled } from '../foundation/random.ts'
import type { Arm, DuelMethod, MethodContext, Pair } from './types.ts'

/** Gives a method the pool in a seeded order. Everything in and out stays in the pool's own numbering. */
export async function withShuffledPool(
  context: MethodContext,
  create: (context: MethodContext) => Promise<DuelMethod>,
): Promise<DuelMethod> {
  const personaOf = shuffled(range(context.personas.length), randomFor(context.stream, 'pool'))
  const armOf: Arm[] = []
  personaOf.forEach((persona, arm) => (armOf[persona] = arm))
  const inPoolOrder = <Value>(values: Value[]): Value[] => armOf.map((arm) => values[arm])

  const renumbered = (method: DuelMethod): DuelMethod => ({
    begin: (query) => method.begin({ ...query, read: (arm) => query.read(personaOf[arm]) }),
    propose: () => method.propose().then((pair) => pair && pairIn(personaOf, pair)),
    observe: (pair, ...outcome) => method.observe(pairIn(armOf, pair), ...outcome),
    best: () => personaOf[method.best()],
    copy: () => renumbered(method.copy()),
    explain() {
      const { utility, explorer } = method.explain?.() ?? {}
      if (!utility) return null
      if (!explorer) return { utility: inPoolOrder(utility) }
      const [gap, gain, strength, inherited] = [explorer.gap, explorer.gain, explorer.strength, explorer.inherited].map(
        inPoolOrder,
      )
      return { utility: inPoolOrder(utility), explorer: { gap, gain, strength, inherited } }
    },
    reasons: () =>
      Object.fromEntries(
        Object.entries(method.reasons?.() ?? {}).map(([role, { rule, score }]) => [
          role,
          { rule, score: score && { ...score, values: inPoolOrder(score.values) } },
        ]),
      ),
  })
  const inOwnOrder = <Value>(values: Value[]): Value[] => personaOf.map((persona) => values[persona])
  const personaTexts = context.personaTexts && inOwnOrder(context.personaTexts)
  return renumbered(await create({ ...context, personas: inOwnOrder(context.personas), personaTexts }))
}

function pairIn(numbers: number[], { champion, challenger }: Pair): Pair {
  return { champion: numbers[champion], challenger: numbers[challenger] }
}
