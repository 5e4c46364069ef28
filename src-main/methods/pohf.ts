import { greatest, maxIndex } from 'd3'
import { z } from 'zod'
import { randomFor } from '../foundation/random.ts'
import { faceQuery, learn, type Network } from './network/network.ts'
import { uncertainty } from './network/uncertainty.ts'
import type { Arm, DuelMethod, DuelMethodDefinition, MethodContext } from './types.ts'
import { networkReasons, scoreAmong } from './reasons.ts'
import { challengersOf, outcomes, withRound, type QueryRecord } from './query-record.ts'

const optionsSchema = z.strictObject({
  training: z.enum(['fast', 'paper']).default('fast'),
  setting: z.enum(['apohf', 'id-tap']).default('apohf'),
  /** Null leaves each of these two to the setting. */
  nu: z.number().min(0).max(1000).nullable().default(null),
  lambda: z.number().min(1e-6).max(1000).nullable().default(null),
  contextual: z.boolean().default(true),
})
type Options = z.infer<typeof optionsSchema>

export const pohf: DuelMethodDefinition<Options> = {
  name: 'pohf',
  summary: 'A utility network picks the champion, and an upper confidence bound on its gradients the challenger.',
  options: optionsSchema,
  neural: true,
  networks: (options) => [{ ...options, neuralHistory: true }],
  departures: ({ setting }) =>
    setting === 'apohf' ? ["pohf follows APOHF's scripts with a tuned bonus, not the ID-TAP authors' setting."] : [],
  // It often offers the same pair again.
  generations: (_options, rounds) => Math.min(rounds + 1, 2 + 0.3 * rounds),
  create: (context, options) => upperConfidence(context, options),
}

/** Replaced and never changed, so that a copy can share it. */
interface State {
  network: Network
  record: QueryRecord
}

function upperConfidence(context: MethodContext, options: Options, state?: State): DuelMethod {
  const current = (): State => {
    if (!state) throw new Error('pohf was used before its first query began.')
    return state
  }
  const best = (): Arm => maxIndex(current().network.utility)

  return {
    async begin(query) {
      const network = faceQuery(state?.network, context, query, { ...options, neuralHistory: true })
      state = { network, record: { index: query.index, rounds: [] } }
    },
    async propose() {
      const { network, record } = current()
      const champion = best()
      const bounds = upperBounds(network, champion, options)
      const challenger = greatest(challengersOf(record, champion, context.personas.length), (arm) => bounds[arm])
      return challenger === undefined ? null : { champion, challenger }
    },
    async observe(pair, verdict) {
      const { network, record } = current()
      const random = randomFor(context.stream, 'training', record.index, record.rounds.length)
      state = {
        network: verdict === 'none' ? network : learn(network, pair, outcomes[verdict], random),
        record: withRound(record, pair, verdict),
      }
    },
    best,
    copy: () => upperConfidence(context, options, state),
    explain: () => ({ utility: [...current().network.utility] }),
    reasons() {
      const { network, record } = current()
      const bounds = upperBounds(network, best(), options)
      const open = challengersOf(record, best(), bounds.length)
      const challenger = {
        rule: 'It has the highest upper bound: its utility, plus a bonus for how unsure the network is of it against the champion.',
        score: scoreAmong(bounds.length, open, 'Upper confidence bound', (arm) => bounds[arm]),
      }
      return { ...networkReasons(network.utility), challenger }
    },
  }
}

/**
 * `apohf` follows APOHF's scripts, but for ν, which is 1 there and scored a little better at 0.2. `id-tap` is how the
 * ID-TAP authors ran this baseline.
 */
function upperBounds(network: Network, champion: Arm, { setting, nu, lambda }: Options): number[] {
  if (setting === 'apohf') {
    const bonus = uncertainty(network, network.weights, champion, lambda ?? 0.1)
    return Array.from(network.utility, (utility, arm) => utility + (nu ?? 0.2) * bonus[arm])
  }
  const weight = (nu ?? 0.005) * (1 + Math.log1p(0.1 * network.examples.length))
  const bonus = uncertainty(network, network.initial, champion, lambda ?? 1)
  return Array.from(network.utility, (utility, arm) => 1 / (1 + Math.exp(-utility)) + weight * bonus[arm])
}
