import { sum } from 'd3'
import { features } from './features.ts'
import { chanceOfPositive } from './gaussian.ts'
import { plausibility, type Taste } from './tastes.ts'
import { layoutMarks } from './text.ts'

/** One thing that the choices show, as a sentence for the person who made them. */
export interface Opinion {
  trait: string
  text: string
  chance: number
}

/** In the order of `layoutMarks`. */
const marks = [
  'bold type',
  'bullet points',
  'numbered lists',
  'headings',
  'line breaks',
  'exclamations',
  'questions',
  'colons',
]

const traits = [
  { trait: 'length', column: features.indexOf('length'), more: 'longer replies', less: 'shorter replies' },
  ...layoutMarks.map((_, mark) => ({
    trait: marks[mark],
    column: features.indexOf('layout') + mark,
    more: `replies with more ${marks[mark]}`,
    less: `replies with fewer ${marks[mark]}`,
  })),
]

const leastChance = 0.85

/** The surest first. */
export function opinionsOf(tastes: Taste[]): Opinion[] {
  const shares = plausibility(tastes)
  return traits
    .map(({ trait, column, more, less }) => {
      const chance = sum(tastes, ({ belief }, k) => shares[k] * chanceOfPositive(belief, column))
      return { trait, text: `You prefer ${chance > 0.5 ? more : less}.`, chance: Math.max(chance, 1 - chance) }
    })
    .filter(({ chance }) => chance >= leastChance)
    .toSorted((a, b) => b.chance - a.chance)
}
