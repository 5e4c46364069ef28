import { greatest, sum } from 'd3'
import { features } from './features.ts'
import { chanceOfPositive } from './gaussian.ts'
import { plausibility, type Taste } from './tastes.ts'

/** One thing that the choices show, as a sentence for the person who made them. */
export interface Opinion {
  trait: string
  text: string
  chance: number
}

/** In the order of `layoutMarks`. */
const marks = [
  'bold phrases',
  'bullet points',
  'numbered items',
  'headings',
  'line breaks',
  'exclamations',
  'questions',
  'colons',
]

/** High, because many traits are tried: at 0.85, a person with no taste is usually told of one. */
const leastChance = 0.95

/** The surest first. The tastes must be closed. */
export function opinionsOf(tastes: Taste[]): Opinion[] {
  const shares = plausibility(tastes)
  const opinion = (trait: string, column: number, sign: number, liked: string): Opinion & { weight: number } => {
    const positive = sum(tastes, ({ belief }, k) => shares[k] * chanceOfPositive(belief, column))
    const weight = sign * sum(tastes, ({ belief }, k) => shares[k] * belief.mean[column])
    return { trait, text: `You prefer ${liked}.`, chance: sign > 0 ? positive : 1 - positive, weight }
  }
  const lengths = [
    opinion('length', features.indexOf('length'), 1, 'longer replies'),
    opinion('length', features.indexOf('length'), -1, 'shorter replies'),
    opinion('length', features.indexOf('middlingLength'), 1, 'replies of middling length'),
  ]
  const layouts = marks.flatMap((mark, i) => [
    opinion(mark, features.indexOf('layout') + i, 1, `replies with more ${mark}`),
    opinion(mark, features.indexOf('layout') + i, -1, `replies with fewer ${mark}`),
  ])
  return [greatest(lengths, ({ weight }) => weight)!, ...layouts]
    .filter(({ chance }) => chance >= leastChance)
    .map(({ trait, text, chance }) => ({ trait, text, chance }))
    .toSorted((a, b) => b.chance - a.chance)
}
