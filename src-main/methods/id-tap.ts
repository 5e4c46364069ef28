import { least, max, maxIndex, sum } from 'd3'
import { z } from 'zod'
import { pick, randomFor } from '../foundation/random.ts'
import { unit } from '../foundation/vectors.ts'
import { paperSmoothing, type Win } from './explorer/bradley-terry.ts'
import { explore } from './explorer/explorer.ts'
import { inheritedWins, paperWarmStart, type Evidence } from './explorer/warm-start.ts'
import { faceQuery, learn, type Network } from './network/network.ts'
import { optionalNumber } from './options.ts'
import type { DuelMethod, DuelMethodDefinition, MethodContext } from './types.ts'
import { networkReasons, scoreAmong } from './reasons.ts'
import { challengersOf, outcomes, winsOf, withRound, type QueryRecord } from './query-record.ts'

const paperTemperature = 4.5
const smallestGain = 1e-8

const optionsSchema = z.strictObject({
  training: z.enum(['fast', 'paper']).default('fast'),
  challenger: z.enum(['information', 'random']).default('information'),
  neuralHistory: z.boolean().default(true),
  warmStart: z.boolean().default(true),
  contextual: z.boolean().default(true),
  /** Learns from the judge's chance, where it gives one, in place of the paper's win or loss. */
  softVerdicts: z.boolean().optional(),
  /** Of the softmax that turns the network's scores into utilities. */
  temperature: optionalNumber(z.number().min(0.001).max(1000), paperTemperature),
  smoothing: optionalNumber(z.number().min(0.001).max(1000), paperSmoothing),
  warmStartSlope: optionalNumber(z.number().min(0).max(100), paperWarmStart.slope),
  warmStartMidpoint: optionalNumber(z.number().min(0).max(1), paperWarmStart.midpoint),
  /** By default the recipe's own. */
  learningRate: optionalNumber(z.number().positive().max(1), null),
})
type Options = z.infer<typeof optionsSchema>

const constants = ['temperature', 'smoothing', 'warmStartSlope', 'warmStartMidpoint', 'learningRate'] as const

export const idTap: DuelMethodDefinition<Options> = {
  name: 'id-tap',
  summary: 'A utility network picks the champion, and a Bradley–Terry explorer the challenger that teaches most.',
  options: optionsSchema,
  neural: true,
  networks: (options) => [options],
  departures: (options) => [
    "The formula that caps the warm start's inherited evidence is Persona Lab's own.",
    ...constants.flatMap((key) => (options[key] === undefined ? [] : `ID-TAP's ${key} is set to ${options[key]}.`)),
  ],
  // Random challengers seldom repeat, and the champion may change to a persona that has not duelled.
  generations: ({ challenger }, rounds) => 1 + rounds * (challenger === 'random' ? 1.1 : 1),
  create: (context, options) => informationDirected(context, options),
}

/** Replaced and never changed, so that a copy can share it. */
interface State {
  network: Network
  record: QueryRecord
  embedding: Float32Array
  earlier: Evidence[]
  inherited: Win[]
}

function informationDirected(context: MethodContext, options: Options, state?: State): DuelMethod {
  const arms = context.personas.length
  const { temperature = paperTemperature, smoothing, learningRate } = options
  const sigmoid = { slope: options.warmStartSlope, midpoint: options.warmStartMidpoint }
  const current = (): State => {
    if (!state) throw new Error('id-tap was used before its first query began.')
    return state
  }
  const best = (): number => maxIndex(current().network.utility)

  function assess(): Record<'utility' | 'gap' | 'gain' | 'strength', number[]> {
    const { network, record, inherited } = current()
    const champion = best()
    const utility = softmax(network.utility, temperature)
    const { theta, gain } = explore(arms, [...inherited, ...winsOf(record)], champion, smoothing)
    const gap = utility.map((value) => utility[champion] - value)
    return { utility, gap, gain: normalised(gain), strength: theta }
  }

  return {
    async begin(query) {
      const earlier = state ? [...state.earlier, { embedding: state.embedding, wins: winsOf(state.record) }] : []
      const embedding = unit(query.embedding)
      state = {
        network: faceQuery(state?.network, context, query, options),
        record: { index: query.index, rounds: [] },
        embedding,
        earlier,
        inherited: options.warmStart ? inheritedWins(earlier, embedding, sigmoid) : [],
      }
    },
    async propose() {
      const { record } = current()
      const champion = best()
      const open = challengersOf(record, champion, arms)
      if (open.length === 0) return null
      if (options.challenger === 'random') {
        const random = randomFor(context.stream, 'challenger', record.index, record.rounds.length)
        return { champion, challenger: pick(open, random) }
      }
      const { gap, gain } = assess()
      return { champion, challenger: least(open, (arm) => gap[arm] ** 2 / gain[arm]) ?? open[0] }
    },
    async observe(pair, verdict, chance) {
      const share = (options.softVerdicts ? chance : null) ?? undefined
      const { network, record } = current()
      const random = randomFor(context.stream, 'training', record.index, record.rounds.length)
      state = {
        ...current(),
        network: verdict === 'none' ? network : learn(network, pair, share ?? outcomes[verdict], random, learningRate),
        record: withRound(record, pair, verdict, share),
      }
    },
    best,
    copy: () => informationDirected(context, options, state),
    explain() {
      const { utility, ...explorer } = assess()
      return {
        utility,
        explorer: { ...explorer, inherited: explore(arms, current().inherited, best(), smoothing).theta },
      }
    },
    reasons() {
      const { network, record } = current()
      const open = challengersOf(record, best(), arms)
      const { gap, gain } = assess()
      const informative = {
        rule: 'It has the smallest gap² / gain: it is near the champion in utility, and their duel is expected to teach much.',
        score: { ...scoreAmong(arms, open, 'Gap² / gain', (arm) => gap[arm] ** 2 / gain[arm]), lowest: true },
      }
      const drawn = { rule: `It was drawn at random from the ${open.length} personas that may meet the champion.` }
      return { ...networkReasons(network.utility), challenger: options.challenger === 'random' ? drawn : informative }
    },
  }
}

function softmax(scores: Float32Array, scale: number): number[] {
  const top = max(scores) ?? 0
  const weights = Array.from(scores, (score) => Math.exp((score - top) / scale))
  const total = sum(weights)
  return weights.map((weight) => weight / total)
}

function normalised(gains: number[]): number[] {
  const top = max(gains) ?? 0
  return gains.map((gain) => (top <= smallestGain ? 1 : Math.max(gain / top, smallestGain)))
}
