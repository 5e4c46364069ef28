import { mean } from 'd3'
import { pairedTest } from '../../src-main/statistics/inference.ts'
import { readBank } from '../../src-main/datasets/bank.ts'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { perUser, type Play, playBank, rougeL } from '../support/bank-play.ts'
import { sharedPath } from '../support/shared.ts'
import { layout, length } from '../support/tastes.ts'

export type Figures = Record<string, number | string>

/** Scout's constants were tuned on the first part alone. */
export const parts: Record<string, (play: Play) => boolean> = {
  tuning: ({ user, query }) => user % 2 === 0 && query % 2 === 0,
  heldOutUsers: ({ user }) => user % 2 === 1,
  heldOutQueries: ({ query }) => query % 2 === 1,
  heldOutBoth: ({ user, query }) => user % 2 === 1 && query % 2 === 1,
}

export async function quality(): Promise<Figures> {
  const bank = await readBank(sharedPath('data', 'banks', 'alpaca-styles.json'))
  const sample = await readBank(resourcePath('samples', 'sample-bank.json'))
  const idTap = await playBank(bank, 'id-tap')
  const scout = await playBank(bank, 'scout')
  const figures: Figures = {
    ...compare('whole', scout, idTap),
    ...compare(
      'fiveDuelsAgainstTen',
      scout.map((play) => ({ ...play, score: play.afterFive })),
      idTap,
    ),
    'whole.scoutGenerations': average(scout, 'generations'),
    'whole.idTapGenerations': average(idTap, 'generations'),
  }
  for (const [name, holds] of Object.entries(parts)) {
    Object.assign(figures, compare(name, scout.filter(holds), idTap.filter(holds)))
  }

  const generations = Math.floor(average(idTap, 'generations'))
  const frugal = await playBank(bank, { name: 'scout', generations })
  Object.assign(figures, compare('equalGenerations', frugal, idTap), { 'equalGenerations.generations': generations })

  const judges = { reversed: { flip: 0.15 }, lengthJudge: { liking: length }, layoutJudge: { liking: layout } }
  for (const [name, conditions] of Object.entries(judges)) {
    const plays = await playBank(bank, 'scout', conditions)
    Object.assign(figures, compare(name, plays, await playBank(bank, 'id-tap', conditions)))
  }

  for (const [name, liking] of Object.entries({ earlyStop: rougeL, earlyStopLengthJudge: length })) {
    const plays = await playBank(bank, { name: 'scout', confidence: 0.9 }, { liking })
    Object.assign(figures, { [`${name}.scout`]: average(plays, 'score'), [`${name}.duels`]: average(plays, 'duels') })
  }

  return { ...figures, ...compare('sampleBank', await playBank(sample, 'scout'), await playBank(sample, 'id-tap')) }
}

export function compare(name: string, scout: Play[], idTap: Play[]): Figures {
  return {
    [`${name}.scout`]: average(scout, 'score'),
    [`${name}.idTap`]: average(idTap, 'score'),
    [`${name}.gainPercent`]: 100 * (average(scout, 'score') / average(idTap, 'score') - 1),
    [`${name}.p`]: pairedTest(perUser(scout), perUser(idTap)).p ?? 'undefined',
  }
}

export function average(plays: Play[], measure: keyof Play): number {
  return mean(perUser(plays, measure))!
}
