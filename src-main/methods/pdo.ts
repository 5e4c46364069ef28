import { greatest, maxIndex, mean, range } from 'd3'
import { z } from 'zod'
import { randomFor, shuffled } from '../foundation/random.ts'
import type { NetworkOptions } from './network/types.ts'
import { faceQuery, learn, type Network } from './network/network.ts'
import type { Arm, DuelMethod, DuelMethodDefinition, MethodContext } from './types.ts'
import { scoreAmong } from './reasons.ts'
import { challengersOf, outcomes, withRound, type QueryRecord } from './query-record.ts'

const members = 4

const optionsSchema = z.strictObject({
  training: z.enum(['fast', 'paper']).default('fast'),
  contextual: z.boolean().default(true),
})
type Options = z.infer<typeof optionsSchema>

/** Double Thompson sampling in which a draw from the posterior is one network of an ensemble. */
export const pdo: DuelMethodDefinition<Options> = {
  name: 'pdo',
  summary: 'Draws two of four utility networks, whose favourites are the champion and the challenger.',
  options: optionsSchema,
  neural: true,
  networks: networksOf,
  departures: () => [
    "pdo has four networks, as in the ID-TAP authors' code. How they are drawn and pooled is Persona Lab's own.",
  ],
  // The networks soon agree, and then offer the same pair again.
  generations: (_options, rounds) => 2 + 0.35 * rounds,
  create: (context, options) => ensembleSampling(context, options),
}

/** Replaced and never changed, so that a copy can share it. */
interface State {
  networks: Network[]
  record: QueryRecord
}

function networksOf(options: Options): NetworkOptions[] {
  return range(members).map(() => ({ ...options, neuralHistory: true }))
}

function ensembleSampling(context: MethodContext, options: Options, state?: State): DuelMethod {
  const arms = context.personas.length
  const current = (): State => {
    if (!state) throw new Error('pdo was used before its first query began.')
    return state
  }
  const meanUtility = (): number[] => range(arms).map((arm) => mean(current().networks, ({ utility }) => utility[arm])!)

  /** This round's two networks, which are the same however often they are drawn. */
  function draw(): { first: Float32Array; second: Float32Array; champion: Arm; open: Arm[] } {
    const { networks, record } = current()
    const random = randomFor(context.stream, 'pdo', record.index, record.rounds.length)
    const [first, second] = shuffled(networks, random).map(({ utility }) => utility)
    const champion = maxIndex(first)
    return { first, second, champion, open: challengersOf(record, champion, arms) }
  }

  return {
    async begin(query) {
      // Each has its own stream, and so its own initial weights.
      const networks = networksOf(options).map((settings, member) =>
        faceQuery(state?.networks[member], { ...context, stream: `${context.stream}:${member}` }, query, settings),
      )
      state = { networks, record: { index: query.index, rounds: [] } }
    },
    async propose() {
      const { second, champion, open } = draw()
      const challenger = greatest(open, (arm) => second[arm])
      return challenger === undefined ? null : { champion, challenger }
    },
    async observe(pair, verdict) {
      const { networks, record } = current()
      const trained = networks.map((network, member) => {
        const random = randomFor(context.stream, 'training', member, record.index, record.rounds.length)
        return verdict === 'none' ? network : learn(network, pair, outcomes[verdict], random)
      })
      state = { networks: trained, record: withRound(record, pair, verdict) }
    },
    best: () => maxIndex(meanUtility()),
    copy: () => ensembleSampling(context, options, state),
    explain: () => ({ utility: meanUtility() }),
    reasons() {
      const { first, second, open } = draw()
      return {
        champion: {
          rule: 'One of the four networks was drawn at random, and rates it highest.',
          score: { title: 'Utility in the first network drawn', values: Array.from(first) },
        },
        challenger: {
          rule: 'Another network was drawn, and rates it highest of those that may meet the champion.',
          score: scoreAmong(arms, open, 'Utility in the second network drawn', (arm) => second[arm]),
        },
        returned: {
          rule: 'The four networks, trained on the duels so far, rate it highest on average.',
          score: { title: 'Mean utility', values: meanUtility() },
        },
      }
    },
  }
}
