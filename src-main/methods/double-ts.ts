import { ascending, greatest, max, mean, randomBeta, sum } from 'd3'
import { z } from 'zod'
import { pick, randomFor, type Random } from '../foundation/random.ts'
import type { Win } from './explorer/bradley-terry.ts'
import type { Arm, DuelMethod, DuelMethodDefinition, MethodContext } from './types.ts'
import { scoreAmong } from './reasons.ts'
import { challengersOf, winsOf, withRound, type QueryRecord } from './query-record.ts'

const optionsSchema = z.strictObject({ alpha: z.number().min(0).max(1000).default(1.2) })
type Options = z.infer<typeof optionsSchema>

/** Double Thompson sampling (Wu and Liu 2016). Counts carry over a user's queries. */
export const doubleTs: DuelMethodDefinition<Options> = {
  name: 'double-ts',
  summary: 'Draws both personas by Thompson sampling from pairwise win counts, with no use of embeddings.',
  options: optionsSchema,
  neural: false,
  departures: () => ['double-ts is the count-based sampler of Wu and Liu (2016), with counts carried over queries.'],
  generations: (_options, rounds) => 2 * rounds,
  create: (context, options) => thompson(context, options, [], { index: 0, rounds: [] }),
}

interface Tally {
  won: number
  lost: number
}

/** For each arm that has duelled, its tally against each of its opponents. */
type Tallies = Map<Arm, Map<Arm, Tally>>

function thompson(context: MethodContext, options: Options, earlier: Win[], record: QueryRecord): DuelMethod {
  const arms = context.personas.length

  /** This round's samples, which are the same however often they are drawn. */
  function draw(): { candidates: Arm[]; drawn: Int32Array; champion: Arm; rivals: { arm: Arm; draw: number }[] } {
    const wins = [...earlier, ...winsOf(record)]
    const tallies = talliesOf(wins)
    const random = randomFor(context.stream, 'double-ts', record.index, record.rounds.length)
    const confidence = options.alpha * Math.log(Math.max(sum(wins, ({ count }) => count) + 1, 2))
    const upperBound = ({ won, lost }: Tally): number => won / (won + lost) + Math.sqrt(confidence / (won + lost))

    const hopes = context.personas.map(
      (_, arm) => arms - 1 - sum(tallies.get(arm)?.values() ?? [], (tally) => Number(upperBound(tally) <= 0.5)),
    )
    const drawn = drawTournament(arms, tallies, random)
    const candidates = leaders([...hopes.keys()], (arm) => hopes[arm])
    const champion = pick(
      leaders(candidates, (arm) => drawn[arm]),
      random,
    )

    // A rival's lower bound against the champion is one minus the champion's upper bound against it.
    const against = tallies.get(champion)
    const rivals = challengersOf(record, champion, arms).flatMap((arm) => {
      const tally = against?.get(arm)
      if (!tally) return [{ arm, draw: random() }]
      return upperBound(tally) >= 0.5 ? [{ arm, draw: 1 - drawChance(tally, random) }] : []
    })
    return { candidates, drawn, champion, rivals }
  }

  return {
    async begin({ index }) {
      earlier = [...earlier, ...winsOf(record)]
      record = { index, rounds: [] }
    },
    async propose() {
      const { champion, rivals } = draw()
      const rival = greatest(rivals, ({ draw }) => draw)
      return rival ? { champion, challenger: rival.arm } : null
    },
    async observe(pair, verdict) {
      record = withRound(record, pair, verdict)
    },
    best: () => copelandWinner(talliesOf([...earlier, ...winsOf(record)])),
    copy: () => thompson(context, options, earlier, record),
    reasons() {
      const { candidates, drawn, rivals } = draw()
      const chances = new Map(rivals.map((rival) => [rival.arm, rival.draw]))
      const tallies = talliesOf([...earlier, ...winsOf(record)])
      return {
        champion: {
          rule: "It beat the most personas in one sample of every pair's outcome, drawn from the win counts. A pair that has not met is a coin toss.",
          score: scoreAmong(arms, candidates, 'Personas beaten in the sample', (arm) => drawn[arm]),
        },
        challenger: {
          rule: 'In a second sample it had the best chance against the champion, of those not yet known to lose to it.',
          score: scoreAmong(arms, chances.keys(), 'Sampled chance against the champion', (arm) => chances.get(arm)!),
        },
        returned: {
          rule: 'It leads the most opponents in the win counts of all queries so far. The mean win rate breaks a tie.',
          score: scoreAmong(arms, tallies.keys(), 'Opponents that it leads', (arm) => leadsOf(tallies.get(arm)!)),
        },
      }
    },
  }
}

function talliesOf(wins: Win[]): Tallies {
  const tallies: Tallies = new Map()
  const tally = (arm: Arm, opponent: Arm): Tally => {
    const row = tallies.get(arm) ?? new Map<Arm, Tally>()
    const cell = row.get(opponent) ?? { won: 0, lost: 0 }
    tallies.set(arm, row.set(opponent, cell))
    return cell
  }
  for (const { winner, loser, count } of wins) {
    tally(winner, loser).won += count
    tally(loser, winner).lost += count
  }
  return tallies
}

function drawChance({ won, lost }: Tally, random: Random): number {
  return randomBeta.source(random)(won + 1, lost + 1)()
}

/** How many arms each arm beats in one draw of every pair's chance. An unplayed pair's draw is a fair coin. */
function drawTournament(arms: number, tallies: Tallies, random: Random): Int32Array {
  const beaten = new Int32Array(arms)
  let coins = 0
  let tossed = 0
  for (let arm = 0; arm < arms; arm++) {
    const row = tallies.get(arm)
    for (let opponent = 0; opponent < arm; opponent++) {
      if (tossed % 32 === 0) coins = (random() * 2 ** 32) | 0
      const tally = row?.get(opponent)
      const won = tally ? Number(drawChance(tally, random) > 0.5) : (coins >>> (tossed % 32)) & 1
      tossed++
      beaten[arm] += won
      beaten[opponent] += 1 - won
    }
  }
  return beaten
}

function leaders(among: Arm[], score: (arm: Arm) => number): Arm[] {
  const top = max(among, score)
  return among.filter((arm) => score(arm) === top)
}

function leadsOf(opponents: Map<Arm, Tally>): number {
  return sum(opponents.values(), ({ won, lost }) => Number(won > lost))
}

/** The arm that leads most opponents, with ties broken by mean win rate. The pool is shuffled, so arm 0 is a random one. */
function copelandWinner(tallies: Tallies): Arm {
  const standings = [...tallies].map(([arm, row]) => ({
    arm,
    leads: leadsOf(row),
    winRate: mean(row.values(), ({ won, lost }) => won / (won + lost)),
  }))
  return greatest(standings, (a, b) => ascending(a.leads, b.leads) || ascending(a.winRate, b.winRate))?.arm ?? 0
}
