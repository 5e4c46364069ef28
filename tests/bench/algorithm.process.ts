// Times rounds on the back end that PERSONA_LAB_BACKEND names, and prints one JSON document.
import { median, range } from 'd3'
import { loadBackend } from '../../src-main/methods/backend/index.ts'
import { explore } from '../../src-main/methods/explorer/explorer.ts'
import { createMethod, duelMethodChoice } from '../../src-main/methods/method-choice.ts'
import { faceQuery, learn } from '../../src-main/methods/network/network.ts'
import { randomFor } from '../../src-main/foundation/random.ts'
import { unit } from '../../src-main/foundation/vectors.ts'
import { denseExplore } from '../methods/explorer/dense-explorer.ts'
import { contextOf, judgeBy, playRounds, queryOf, unitVectors } from '../methods/synthetic-user.ts'

const size = 1024
const [taste, common] = unitVectors(2, size, 'taste')

/** A shared part gives a mean cosine of 0.7, as in the paper's pools. */
const alike = (vectors: Float32Array[]) => vectors.map((own) => unit(own.map((value, i) => value + 1.53 * common[i])))
const queries = alike(unitVectors(6, size, 'queries'))

/** A user who has played 50 duels over five queries, and has just asked a sixth. */
async function userAfterFiftyDuels(name: string, arms: number) {
  const context = { ...contextOf(0, size), personas: alike(unitVectors(arms, size, 'personas')) }
  const judge = judgeBy(context.personas, taste)
  const method = await createMethod(duelMethodChoice.parse(name), context)
  const duels = []
  for (const query of range(5)) {
    await method.begin(queryOf(query, queries[query]))
    for (const pair of await playRounds(method, 10, judge)) {
      const { champion, challenger } = pair
      const [winner, loser] = judge(pair) === 'champion' ? [champion, challenger] : [challenger, champion]
      duels.push({ query, winner, loser, count: 1 })
    }
  }
  await method.begin(queryOf(5, queries[5]))
  const round = async () => {
    const copy = method.copy()
    await playRounds(copy, 1, judge)
    return copy.best()
  }
  return { context, duels, round }
}

async function medianMilliseconds(repeats: number, work: (repeat: number) => unknown) {
  const times = []
  for (const repeat of range(repeats)) {
    const start = performance.now()
    await work(repeat)
    times.push(performance.now() - start)
  }
  return median(times)
}

const roundMilliseconds = async (name: string, arms: number) =>
  medianMilliseconds(31, (await userAfterFiftyDuels(name, arms)).round)

/** The duels are laid in directly, because this recipe would retrain after each of the fifty. */
async function paperAndExplorer() {
  const { context, duels } = await userAfterFiftyDuels('id-tap', 400)
  const options = { training: 'paper', contextual: true, neuralHistory: true } as const
  const fresh = faceQuery(undefined, context, queryOf(4, queries[4]), options)
  const examples = duels.slice(0, -1).map(({ query, winner, loser }) => ({
    query: query === 4 ? fresh.query : queries[query],
    champion: fresh.personas[winner],
    challenger: fresh.personas[loser],
    outcome: 1,
  }))
  const { winner: champion, loser: challenger } = duels.at(-1)!
  const steps: number[] = []
  const paper = await medianMilliseconds(3, (repeat) => {
    steps.push(learn({ ...fresh, examples }, { champion, challenger }, 1, randomFor(repeat)).weights.steps)
    explore(400, duels, champion)
  })
  return {
    paper,
    paperSteps: median(steps),
    sparse: await medianMilliseconds(101, () => explore(400, duels, champion)),
    dense: await medianMilliseconds(3, () => denseExplore(400, duels, champion)),
    problem: { personas: context.personas.map((row) => [...row]), queries: queries.map((row) => [...row]), duels },
  }
}

const backend = await loadBackend()
const fast = await roundMilliseconds('id-tap', 400)
const large = await roundMilliseconds('id-tap', 4000)
const pohf = await roundMilliseconds('pohf', 400)
console.log(
  JSON.stringify({ ...backend, fast, large, pohf, ...(process.argv[2] === 'all' && (await paperAndExplorer())) }),
)
