import { greatest, mean, range } from 'd3'
import { readBank } from '../../src-main/datasets/bank.ts'
import { randomFor, shuffled } from '../../src-main/foundation/random.ts'
import { unit } from '../../src-main/foundation/vectors.ts'
import { playBank, type Liking } from '../support/bank-play.ts'
import { sharedPath } from '../support/shared.ts'
import { learnerAfter, rankOf, type Request } from '../support/simulated-choices.ts'
import { layout, length, rescaled } from '../support/tastes.ts'
import { average, compare, parts, type Figures } from './quality.ts'

const bankPath = (): string => sharedPath('data', 'banks', 'alpaca-styles.json')

/** Scout with few duels in all, against id-tap with ten for each query. */
export async function budget(): Promise<Figures> {
  const bank = await readBank(bankPath())
  const idTap = await playBank(bank, 'id-tap')
  const twenty = await playBank(bank, { name: 'scout', budget: 20 })
  const noisy = { flip: 0.15 }
  const figures: Figures = {
    ...compare('whole', twenty, idTap),
    ...compare(
      'reversed',
      await playBank(bank, { name: 'scout', budget: 20 }, noisy),
      await playBank(bank, 'id-tap', noisy),
    ),
  }
  for (const [name, holds] of Object.entries(parts)) {
    Object.assign(figures, compare(name, twenty.filter(holds), idTap.filter(holds)))
  }
  for (const duels of [0, 5, 10, 20, 50]) {
    const plays = duels === 20 ? twenty : await playBank(bank, { name: 'scout', budget: duels })
    figures[`budget${duels}.score`] = average(plays, 'score')
    figures[`budget${duels}.duelsPerUser`] = average(plays, 'duels') * bank.users[0].queries.length
  }
  return figures
}

const wordsIn = (text: string): number => Math.log(text.split(/\s+/).length)

/** Each with the user's number that selects it. */
const tastes: Record<string, [Liking, number]> = {
  shorter: [rescaled((text) => -wordsIn(text)), 0],
  longer: [rescaled(wordsIn), 0],
  words25: [length, 0],
  words80: [length, 1],
  words250: [length, 2],
  lists: [layout, 0],
  paragraphs: [layout, 1],
}

/**
 * The assistant's one generation for new requests, after 20 choices. A person chooses on the five tuning queries, and is
 * scored on the other five. `informed` is for the persona that truly did best on the first five.
 */
export async function oneGeneration(): Promise<Figures> {
  const [pool] = (await readBank(bankPath())).pools
  const figures: Figures = {}
  for (const [name, [liking, user]] of Object.entries(tastes)) {
    const people = range(12).map((person) => {
      const random = randomFor('one generation', name, person)
      const arms = shuffled(range(pool.personas.length), random)
      const requests = pool.queries.map(({ input, responses }): Request => {
        const replies = arms.map((arm) => responses[arm] ?? '')
        return { input, replies, liked: replies.map(liking({ user, reference: '', responses: replies })) }
      })
      const [known, fresh] = [0, 1].map((parity) => requests.filter((_, query) => query % 2 === parity))
      const personas = arms.map((arm) => unit(pool.personas[arm].embedding!))
      const [chosen] = learnerAfter(personas, shuffled(known, random)).favourites(1)
      const scoreOf = (arm: number, on = fresh): number => mean(on, ({ liked }) => liked[arm])!
      return {
        score: scoreOf(chosen),
        random: mean(arms, (arm) => scoreOf(arm))!,
        informed: scoreOf(greatest(arms, (arm) => scoreOf(arm, known))!),
        rank: mean(fresh, (request) => rankOf(request, chosen))!,
      }
    })
    for (const key of ['score', 'random', 'informed', 'rank'] as const)
      figures[`${name}.${key}`] = mean(people, (person) => person[key])!
  }
  return figures
}
